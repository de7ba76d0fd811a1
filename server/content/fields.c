#include "fields.h"

#include <float.h>

#include <common/spelling.h>

static void read_text(struct reading reading, void *member)
{
    const struct table_column *column = &reading.field->column;
    const char *text = reading.cell->text;
    *(const char **)member = pool_keep(reading.pool, copy_text(text));
    if ((double)strlen(text) > column->most)
        report_problem(reading.problems, reading.cell->place,
                       "%s is %zu bytes long, and the limit is %g", column->name, strlen(text),
                       column->most);
}

static void read_name(struct reading reading, void *member)
{
    read_text(reading, member);
    for (const char *at = reading.cell->text; *at; at++) {
        if ((unsigned char)*at < ' ') {
            report_problem(reading.problems, reading.cell->place,
                           "the name holds a line break, a tab or another control character");
            return;
        }
    }
}

static json_t *text_to_json(const void *member)
{
    return json_string(*(const char *const *)member);
}

static void read_flag(struct reading reading, void *member)
{
    /* A spreadsheet writes TRUE and FALSE in its own language. Every second word is a yes. */
    static const char *const words[] = {
        "no",     "yes",  "false", "true", "0",     "1",         "n",  "y",  "off", "on",
        "falsch", "wahr", "faux",  "vrai", "falso", "verdadero", "否", "是", "0.0", "1.0"};
    *(bool *)member = read_choice(reading, words, COUNT_OF(words)) % 2;
}

static json_t *flag_to_json(const void *member)
{
    return json_boolean(*(const bool *)member);
}

static double number_or_fallback(struct reading reading)
{
    return reading.cell->filled ? reading.cell->number : reading.field->fallback;
}

static void read_float(struct reading reading, void *member)
{
    *(float *)member = (float)number_or_fallback(reading);
}

/* With the fewest digits that give the same float, so that 0.1 is not 0.100000001. */
static json_t *float_to_json(const void *member)
{
    float value = *(const float *)member;
    char text[32];
    int digits = FLT_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits, value);
    while (strtof(text, NULL) != value && digits++ < FLT_DECIMAL_DIG);
    return json_real(strtod(text, NULL));
}

static void read_double(struct reading reading, void *member)
{
    *(double *)member = number_or_fallback(reading);
}

/* A whole one is an integer, which JSON output never rounds. */
static json_t *double_to_json(const void *member)
{
    double value = *(const double *)member;
    return value == floor(value) ? json_integer((json_int_t)value) : json_real(value);
}

static void read_uint32(struct reading reading, void *member)
{
    *(uint32_t *)member = (uint32_t)number_or_fallback(reading);
}

static json_t *uint32_to_json(const void *member)
{
    return json_integer(*(const uint32_t *)member);
}

const struct field_type name_field = {read_name, text_to_json};
const struct field_type text_field = {read_text, text_to_json};
const struct field_type flag_field = {read_flag, flag_to_json};
const struct field_type float_field = {read_float, float_to_json};
const struct field_type double_field = {read_double, double_to_json};
const struct field_type uint32_field = {read_uint32, uint32_to_json};

size_t read_choice(struct reading reading, const char *const *choices, size_t count)
{
    if (!reading.cell->filled)
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (spelling_is_same(reading.cell->text, choices[i]))
            return i;
    }
    struct failure list = {""};
    for (size_t i = 0; i < count; i++)
        failed(&list, "%s%s%s", list.text, i ? ", " : "", choices[i]);
    report_problem(reading.problems, reading.cell->place, "%s is \"%s\", but must be one of: %s",
                   reading.field->column.name, reading.cell->text, list.text);
    return 0;
}

/* Text that is one skill's name is not split, so a name may hold a space. Otherwise it is split at
 * punctuation, and only what is still unknown is split at spaces. */
static void add_skills(struct reading reading, const struct catalogue *skills, const char *text,
                       const char *const *separators, const struct skill ***list)
{
    if (!*separators || catalogue_find(skills, text)) {
        const struct skill *skill =
            catalogue_require(skills, text, reading.cell->place, reading.problems);
        if (skill)
            arrput(*list, skill);
        return;
    }
    char *folded = spelling_folded(text), *rest;
    for (char *part = strtok_r(folded, *separators, &rest); part;
         part = strtok_r(NULL, *separators, &rest))
        add_skills(reading, skills, part, separators + 1, list);
    free(folded);
}

const struct skill **read_skill_list(struct reading reading, const struct catalogue *skills,
                                     size_t limit, size_t *count)
{
    static const char *const separators[] = {",;|/\n", " \t", NULL};
    const struct skill **list = NULL;
    if (reading.cell->filled)
        add_skills(reading, skills, reading.cell->text, separators, &list);
    *count = arrlenu(list);
    if (*count > limit)
        report_problem(reading.problems, reading.cell->place,
                       "the row has %zu skills, and the limit is %zu", *count, limit);
    const struct skill **kept = pool_keep(reading.pool, copy_bytes(list, *count * sizeof *list));
    arrfree(list);
    return kept;
}

json_t *skill_list_to_json(const struct skill *const *skills, size_t count)
{
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(skills[i]->name));
    return names;
}
