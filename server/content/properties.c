/* The columns of properties.csv. */
#include "tables.h"

#include <ctype.h>

#include <common/spelling.h>

#define ROW struct property
#define LARGEST ((double)MAX_PROPERTY_INTEGER)
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    NAME,
    TYPE,
    DEFAULT,
    MAX,
    REGEN,
    AUDIENCE,
    SAVED
};

static const char *const type_names[] = {[PROPERTY_INT] = "int",
                                         [PROPERTY_FLOAT] = "float",
                                         [PROPERTY_BOOL] = "bool",
                                         [PROPERTY_TEXT] = "text"};

static const char *const audience_names[] = {[AUDIENCE_SERVER] = "server",
                                             [AUDIENCE_OWNER] = "owner",
                                             [AUDIENCE_NEAR] = "near",
                                             [AUDIENCE_MIDDLE] = "middle",
                                             [AUDIENCE_FAR] = "far"};

static const char *const lua_keywords[] = {"and",   "break", "do",       "else", "elseif", "end",
                                           "false", "for",   "function", "goto", "if",     "in",
                                           "local", "nil",   "not",      "or",   "repeat", "return",
                                           "then",  "true",  "until",    "while"};

/* What an entity already has, in a script or as a scenario's key. */
static const char *const built_in_names[] = {"id",
                                             "name",
                                             "kind",
                                             "type",
                                             "scene",
                                             "x",
                                             "y",
                                             "facing",
                                             "look",
                                             "hp",
                                             "max_hp",
                                             "defence",
                                             "speed",
                                             "view",
                                             "level",
                                             "status",
                                             "party",
                                             "guild",
                                             "aggro",
                                             "leash",
                                             "skill",
                                             "damage",
                                             "heal",
                                             "apply",
                                             "after",
                                             "set_skills",
                                             "respawn_ms",
                                             "call_all",
                                             "call_others",
                                             "call_self",
                                             "foes_in_circle"};

static void check_name(struct reading reading, const struct table_cell *cell)
{
    const char *name = cell->text;
    if (name[strspn(name, NAME_CHARACTERS)] || isdigit((unsigned char)*name))
        report_problem(reading.problems, cell->place,
                       "scripts can't write \"%s\"; use ASCII letters, digits and _, and no "
                       "digit first",
                       name);
    else if (spelling_is_among(name, lua_keywords, COUNT_OF(lua_keywords)))
        report_problem(reading.problems, cell->place, "\"%s\" is a word of Lua; rename it", name);
    else if (spelling_is_among(name, built_in_names, COUNT_OF(built_in_names)))
        report_problem(reading.problems, cell->place,
                       "\"%s\" already means something in scripts or scenarios; rename it", name);
}

static void read_type(struct reading reading, void *member)
{
    *(enum property_type *)member =
        (enum property_type)read_choice(reading, type_names, COUNT_OF(type_names));
}

static json_t *type_to_json(const void *member)
{
    return json_string(type_names[*(const enum property_type *)member]);
}

static double read_default_number(struct reading reading, enum cell_kind kind)
{
    struct table_column column = {"default", kind, .least = -LARGEST, .most = LARGEST};
    struct table_cell cell = *reading.cell;
    if (cell.filled)
        table_read_number(reading.table, &column, &cell, reading.problems);
    return cell.number;
}

/* It depends on the type, which is read first, so it is given the whole row. */
static void read_default(struct reading reading, void *row)
{
    struct property *property = row;
    union property_value *value = &property->default_value;
    bool flag;
    switch (property->type) {
    case PROPERTY_INT:
        value->integer = (int64_t)read_default_number(reading, CELL_WHOLE_NUMBER);
        break;
    case PROPERTY_FLOAT:
        value->number = read_default_number(reading, CELL_NUMBER);
        break;
    case PROPERTY_BOOL:
        flag_field.read(reading, &flag);
        value->integer = flag;
        break;
    case PROPERTY_TEXT:
        text_field.read(reading, &value->text);
        break;
    }
}

static json_t *default_to_json(const void *row)
{
    const struct property *property = row;
    union property_value value = property->default_value;
    if (property->type == PROPERTY_TEXT)
        return json_string(value.text);
    if (property->type == PROPERTY_FLOAT)
        return json_real(value.number);
    return property->type == PROPERTY_BOOL ? json_boolean(value.integer)
                                           : json_integer(value.integer);
}

static void read_max(struct reading reading, void *row)
{
    struct property *property = row;
    property->has_max = reading.cell->filled;
    property->max = reading.cell->number;
}

static json_t *max_to_json(const void *row)
{
    const struct property *property = row;
    return property->has_max ? double_field.to_json(&property->max) : json_null();
}

static void read_audience(struct reading reading, void *member)
{
    *(enum audience *)member =
        reading.cell->filled
            ? (enum audience)read_choice(reading, audience_names, COUNT_OF(audience_names))
            : AUDIENCE_NEAR;
}

static json_t *audience_to_json(const void *member)
{
    return json_string(audience_names[*(const enum audience *)member]);
}

static const struct field_type type_field = {read_type, type_to_json};
static const struct field_type default_field = {read_default, default_to_json};
static const struct field_type max_field = {read_max, max_to_json};
static const struct field_type audience_field = {read_audience, audience_to_json};

static const struct field fields[] = {
    [NAME] = NAME_FIELD(name),
    [TYPE] = TEXT_FIELD("type", type, type_field, 0),
    [DEFAULT] = {{"default", CELL_TEXT, .most = MAX_PROPERTY_TEXT_BYTES}, .type = &default_field},
    [MAX] = {{"max", CELL_NUMBER, .most = LARGEST}, .type = &max_field},
    [REGEN] = DOUBLE_FIELD("regen", regen_per_s, "/s", -MAX_AMOUNT, MAX_AMOUNT, 0),
    [AUDIENCE] = TEXT_FIELD("audience", audience, audience_field, 0),
    [SAVED] = TEXT_FIELD("saved", is_saved, flag_field, 0),
};

static void check_range(struct reading reading, const struct property *property,
                        const struct table_cell *cells)
{
    bool is_int = property->type == PROPERTY_INT;
    double start =
        is_int ? (double)property->default_value.integer : property->default_value.number;
    if (property->max == 0)
        report_problem(reading.problems, cells[MAX].place,
                       "max is 0, which would hold it at 0; leave the cell empty for no limit");
    else if (is_int && property->max != floor(property->max))
        report_problem(reading.problems, cells[MAX].place,
                       "max is %s, but an int's must be a whole number", cells[MAX].text);
    else if (start < 0 || start > property->max)
        report_problem(reading.problems, cells[DEFAULT].place,
                       "default is %s, but must be from 0 to its max of %s", cells[DEFAULT].text,
                       cells[MAX].text);
}

static void check_property(struct reading reading, void *row, const struct table_row *cells)
{
    const struct property *property = row;
    bool is_number = property->type == PROPERTY_INT || property->type == PROPERTY_FLOAT;
    check_name(reading, &cells->cells[NAME]);
    if (is_number && property->has_max)
        check_range(reading, property, cells->cells);
    else if (!is_number && (property->has_max || property->regen_per_s != 0))
        report_problem(reading.problems, cells->cells[property->has_max ? MAX : REGEN].place,
                       "only an int or a float has a max or a regen");
}

const struct layout property_layout = {
    "properties.csv", "property",     fields,          COUNT_OF(fields),
    sizeof(ROW),      check_property, .is_late = true, .max_rows = MAX_PROPERTIES,
};
