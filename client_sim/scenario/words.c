#include "words.h"

#include <common/array.h>

enum {
    MAX_LINE_BYTES = 16 << 10
};

/* The longer of two that start alike comes first. */
static const char *const COMPARISONS[] = {
    [IS_EQUAL] = "=",     [IS_NOT_EQUAL] = "!=", [IS_AT_MOST] = "<=",
    [IS_AT_LEAST] = ">=", [IS_LESS] = "<",       [IS_MORE] = ">",
};

/* Text that is pasted from a web page, or typed through an input method, brings the last two. */
static const char *const SPACES[] = {" ", "\t", "\u00A0", "\u3000"};

struct cursor {
    const char *at;
    uint32_t column;
};

static void advance(struct cursor *cursor, size_t bytes)
{
    for (; bytes; bytes--)
        cursor->column += (*cursor->at++ & 0xC0) != 0x80;
}

/* Returns `count` when the text starts with none of them. */
static size_t which_starts(const char *text, const char *const *prefixes, size_t count)
{
    size_t i = 0;
    while (i < count && strncmp(text, prefixes[i], strlen(prefixes[i])) != 0)
        i++;
    return i;
}

static void skip_spaces(struct cursor *cursor)
{
    for (size_t i; (i = which_starts(cursor->at, SPACES, COUNT_OF(SPACES))) < COUNT_OF(SPACES);)
        advance(cursor, strlen(SPACES[i]));
}

static bool is_line_end(const char *text)
{
    return !*text || *text == '\n' || *text == '#';
}

static bool is_word_end(const char *text)
{
    return is_line_end(text) || *text == '"' ||
           which_starts(text, SPACES, COUNT_OF(SPACES)) < COUNT_OF(SPACES) ||
           which_starts(text, COMPARISONS, COUNT_OF(COMPARISONS)) < COUNT_OF(COMPARISONS);
}

/* Returns NULL when the line ends before the closing quote. */
static char *take_quoted(struct cursor *cursor)
{
    char *text = allocate_zeroed(strcspn(cursor->at, "\n") + 1, 1), *end = text;
    for (advance(cursor, 1); *cursor->at != '"'; advance(cursor, 1)) {
        if (!*cursor->at || *cursor->at == '\n') {
            free(text);
            return NULL;
        }
        if (cursor->at[0] == '\\' && (cursor->at[1] == '"' || cursor->at[1] == '\\'))
            advance(cursor, 1);
        *end++ = *cursor->at;
    }
    advance(cursor, 1);
    return reallocate(text, (size_t)(end - text) + 1);
}

/* Returns what was expected instead, or NULL on success. */
static const char *take_text(struct cursor *cursor, struct word *word)
{
    word->column = cursor->column;
    word->quoted = *cursor->at == '"';
    if (word->quoted) {
        word->text = take_quoted(cursor);
        return word->text ? NULL : "a closing quote for the text that starts here";
    }
    const char *start = cursor->at;
    while (!is_word_end(cursor->at))
        advance(cursor, 1);
    if (cursor->at == start)
        return word->key ? "a value" : "a key before this sign";
    word->text = format_text("%.*s", (int)(cursor->at - start), start);
    return NULL;
}

static const char *take_word(struct cursor *cursor, struct word *word)
{
    const char *expected = take_text(cursor, word);
    if (expected)
        return expected;
    struct cursor ahead = *cursor;
    skip_spaces(&ahead);
    size_t comparison = which_starts(ahead.at, COMPARISONS, COUNT_OF(COMPARISONS));
    if (comparison == COUNT_OF(COMPARISONS))
        return NULL;

    *word = (struct word){
        .key = word->text, .key_column = word->column, .comparison = (enum comparison)comparison};
    *cursor = ahead;
    advance(cursor, strlen(COMPARISONS[comparison]));
    skip_spaces(cursor);
    return take_text(cursor, word);
}

bool line_split(struct line *line, const char *text, struct place place, struct problems *problems)
{
    *line = (struct line){.place = place};
    if (strcspn(text, "\n") > MAX_LINE_BYTES)
        return report_problem(problems, place, "expected a line of at most %d bytes",
                              MAX_LINE_BYTES);
    struct cursor cursor = {text, 1};
    skip_spaces(&cursor);
    struct cursor start = cursor, end = cursor;
    for (; !is_line_end(cursor.at); skip_spaces(&cursor)) {
        struct word word = {0};
        const char *expected = take_word(&cursor, &word);
        if (word.key)
            arrput(line->pairs, word);
        else
            arrput(line->words, word);
        if (expected)
            return report_problem(problems, line_place(line, word.column), "expected %s", expected);
        end = cursor;
    }
    line->source = format_text("%.*s", (int)(end.at - start.at), start.at);
    line->end_column = end.column;
    return true;
}

static void free_words(struct word *words)
{
    for (size_t i = 0; i < arrlenu(words); i++) {
        free(words[i].text);
        free(words[i].key);
    }
    arrfree(words);
}

void line_free(struct line *line)
{
    free_words(line->words);
    free_words(line->pairs);
    free(line->source);
}
