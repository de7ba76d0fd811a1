/* A content table held as named rows. One description of its columns drives reading it, checking
 * it and showing it, so a new column is a member of the row's struct and a line in its layout.
 *
 * A column or table that the first release lacked is "late". A folder from then may use its name
 * for data of its own, and must still load. So what is wrong in a late cell or row is a warning,
 * and that cell or row is left out. */
#pragma once

#include <jansson.h>

#include <common/hash_map.h>
#include <formats/table.h>

#include "pool.h"

enum {
    MAX_TABLE_FILE_MIB = 64,
    MAX_CONTENT_ROWS = 65535
};

struct tables;
struct field;

/* A cell on its way into a row, or a whole row when `field` and `cell` are NULL. */
struct reading {
    const struct tables *tables; /* those read so far, which it may name */
    struct pool *pool;
    struct problems *problems;
    const struct table *table;
    const struct field *field;
    const struct table_cell *cell;
};

/* How a cell becomes a member of a row's struct, and how that member is shown. */
struct field_type {
    void (*read)(struct reading reading, void *member);
    json_t *(*to_json)(const void *member);
};

struct field {
    struct table_column column;
    const struct field_type *type;
    size_t offset;
    double fallback; /* for an empty number */
};

struct layout {
    const char *file_name;
    const char *noun;
    /* The name comes first, here and in the struct, and late columns come last. */
    const struct field *fields;
    size_t field_count, row_bytes;
    /* Looks at a whole row once its cells are read. May be NULL. */
    void (*finish_row)(struct reading reading, void *row, const struct table_row *cells);
    bool is_late;
    size_t max_rows; /* 0 for MAX_CONTENT_ROWS */
};

struct catalogue {
    const struct layout *layout;
    uint8_t *rows; /* a growable array of the layout's structs */
    size_t count;
    struct hash_map *by_name; /* folded */
    bool unreadable;          /* so names that seem to be missing from it may not be */
};

/* `context` gives the tables, the pool and the problems. */
void catalogue_read(struct catalogue *catalogue, const struct text_file *file,
                    struct reading context, bool with_late_columns);
void catalogue_free(struct catalogue *catalogue);

/* Adds a row that came from no file, under a name that is new. */
void catalogue_add(struct catalogue *catalogue, const void *row);

/* In any letter case. NULL for an unknown name. */
const void *catalogue_find(const struct catalogue *catalogue, const char *name);
size_t catalogue_position(const struct catalogue *catalogue, const void *row);

/* The same, but an unknown name is reported, with the one that may have been meant. */
const void *catalogue_require(const struct catalogue *catalogue, const char *name,
                              struct place place, struct problems *problems);

/* A row as an object under the names of the columns, and a list of all of them. */
json_t *layout_row_to_json(const struct layout *layout, const void *row);
json_t *catalogue_to_json(const struct catalogue *catalogue);
