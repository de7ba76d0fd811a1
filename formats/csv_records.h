/* libcsv turned inside out: the caller pulls one record at a time, and learns its line. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <csv.h>

struct csv_span {
    const char *start, *end;
    uint32_t first_line;
    char separator;
};

struct csv_records {
    struct csv_parser parser;
    struct csv_span unread;
    bool complete;
    uint8_t *texts;      /* the current record's fields, each ended by a NUL */
    size_t *text_starts; /* in `texts` */
    uint32_t line;       /* where the current record starts */
    const char *fault;   /* why it is cut short, or NULL */
};

void csv_records_open(struct csv_records *records, struct csv_span span);
void csv_records_close(struct csv_records *records);

/* False at the end. Skips records whose fields are all empty. */
bool csv_records_next(struct csv_records *records);

size_t csv_field_count(const struct csv_records *records);

/* Trimmed, and empty past the last field. */
const char *csv_field(const struct csv_records *records, size_t position);
