/* The columns of a movement log, under their usual headings or those that --columns gives. */
#pragma once

#include <formats/movement_rows.h>
#include <formats/table.h>

enum {
    TICK,
    ID,
    X,
    Y,
    Z,
    RADIUS,
    MARGIN,
    COLUMN_COUNT
};

struct log_columns {
    struct table_column all[COLUMN_COUNT];
    char *headings; /* which the columns point into */
};

/* Free them even after a problem. */
bool log_columns_choose(struct log_columns *columns, const struct text_file *file,
                        struct movement_log_options options, struct problems *problems);
void log_columns_free(struct log_columns *columns);
