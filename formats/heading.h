/* Whether a heading, as somebody typed it, names a column. */
#pragma once

#include <formats/table_column.h>

enum {
    HEADING_KEY_BYTES = 64
};

/* A heading without case, spaces or punctuation: "Windup (ms)" and "windup_ms" have one key. */
struct heading_key {
    char text[HEADING_KEY_BYTES];
};

struct heading_key heading_key(const char *heading);

/* `name`, perhaps followed by the column's unit. */
bool heading_is(struct heading_key typed, struct heading_key name,
                const struct table_column *column);

/* The column's name with a slip of the finger, such as "dammage". */
bool heading_is_misspelt(const char *heading, const struct table_column *column);

/* The column's name with its unit left off ("cooldown") or with another one ("range (ft)"). */
bool heading_has_other_unit(const char *heading, const struct table_column *column);

/* A cell of a second header row, such as "int" or "ms". An empty one counts. */
bool heading_describes_number(const char *text, const struct table_column *column);
