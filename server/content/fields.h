/* The kinds of field that several tables have. */
#pragma once

#include <content/content.h>

#include "catalogue.h"

extern const struct field_type name_field, text_field, flag_field;
extern const struct field_type float_field, double_field, uint32_field;

/* Where the cell stands among `choices`. An empty cell is the first; any other is reported. */
size_t read_choice(struct reading reading, const char *const *choices, size_t count);

/* The rows of `skills` that the cell lists. The list is the pool's. */
const struct skill **read_skill_list(struct reading reading, const struct catalogue *skills,
                                     size_t limit, size_t *count);
json_t *skill_list_to_json(const struct skill *const *skills, size_t count);

/* Entries for a layout whose ROW names its struct. LATE may follow the last argument. */
/* clang-format off */
#define LATE .is_late = true
#define NAME_FIELD(member)                                                                         \
    {{"name", CELL_TEXT, true, .most = MAX_CONTENT_NAME_BYTES}, &name_field, offsetof(ROW, member), 0}
#define TEXT_FIELD(name, member, type, ...)                                                        \
    {{name, CELL_TEXT, .most = __VA_ARGS__}, &(type), offsetof(ROW, member), 0}
#define NUMBER_FIELD(kind, type, name, member, in_units, least, top, fallback, ...)                   \
    {{name, kind, false, .unit = in_units, least, .most = top, __VA_ARGS__}, &(type), offsetof(ROW, member), fallback}
/* Each takes: name, member, unit, least, most, fallback. */
#define FLOAT_FIELD(...) NUMBER_FIELD(CELL_NUMBER, float_field, __VA_ARGS__, )
#define DOUBLE_FIELD(...) NUMBER_FIELD(CELL_NUMBER, double_field, __VA_ARGS__, )
#define WHOLE_FIELD(...) NUMBER_FIELD(CELL_WHOLE_NUMBER, uint32_field, __VA_ARGS__, )
/* clang-format on */

#define MAX_DISTANCE_M 100000
#define MAX_AMOUNT 1000000000
#define MAX_SPEED_M_S 1000
