/* A content table held as named rows. One description of its columns drives reading it, checking
 * it and showing it, so a new column is a member of the row's struct and a line in its layout. */
#pragma once

#include <jansson.h>

#include <formats/table.h>

enum {
    MAX_TABLE_FILE_MIB = 64,
    MAX_CONTENT_ROWS = 65535
};

struct loader;
struct field;

/* A cell on its way into a row. */
struct reading {
    struct loader *loader;
    const struct table *table;
    const struct field *field;
    const struct table_cell *cell;
};

/* How a cell becomes a member of a row's struct, and how that member is shown. */
struct field_type {
    void (*read)(struct reading reading, void *member);
    json_t *(*to_json)(const void *member);
};

extern const struct field_type name_field, text_field, float_field, uint32_field;

struct field {
    struct table_column column;
    const struct field_type *type;
    size_t offset;
    double fallback; /* for an empty number */
};

struct layout {
    const char *file_name;
    const char *noun;
    const struct field *fields; /* the name comes first, here and in the struct */
    size_t field_count, row_bytes;
    /* Looks at a whole row once its cells are read. May be NULL. */
    void (*finish_row)(struct loader *loader, void *row, const struct table_row *cells);
};

struct catalogue {
    const struct layout *layout;
    uint8_t *rows; /* a growable array of the layout's structs */
    size_t count;
    struct catalogue_entry *by_name;
    bool unreadable; /* so names that seem to be missing from it may not be */
};

void catalogue_read(struct catalogue *catalogue, struct loader *loader,
                    const struct text_file *file);
void catalogue_free(struct catalogue *catalogue);

/* Adds a row that came from no file, under a name that is new. */
void catalogue_add(struct catalogue *catalogue, const void *row);

/* In any letter case. NULL for an unknown name. */
const void *catalogue_find(const struct catalogue *catalogue, const char *name);
size_t catalogue_position(const struct catalogue *catalogue, const void *row);

/* Says that `name` is not in the catalogue, and which name may have been meant. */
void catalogue_report_unknown(const struct catalogue *catalogue, const char *name,
                              struct place place, struct problems *problems);

/* Each row as an object, under the names of the columns. */
json_t *catalogue_to_json(const struct catalogue *catalogue);

/* Where the cell stands among `choices`. An empty cell is the first; any other is reported. */
size_t read_choice(struct reading reading, const char *const *choices, size_t count);

/* The common kinds of field, for a layout whose ROW names its struct. */
/* clang-format off */
#define NAME_FIELD(member)                                                                         \
    {{"name", CELL_TEXT, true, NULL, 0, MAX_CONTENT_NAME_BYTES}, &name_field, offsetof(ROW, member), 0}
#define TEXT_FIELD(name, member, type, max_bytes)                                                  \
    {{name, CELL_TEXT, false, NULL, 0, max_bytes}, &(type), offsetof(ROW, member), 0}
#define FLOAT_FIELD(name, member, unit, least, most, fallback)                                     \
    {{name, CELL_NUMBER, false, unit, least, most}, &float_field, offsetof(ROW, member), fallback}
#define WHOLE_FIELD(name, member, unit, least, most, fallback)                                     \
    {{name, CELL_WHOLE_NUMBER, false, unit, least, most}, &uint32_field, offsetof(ROW, member), fallback}
/* clang-format on */

#define MAX_DISTANCE_M 100000
#define MAX_AMOUNT 1000000000
#define MAX_SPEED_M_S 1000
