#include "patterns.h"

#include <strings.h>

#include <common/array.h>

#include "forms.h"
#include "message_kinds.h"
#include "mismatch.h"

/* One word of a pattern. Its text is empty at the pattern's end. */
struct part {
    char text[24];
    const struct value_type *type; /* NULL for a keyword */
    bool repeats;
};

/* How a form fits a line. */
struct fit {
    bool is_exact;
    bool has_right_shape; /* nothing is wrong but names */
    size_t word_index;    /* of the first word that doesn't fit */
    struct part wanted;   /* there */
    struct part repeated; /* which could also go on there; empty for none */
    bool follows_bare_text;
};

/* NULL when this word of a pattern is a keyword. */
static const struct value_type *value_type_of_slot(const char *slot)
{
    static const struct value_type *const SLOT_TYPES[] = {
        &COORDINATE, &DISTANCE, &DEGREES, &COUNT,    &TEXT,         &SPEECH,   &NEW_NAME,
        &GROUP_NAME, &AUDIENCE, &SCOPE,   &GROUP,    &MESSAGE_KIND, &PLAYER,   &CREATURE,
        &ENTITY,     &SKILL,    &SUBJECT, &ARGUMENT, &EFFECT_KIND,  &FILE_NAME};
    for (size_t i = 0; i < COUNT_OF(SLOT_TYPES); i++)
        if (strcmp(slot, SLOT_TYPES[i]->slot) == 0)
            return SLOT_TYPES[i];
    return NULL;
}

static struct part take_part(const char **pattern)
{
    struct part part = {0};
    size_t length = strcspn(*pattern, " .");
    memcpy(part.text, *pattern, length);
    part.type = value_type_of_slot(part.text);
    part.repeats = (*pattern)[length] == '.';
    *pattern += length + strspn(*pattern + length, " .");
    return part;
}

static bool take_word(struct scenario *scenario, const struct part *part, const struct word *word,
                      struct value **values)
{
    if (!part->type)
        return !word->quoted && strcasecmp(word->text, part->text) == 0;
    struct value value;
    if (!value_read(scenario, part->type, word, &value))
        return false;
    arrput(*values, value);
    return true;
}

static struct fit try_form(struct scenario *scenario, const struct form *form,
                           struct statement *statement)
{
    const struct word *words = statement->line.words;
    size_t count = arrlenu(words), at = 0;
    struct fit fit = {.is_exact = true, .has_right_shape = true};
    struct part repeated = {0};
    bool was_bare_text = false;
    arrclear(statement->values);
    for (const char *pattern = form->pattern; fit.has_right_shape && (*pattern || at < count);) {
        struct part part = take_part(&pattern);
        if (at == count || !*part.text ||
            !take_word(scenario, &part, &words[at], &statement->values)) {
            if (fit.is_exact)
                fit = (struct fit){.word_index = at,
                                   .wanted = part,
                                   .repeated = repeated,
                                   .follows_bare_text = was_bare_text};
            fit.has_right_shape = at < count && part.type && value_type_is_name(part.type);
        }
        was_bare_text =
            at < count && !words[at].quoted && (part.type == &TEXT || part.type == &SPEECH);
        at++;
        while (part.repeats && at < count &&
               take_word(scenario, &part, &words[at], &statement->values))
            at++;
        repeated = part.repeats ? part : (struct part){0};
    }
    return fit;
}

static void add_part(struct alternatives *alternatives, const struct scenario *scenario,
                     const struct part *part)
{
    if (part->type)
        alternatives_add_type(alternatives, scenario, part->type);
    else if (*part->text)
        alternatives_add_word(alternatives, part->text);
}

/* A form that only a name spoils says more than one that merely got further. */
static bool is_better(const struct fit *a, const struct fit *b)
{
    if (a->has_right_shape != b->has_right_shape)
        return a->has_right_shape;
    return a->word_index > b->word_index;
}

static void add_wanted(struct alternatives *alternatives, const struct scenario *scenario,
                       const struct form *form, const struct fit *fit)
{
    /* Any entity can open a line, so players need no mention of their own there. */
    if (fit->word_index == 0 && !fit->has_right_shape && fit->wanted.type == &PLAYER)
        return;
    add_part(alternatives, scenario, &fit->repeated);
    add_part(alternatives, scenario, &fit->wanted);
    if (*fit->wanted.text)
        return;
    if (fit->follows_bare_text)
        alternatives_add_phrase(alternatives, "straight quotes around a text with spaces");
    if (form->keys || form->key_use != KEYS_MAY_SET)
        alternatives_add_phrase(alternatives, "key=value");
    alternatives_add_phrase(alternatives, "the end of the line");
}

static bool report_best(struct parser *parser, const struct line *line, const struct fit *fits)
{
    struct fit best = {0};
    for (size_t i = 0; i < arrlenu(fits); i++)
        if (is_better(&fits[i], &best))
            best = fits[i];

    struct alternatives alternatives = {0};
    for (size_t i = 0; i < arrlenu(fits); i++)
        if (!is_better(&best, &fits[i]))
            add_wanted(&alternatives, parser->scenario, &FORMS[i], &fits[i]);

    if (best.word_index < arrlenu(line->words)) {
        const struct word *word = &line->words[best.word_index];
        return report_mismatch(parser, line_place(line, word->column), word->text, &alternatives);
    }
    const struct word *pair = line->pairs;
    return report_mismatch(parser, line_place(line, pair ? pair->key_column : line->end_column),
                           pair ? pair->key : NULL, &alternatives);
}

bool patterns_match(struct parser *parser, struct statement *statement)
{
    struct fit *fits = NULL;
    for (const struct form *form = FORMS; form->pattern && !statement->form; form++) {
        arrput(fits, try_form(parser->scenario, form, statement));
        if (arrlast(fits).is_exact)
            statement->form = form;
    }
    bool matched = statement->form || report_best(parser, &statement->line, fits);
    arrfree(fits);
    return matched;
}
