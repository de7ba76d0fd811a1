#include "heading.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <common/spelling.h>

enum {
    LONGEST_UNIT = 3,
    LONGEST_AXIS = 1,
    SHORTEST_STEM = 4
};

struct heading_key heading_key(const char *heading)
{
    struct heading_key key = {{0}};
    char *folded = spelling_folded(heading);
    size_t length = 0;
    for (const char *at = folded; *at && length + 1 < HEADING_KEY_BYTES; at++) {
        if (isalnum((unsigned char)*at) || *at & 0x80)
            key.text[length++] = *at;
    }
    free(folded);
    return strcmp(key.text, "defense") == 0 ? (struct heading_key){"defence"} : key;
}

/* What is left of `text` after `start`, or NULL when it starts otherwise. */
static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool names_unit(const char *key, const struct table_column *column)
{
    static const char *const spellings[][2] = {
        {"m", "metres"}, {"m", "meters"},    {"m", "米"},  {"ms", "milliseconds"},
        {"ms", "毫秒"},  {"deg", "degrees"}, {"deg", "°"}, {"deg", "度"},
    };
    if (!column->unit)
        return false;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(column->unit, spellings[i][0]) == 0 && strcmp(key, spellings[i][1]) == 0)
            return true;
    }
    return strcmp(key, heading_key(column->unit).text) == 0;
}

bool heading_is(struct heading_key typed, struct heading_key name,
                const struct table_column *column)
{
    const char *rest = *typed.text ? after(typed.text, name.text) : NULL;
    return rest && (!*rest || names_unit(rest, column));
}

bool heading_is_misspelt(const char *heading, const struct table_column *column)
{
    return spelling_is_close(heading_key(heading).text, heading_key(column->name).text);
}

bool heading_has_other_unit(const char *heading, const struct table_column *column)
{
    struct heading_key typed = heading_key(heading), name = heading_key(column->name);
    char *first_word = copy_text(heading);
    first_word[strcspn(first_word, " _([")] = '\0';
    struct heading_key stem = heading_key(first_word);
    free(first_word);
    const char *unit_wanted = after(name.text, stem.text), *unit = after(typed.text, stem.text);
    if (!unit_wanted || !unit || (*unit_wanted && strlen(stem.text) < SHORTEST_STEM))
        return false;
    /* What follows an axis is as often another quantity, as in "z_rot". */
    bool may_be_unit = strlen(unit) <= LONGEST_UNIT && strlen(name.text) > LONGEST_AXIS;
    return strlen(unit_wanted) <= LONGEST_UNIT && (may_be_unit || strpbrk(heading, "(["));
}

bool heading_describes_number(const char *text, const struct table_column *column)
{
    static const char *const descriptions[] = {"", "int", "integer", "float", "double", "number"};
    struct heading_key key = heading_key(text);
    return spelling_is_among(key.text, descriptions, COUNT_OF(descriptions)) ||
           names_unit(key.text, column);
}
