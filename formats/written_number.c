#include "written_number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <common/spelling.h>

enum {
    MAX_NUMBER_BYTES = 96,
    GROUP_DIGITS = 3
};

#define DIGITS "0123456789"
#define MINUS_SIGN "\xe2\x88\x92"

static bool is_decimal_mark(char character)
{
    return character == '.' || character == ',';
}

/* Copies the groups of three digits that each follow `mark`, and returns what comes after them. */
static const char *copy_groups(const char *from, char mark, char **to)
{
    for (; *from == mark && strspn(from + 1, DIGITS) == GROUP_DIGITS; from += 1 + GROUP_DIGITS)
        *to = mempcpy(*to, from + 1, GROUP_DIGITS);
    return from;
}

/* Rewrites unsigned `text` as C would write it. Returns false when its marks make no sense. */
static bool copy_without_grouping(const char *text, char *plain, struct written_number *number)
{
    size_t leading = strspn(text, DIGITS);
    const char *rest = text + leading;
    char *to = mempcpy(plain, text, leading), mark = *rest;

    bool may_group = leading >= 1 && leading <= GROUP_DIGITS && text[0] != '0' && mark &&
                     strchr(".,' ", mark) && strspn(rest + 1, DIGITS) == GROUP_DIGITS;
    if (may_group && is_decimal_mark(mark) && !is_decimal_mark(rest[1 + GROUP_DIGITS])) {
        number->ambiguous = tolower((unsigned char)rest[1 + GROUP_DIGITS]) != 'e';
    } else if (may_group) {
        rest = copy_groups(rest, mark, &to);
        if (*rest == mark && is_decimal_mark(mark))
            return false;
        if (is_decimal_mark(mark))
            number->decimal_mark = mark == '.' ? ',' : '.';
    }
    if (is_decimal_mark(*rest)) {
        number->decimal_mark = *rest++;
        *to++ = '.';
    }
    memcpy(to, rest, strlen(rest) + 1);
    return true;
}

static bool parse_plain_characters(const char *text, const char *unit,
                                   struct written_number *number)
{
    bool negative = *text == '-' || strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0;
    if (*text == '-' || *text == '+')
        text++;
    else if (negative)
        text += strlen(MINUS_SIGN);

    char plain[MAX_NUMBER_BYTES], *end;
    if (strlen(text) >= sizeof plain || !copy_without_grouping(text, plain, number))
        return false;
    /* strtod would also take a second sign, "inf" and hexadecimal. */
    if ((!isdigit((unsigned char)plain[0]) && plain[0] != '.') || strpbrk(plain, "xX"))
        return false;
    double size = strtod(plain, &end);
    number->value = negative ? 0 - size : size;
    if (end == plain || !isfinite(size))
        return false;
    return !*end || (unit && strcasecmp(end + strspn(end, " "), unit) == 0);
}

bool written_number_parse(const char *text, const char *unit, struct written_number *number)
{
    *number = (struct written_number){0};
    if (spelling_is_ascii(text))
        return parse_plain_characters(text, unit, number);

    /* Folding turns full-width digits and no-break spaces into plain ones. */
    char *folded = spelling_folded(text);
    bool is_number = parse_plain_characters(folded, unit, number);
    free(folded);
    return is_number;
}
