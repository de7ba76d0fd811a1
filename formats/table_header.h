/* Finds a table's header among the first lines, and matches its cells to the wanted columns. */
#pragma once

#include <formats/table.h>

#include "csv_records.h"

#define NO_FIELD SIZE_MAX

enum {
    KEY_BYTES = 64
};

/* A heading without case, spaces or punctuation: "Windup (ms)" and "windup_ms" have one key. */
struct key {
    char text[KEY_BYTES];
};

struct table_header {
    const struct table_column *columns;
    size_t column_count;
    struct key name_keys[MAX_TABLE_COLUMNS];
    size_t field_of_column[MAX_TABLE_COLUMNS]; /* or NO_FIELD */
    size_t field_count;
    struct csv_span body; /* all that follows the header */
};

/* The caller sets the columns. Returns false when no row can be read. */
bool table_header_find(struct table_header *header, const struct text_file *file,
                       struct problems *problems);

/* True of the header again, as where two files were joined. */
bool table_header_repeats(const struct table_header *header, const struct csv_records *records);
