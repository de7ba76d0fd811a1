#include "mismatch.h"

#include <common/array.h>
#include <common/spelling.h>

enum {
    MAX_NAMES_LISTED = 12,
    MAX_FOUND_BYTES = 60
};

static void add_once(char ***list, const char *text)
{
    for (size_t i = 0; i < arrlenu(*list); i++)
        if (strcmp((*list)[i], text) == 0)
            return;
    arrput(*list, copy_text(text));
}

static void free_list(char **list)
{
    for (size_t i = 0; i < arrlenu(list); i++)
        free(list[i]);
    arrfree(list);
}

void alternatives_add_word(struct alternatives *alternatives, const char *word)
{
    add_once(&alternatives->words, word);
}

void alternatives_add_phrase(struct alternatives *alternatives, const char *phrase)
{
    add_once(&alternatives->phrases, phrase);
}

void alternatives_add_type(struct alternatives *alternatives, const struct scenario *scenario,
                           const struct value_type *type)
{
    bool is_name = value_type_is_name(type);
    if (type->description)
        alternatives_add_phrase(alternatives, type->description);
    char **accepted = NULL;
    if (type->list)
        type->list(scenario, type, &accepted);
    for (size_t i = 0; i < arrlenu(accepted); i++)
        add_once(is_name ? &alternatives->names : &alternatives->words, accepted[i]);
    free_list(accepted);
    alternatives->wants_name |= is_name;
}

static void append(uint8_t **text, const char *more)
{
    append_bytes(text, more, strlen(more));
}

static void append_alternatives(uint8_t **text, const struct alternatives *alternatives)
{
    size_t word_count = arrlenu(alternatives->words);
    size_t count = word_count + arrlenu(alternatives->phrases);
    for (size_t i = 0; i < count; i++) {
        append(text, i == 0 ? "" : i + 1 < count ? ", " : " or ");
        append(text,
               i < word_count ? alternatives->words[i] : alternatives->phrases[i - word_count]);
    }
}

static void append_names(uint8_t **text, char *const *names)
{
    append(text, names ? " (known names: " : " (no such name is known yet");
    for (size_t i = 0; i < arrlenu(names) && i <= MAX_NAMES_LISTED; i++) {
        append(text, i ? ", " : "");
        append(text, i < MAX_NAMES_LISTED ? names[i] : "...");
    }
    append(text, ")");
}

/* Cuts a long word between two characters. */
static void append_found(uint8_t **text, const char *found)
{
    size_t size = strnlen(found, MAX_FOUND_BYTES);
    while ((found[size] & 0xC0) == 0x80)
        size--;
    append(text, "\"");
    append_bytes(text, found, size);
    append(text, found[size] ? "...\"" : "\"");
}

/* As in cooldown= for cooldown_ms=. */
static bool lacks_only_unit(const char *typed, const char *intended)
{
    size_t length = strcspn(typed, "=");
    return strncmp(typed, intended, length) == 0 && strcmp(intended + length, "_ms=") == 0;
}

static const char *find_close(char *const *list, const char *found)
{
    char *typed = spelling_folded(found);
    const char *close = NULL;
    for (size_t i = 0; i < arrlenu(list) && !close; i++) {
        char *intended = spelling_folded(list[i]);
        if (strcmp(typed, intended) != 0 &&
            (spelling_is_close(typed, intended) || lacks_only_unit(typed, intended)))
            close = list[i];
        free(intended);
    }
    free(typed);
    return close;
}

static void append_suggestion(uint8_t **text, const struct alternatives *alternatives,
                              const char *found)
{
    const char *meant = find_close(alternatives->words, found);
    if (!meant)
        meant = find_close(alternatives->names, found);
    if (!meant)
        return;
    append(text, "; did you mean ");
    append(text, meant);
    append(text, "?");
}

bool report_mismatch(struct parser *parser, struct place place, const char *found,
                     struct alternatives *alternatives)
{
    uint8_t *text = NULL;
    append_alternatives(&text, alternatives);
    if (alternatives->wants_name)
        append_names(&text, alternatives->names);
    append(&text, found ? ", but found " : ", but the line ends");
    if (found) {
        append_found(&text, found);
        append_suggestion(&text, alternatives, found);
    }
    arrput(text, '\0');
    report_problem(&parser->problems, place, "expected %s", (const char *)text);
    arrfree(text);
    free_list(alternatives->words);
    free_list(alternatives->phrases);
    free_list(alternatives->names);
    return false;
}
