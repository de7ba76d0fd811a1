#include <common/array.h>

#include "declarations.h"
#include "mismatch.h"
#include "patterns.h"

enum {
    MAX_PROBLEMS_SHOWN = 20
};

static const struct key *keys_of(const struct parser *parser, const struct statement *statement)
{
    if (statement->form->keys == SKILL_KEYS)
        return parser->script->skill_keys;
    for (size_t i = 0; i < arrlenu(statement->values); i++)
        if (statement->values[i].keys)
            return statement->values[i].keys;
    return statement->form->keys;
}

static bool report_missing_key(struct parser *parser, struct place place, const char *found,
                               const struct key *keys)
{
    struct alternatives alternatives = {0};
    if (!keys)
        alternatives_add_phrase(&alternatives, "the end of the line");
    else if (strcmp(keys->name, ANY_KEY) == 0)
        alternatives_add_phrase(&alternatives, "name=value");
    else
        for (const struct key *key = keys; key->name; key++) {
            char *word = format_text("%s=", key->name);
            alternatives_add_word(&alternatives, word);
            free(word);
        }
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
        return orders && !value_type_is_number(pair->key->type) ? "= or != after" : NULL;
    }
    if (pair->comparison != IS_EQUAL)
        return "= after";
    return statement_value(statement, pair->name) ? "only one value for" : NULL;
}

static bool read_pair(struct parser *parser, struct statement *statement, const struct word *word)
{
    const struct key *keys = keys_of(parser, statement);
    struct place key_place = line_place(&statement->line, word->key_column);
    struct pair pair = {
        .key = key_find(keys, word->key), .name = word->key, .comparison = word->comparison};
    if (!pair.key)
        return report_missing_key(parser, key_place, word->key, keys);
    const char *misuse = misuse_of(statement, &pair);
    if (misuse)
        return report_problem(&parser->problems, key_place, "expected %s %s", misuse, word->key);

    if (!value_read(parser->script, pair.key->type, word, &pair.value)) {
        struct alternatives alternatives = {0};
        alternatives_add_type(&alternatives, parser->script, pair.key->type);
        return report_mismatch(parser, line_place(&statement->line, word->column), word->text,
                               &alternatives);
    }
    arrput(statement->pairs, pair);
    return true;
}

static void read_pairs(struct parser *parser, struct statement *statement)
{
    const struct line *line = &statement->line;
    enum key_use use = statement->form->key_use;
    if (!line->pairs && (use == KEYS_MUST_SET || use == KEYS_MUST_COMPARE))
        report_missing_key(parser, line_place(line, line->end_column), NULL,
                           keys_of(parser, statement));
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
    arrput(parser->script->statements, statement);
    count_steps(parser, &statement, 1);
    if (statement.form->declare)
        statement.form->declare(parser, &statement);
}

static void check_whole(struct parser *parser)
{
    const struct script *script = parser->script;
    for (size_t i = 0; i < arrlenu(parser->open_repeats); i++)
        report_problem(&parser->problems, script->statements[parser->open_repeats[i]].line.place,
                       "expected an end for this repeat, but the file ends");
    if (!script->statements && !parser->problems.count)
        report_problem(&parser->problems, (struct place){.file = script->file_name},
                       "expected a statement, but the file has none");
}

struct script *script_parse(const struct text_file *file, const json_t *content, FILE *report)
{
    struct parser parser = {.script = script_create(file->name, content),
                            .problems = {.stream = report, .limit = MAX_PROBLEMS_SHOWN}};
    struct place place = {.file = parser.script->file_name};
    for (const char *text = file->text; *text && !problems_are_past_limit(&parser.problems);) {
        place.line++;
        parse_line(&parser, text, place);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    check_whole(&parser);
    arrfree(parser.open_repeats);
    if (parser.problems.count == 0)
        return parser.script;
    script_free(parser.script);
    return NULL;
}
