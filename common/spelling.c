#include <common/spelling.h>

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include <common/memory.h>

enum {
    SHORTEST_WITH_ONE_SLIP = 4,
    SHORTEST_WITH_TWO_SLIPS = 7
};

bool spelling_is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

static bool is_blank(utf8proc_int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CC ||
           category == UTF8PROC_CATEGORY_CF;
}

static char *mapped_and_trimmed(const char *text, utf8proc_option_t options)
{
    uint8_t *mapped;
    options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t size = utf8proc_map((const uint8_t *)text, 0, &mapped, options);
    if (size < 0)
        return copy_text(text);

    utf8proc_ssize_t start = 0, end = 0;
    for (utf8proc_ssize_t at = 0, length; at < size; at += length) {
        utf8proc_int32_t character;
        length = utf8proc_iterate(mapped + at, size - at, &character);
        assert(length > 0);
        if (is_blank(character))
            continue;
        start = end ? start : at;
        end = at + length;
    }
    mapped[end] = '\0';
    return memmove(mapped, mapped + start, (size_t)(end - start) + 1);
}

char *spelling_tidied(const char *text)
{
    return mapped_and_trimmed(text, 0);
}

char *spelling_folded(const char *text)
{
    return mapped_and_trimmed(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
}

bool spelling_is_same(const char *a, const char *b)
{
    char *folded_a = spelling_folded(a), *folded_b = spelling_folded(b);
    bool same = strcmp(folded_a, folded_b) == 0;
    free(folded_a);
    free(folded_b);
    return same;
}

bool spelling_is_among(const char *text, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return false;
}

/* A slip is a letter added, dropped or changed, or two neighbours swapped. */
static bool is_within_slips(const char *a, const char *b, int slips)
{
    while (*a && *a == *b)
        a++, b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)slips;
    if (slips-- == 0)
        return false;
    bool swapped = a[0] == b[1] && a[1] == b[0];
    return is_within_slips(a + 1, b, slips) || is_within_slips(a, b + 1, slips) ||
           is_within_slips(a + 1, b + 1, slips) ||
           (swapped && is_within_slips(a + 2, b + 2, slips));
}

bool spelling_is_close(const char *typed, const char *intended)
{
    size_t length = strlen(intended);
    int slips = (length >= SHORTEST_WITH_ONE_SLIP) + (length >= SHORTEST_WITH_TWO_SLIPS);
    return is_within_slips(typed, intended, slips);
}
