#include <scenario/scenario.h>

#include <strings.h>

#include <common/array.h>

#include "columns.h"
#include "declarations.h"
#include "mismatch.h"
#include "patterns.h"

enum {
    MAX_PROBLEMS_SHOWN = 20
};

static const struct key *keys_of(const struct parser *parser, const struct statement *statement)
{
    if (statement->form->keys == SKILL_KEYS)
        return parser->scenario->skill_keys;
    for (size_t i = 0; i < arrlenu(statement->values); i++)
        if (statement->values[i].keys)
            return statement->values[i].keys;
    return statement->form->keys;
}

static void add_key(struct alternatives *alternatives, const char *name)
{
    char *word = format_text("%s=", name);
    alternatives_add_word(alternatives, word);
    free(word);
}

static bool report_missing_key(struct parser *parser, const struct statement *statement,
                               struct place place, const char *found)
{
    const struct key *keys = keys_of(parser, statement);
    const struct definition *properties = parser->scenario->lists[LIST_PROPERTIES];
    struct alternatives alternatives = {0};
    if (!keys)
        alternatives_add_phrase(&alternatives, "the end of the line");
    else if (strcmp(keys->name, ANY_KEY) == 0)
        alternatives_add_phrase(&alternatives, "name=value");
    else
        for (const struct key *key = keys; key->name; key++)
            add_key(&alternatives, key->name);
    for (size_t i = 0; i < arrlenu(properties) && statement->form->takes_properties; i++)
        add_key(&alternatives, properties[i].name);
    char *written = found ? format_text("%s=", found) : NULL;
    report_mismatch(parser, place, written, &alternatives);
    free(written);
    return false;
}

/* Returns what is wrong with how the pair is put, or NULL. */
static const char *misuse_of(const struct statement *statement, const struct pair *pair)
{
    enum key_use use = statement->form->key_use;
    if (use == KEYS_MAY_COMPARE || use == KEYS_MUST_COMPARE) {
        bool orders = pair->comparison != IS_EQUAL && pair->comparison != IS_NOT_EQUAL;
        bool has_order = value_type_is_number(pair->key->type) && !pair->is_unknown;
        return orders && !has_order ? "= or != after" : NULL;
    }
    if (pair->comparison != IS_EQUAL)
        return "= after";
    return statement_value(statement, pair->name) ? "only one value for" : NULL;
}

/* Its key is NULL when the statement has no such key. */
static struct pair start_pair(const struct parser *parser, const struct statement *statement,
                              const struct word *word)
{
    const struct form *form = statement->form;
    struct pair pair = {.key = key_find(keys_of(parser, statement), word->key),
                        .name = word->key,
                        .comparison = word->comparison};
    const struct definition *property =
        !pair.key && form->takes_properties
            ? scenario_find(parser->scenario, LIST_PROPERTIES, word->key)
            : NULL;
    if (!property)
        return pair;
    pair.key = key_of_property(property);
    pair.name = property->name;
    pair.is_property = true;
    pair.is_unknown =
        form->takes_unknown && !word->quoted && strcasecmp(word->text, "unknown") == 0;
    return pair;
}

static bool read_pair(struct parser *parser, struct statement *statement, const struct word *word)
{
    struct place key_place = line_place(&statement->line, word->key_column);
    struct pair pair = start_pair(parser, statement, word);
    if (!pair.key)
        return report_missing_key(parser, statement, key_place, word->key);
    const char *misuse = misuse_of(statement, &pair);
    if (misuse)
        return report_problem(&parser->problems, key_place, "expected %s %s", misuse, word->key);

    size_t scene_count = arrlenu(parser->scenario->lists[LIST_SCENES]);
    if (!pair.is_unknown && !value_read(parser->scenario, pair.key->type, word, &pair.value)) {
        struct alternatives alternatives = {0};
        alternatives_add_type(&alternatives, parser->scenario, pair.value.type);
        return report_mismatch(parser, line_place(&statement->line, word->column), word->text,
                               &alternatives);
    }
    if (arrlenu(parser->scenario->lists[LIST_SCENES]) > scene_count)
        warn_if_scene_is_real(parser, statement, &pair.value);
    arrput(statement->pairs, pair);
    return true;
}

static void read_pairs(struct parser *parser, struct statement *statement)
{
    const struct line *line = &statement->line;
    enum key_use use = statement->form->key_use;
    if (!line->pairs && (use == KEYS_MUST_SET || use == KEYS_MUST_COMPARE))
        report_missing_key(parser, statement, line_place(line, line->end_column), NULL);
    for (size_t i = 0; i < arrlenu(line->pairs); i++)
        read_pair(parser, statement, &line->pairs[i]);
}

static void parse_line(struct parser *parser, const char *text, struct place place)
{
    struct statement statement = {0};
    bool is_split = line_split(&statement.line, text, place, &parser->problems);
    if (!is_split || !*statement.line.source || !patterns_match(parser, &statement)) {
        statement_free(&statement);
        return;
    }
    /* A statement with a bad key still declares its name, which spares later lines a report. */
    read_pairs(parser, &statement);
    arrput(parser->scenario->statements, statement);
    count_steps(parser, &statement, 1);
    if (statement.form->declare)
        statement.form->declare(parser, &statement);
}

static void check_whole(struct parser *parser)
{
    const struct scenario *scenario = parser->scenario;
    for (size_t i = 0; i < arrlenu(parser->open_repeats); i++)
        report_problem(&parser->problems, scenario->statements[parser->open_repeats[i]].line.place,
                       "expected an end for this repeat, but the file ends");
    if (!scenario->statements && !parser->problems.count)
        report_problem(&parser->problems, (struct place){.file = scenario->file_name},
                       "expected a statement, but the file has none");
}

struct scenario *scenario_parse(const struct text_file *file, const json_t *content, FILE *report)
{
    struct parser parser = {.scenario = scenario_create(file->name, content),
                            .problems = {.stream = report, .limit = MAX_PROBLEMS_SHOWN}};
    parser.scenario->text = copy_text(file->text);
    parser.scenario->skill_keys = columns_of_skills(content);
    struct place place = {.file = parser.scenario->file_name};
    for (const char *text = file->text; *text && !problems_are_past_limit(&parser.problems);) {
        place.line++;
        parse_line(&parser, text, place);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    check_whole(&parser);
    arrfree(parser.open_repeats);
    if (parser.problems.count == 0)
        return parser.scenario;
    scenario_destroy(parser.scenario);
    return NULL;
}

void scenario_free(struct scenario *scenario)
{
    scenario_destroy(scenario);
}
