/* Finds a table's header among the first lines, and matches its cells to the wanted columns. */
#pragma once

#include <common/text_file.h>

#include "csv_records.h"
#include "heading.h"

#define NO_FIELD SIZE_MAX

struct table_header {
    const struct table_column *columns;
    size_t column_count;
    struct heading_key keys[MAX_TABLE_COLUMNS];  /* of the headings that the columns go by */
    struct heading_key found[MAX_TABLE_COLUMNS]; /* of those that the file gives them */
    size_t field_of_column[MAX_TABLE_COLUMNS];   /* or NO_FIELD */
    size_t field_count;
    bool has_unknown_columns;
    struct place place;
    struct csv_span body; /* all that follows the header */
};

/* The caller sets the columns. Returns false when no row can be read. */
bool table_header_find(struct table_header *header, const struct text_file *file,
                       struct problems *problems);

/* True of the header again, as where two files were joined. */
bool table_header_repeats(const struct table_header *header, const struct csv_records *records);
