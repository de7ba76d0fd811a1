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
    struct table_column all[COLUMN_COUNT]; /* the tick is text if it holds dates */
    char *headings;                        /* which the columns point into */
    double ticks_per_s; /* that the tick's heading states, as "time_ms" does; or else 0 */
};

/* Free them even after a problem. */
bool log_columns_choose(struct log_columns *columns, const struct text_file *file,
                        struct movement_log_options options, struct problems *problems);
void log_columns_free(struct log_columns *columns);
