/* The one reader of tables, as spreadsheets and scripts save them: it finds the separator, the
 * header and the decimal mark, and gives rows by column. docs/content.md lists the forms. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <common/problems.h>
#include <common/text_file.h>
#include <formats/table_column.h>

struct table_cell {
    bool filled;      /* false when empty, missing or refused */
    const char *text; /* trimmed, never NULL */
    double number;    /* 0 unless filled */
    struct place place;
};

/* Valid until the next row is read. */
struct table_row {
    bool sound;                                 /* false when a problem was reported in it */
    struct table_cell cells[MAX_TABLE_COLUMNS]; /* in the order of the caller's columns */
};

struct table;

/* NULL, after a report, when there is no usable header. The arguments outlive the table. */
struct table *table_open(const struct text_file *file, const struct table_column *columns,
                         size_t column_count, size_t max_rows, struct problems *problems);
void table_close(struct table *table);

/* NULL after the last row. Reports what is wrong with each cell. */
const struct table_row *table_next_row(struct table *table);

/* Reads a cell's text, or an item of a list, as the column's number. Reports a bad one. */
bool table_read_number(const struct table *table, const struct table_column *column,
                       struct table_cell *cell, struct problems *problems);

/* What the header showed. `position` is among the caller's columns. */
bool table_has_column(const struct table *table, size_t position);
bool table_has_unknown_columns(const struct table *table);
struct place table_header_place(const struct table *table);

/* The file's heading for a column, without case, spaces or punctuation. Empty if it has none. */
const char *table_heading(const struct table *table, size_t position);
