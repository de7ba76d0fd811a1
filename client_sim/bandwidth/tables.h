/* A run's figures as tables of text, which the terminal and the HTML report both show. */
#pragma once

#include "study.h"

enum {
    MAX_COLUMNS = 10
};

struct cell {
    char text[40];
};

/* The first column names the row. Each row is a mode. */
struct figure_table {
    const char *title;
    size_t column_count, row_count;
    const char *headings[MAX_COLUMNS];
    struct cell cells[MODE_COUNT][MAX_COLUMNS];
};

/* The ladder first, and then what explains it. Returns a growable array. */
struct figure_table *tables_of_run(const struct study *study, const struct run *run);

void tables_print(const struct study *study, FILE *stream);

/* Such as "12,345", or with a decimal below 10. */
struct cell cell_of_amount(double amount);

/* Such as "21x". */
struct cell cell_of_saving(double before, double after);
