/* What a caller of table.h asks for. */
#pragma once

#include <stdbool.h>

enum {
    MAX_TABLE_COLUMNS = 32, /* that a caller asks for; a file may have more */
    MAX_TABLE_ROW_BYTES = 1 << 20,
    MAX_LINES_ABOVE_HEADER = 100
};

enum cell_kind {
    CELL_TEXT,
    CELL_NUMBER,
    CELL_WHOLE_NUMBER,
};

struct table_column {
    const char *name;
    enum cell_kind kind;
    bool required; /* in the header, and in every row */
    /* A column that older files did not have, so they may use its name for data of their own. It
     * plays no part in finding the file's layout, and its cells come as text, never refused. */
    bool is_late;
    const char *unit;   /* which may follow the name in the header, or a number; NULL for none */
    double least, most; /* of a number */
    const char *const *aliases; /* other headings for it, best first and ended by NULL; or NULL */
    const char *heading; /* the user's choice in place of those: a heading, or a number from 1 */
};
