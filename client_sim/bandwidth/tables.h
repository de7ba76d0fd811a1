/* A run's figures as tables of text, which the terminal and the HTML report both show. */
#pragma once

#include "study.h"

enum {
    MAX_COLUMNS = 10,
    MAX_ROWS = 12
};

struct cell {
    char text[72];
};

/* The first column names the row. A row is a mode, a property or a call. */
struct figure_table {
    char title[128];
    size_t column_count, row_count;
    const char *headings[MAX_COLUMNS];
    struct cell cells[MAX_ROWS][MAX_COLUMNS];
};

/* The ladder first, and then what explains it. Returns a growable array. */
struct figure_table *tables_of_run(const struct study *study, const struct run *run, bool is_brief);

void tables_print(const struct study *study, FILE *stream);

/* Such as "12,345", or with a decimal below 10. */
struct cell cell_of_amount(double amount);

/* With three digits, such as "0.0153" or "1,250". */
struct cell cell_of_figure(double amount);

/* Such as "21x". */
struct cell cell_of_saving(double before, double after);
