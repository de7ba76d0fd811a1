#include "tiled_document.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <common/spelling.h>

/* Large enough for any tile id or coordinate, and small enough that no sum of them overflows. */
#define LARGEST_NUMBER 1e10
#define PLACE_KEY "@"
#define WORD_BREAKS " _-"

bool tiled_check_limits(size_t depth, size_t value_count, struct place place,
                        struct problems *problems)
{
    if (depth > MAX_MAP_NESTING)
        return report_problem(problems, place, "the nesting is deeper than the limit of %d levels",
                              MAX_MAP_NESTING);
    if (value_count > MAX_MAP_VALUES)
        return report_problem(
            problems, place,
            "the map has more than the limit of %d values, tiles aside; split it into scenes",
            MAX_MAP_VALUES);
    return true;
}

void node_set_place(json_t *object, struct place place)
{
    json_object_set_new(object, PLACE_KEY,
                        json_integer((json_int_t)place.line << 32 | place.column));
}

struct place node_place(struct node node)
{
    json_int_t packed = json_integer_value(json_object_get(node.json, PLACE_KEY));
    return (struct place){node.file, (uint32_t)(packed >> 32), (uint32_t)packed};
}

bool node_has(struct node node, const char *key)
{
    return json_object_get(node.json, key) != NULL;
}

struct node node_member(struct node node, const char *key)
{
    return (struct node){json_object_get(node.json, key), node.file};
}

size_t node_count(struct node node, const char *key)
{
    return json_array_size(json_object_get(node.json, key));
}

struct node node_item(struct node node, const char *key, size_t position)
{
    return (struct node){json_array_get(json_object_get(node.json, key), position), node.file};
}

const char *node_text(struct node node, const char *key)
{
    const char *text = json_string_value(json_object_get(node.json, key));
    return text ? text : "";
}

/* A property is known to its author by its name, not as "value". */
static const char *label_of(struct node node, const char *key)
{
    return strcmp(key, "value") == 0 ? node_text(node, "name") : key;
}

static double number_in_text(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return end == text || end[strspn(end, " \t\n")] ? NAN : number;
}

double node_number(struct node node, const char *key, double fallback, struct problems *problems)
{
    const json_t *value = json_object_get(node.json, key);
    if (!value)
        return fallback;
    double number =
        json_is_number(value) ? json_number_value(value) : number_in_text(node_text(node, key));
    if (fabs(number) <= LARGEST_NUMBER)
        return number;
    report_problem(problems, node_place(node), "%s must be a number, such as 12.5, from %g to %g",
                   label_of(node, key), -LARGEST_NUMBER, LARGEST_NUMBER);
    return fallback;
}

bool node_is_true(struct node node, const char *key)
{
    const json_t *value = json_object_get(node.json, key);
    const char *text = node_text(node, key);
    return json_is_true(value) || json_number_value(value) != 0 || strcasecmp(text, "true") == 0 ||
           strcmp(text, "1") == 0;
}

bool node_flag(struct node node, const char *key, struct problems *problems)
{
    if (node_is_true(node, key))
        return true;
    const char *text = node_text(node, key);
    if (*text && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0)
        report_problem(problems, node_place(node), "%s is \"%s\", but must be true or false",
                       label_of(node, key), text);
    return false;
}

typedef bool name_test(const char *typed, const char *wanted);

/* "Pixels per metre" and "pixelsPerMetre" are both pixels_per_metre. */
static bool is_same_name(const char *typed, const char *wanted)
{
    for (;; typed++, wanted++) {
        typed += strspn(typed, WORD_BREAKS);
        wanted += strspn(wanted, WORD_BREAKS);
        if (tolower((unsigned char)*typed) != *wanted)
            return false;
        if (!*wanted)
            return true;
    }
}

static bool is_close_name(const char *typed, const char *wanted)
{
    char *folded = spelling_folded(typed);
    bool is_close = spelling_is_close(folded, wanted);
    free(folded);
    return is_close;
}

static struct tiled_property first_match(struct node properties, const char *name,
                                         name_test *matches)
{
    size_t position;
    const char *key;
    json_t *member;
    json_array_foreach(properties.json, position, member)
    {
        struct node entry = {member, properties.file};
        if (matches(node_text(entry, "name"), name))
            return (struct tiled_property){entry, "value"};
    }
    json_object_foreach(properties.json, key, member)
    {
        if (matches(key, name))
            return (struct tiled_property){properties, key};
    }
    return (struct tiled_property){.key = name};
}

struct tiled_property property_find(struct node properties, const char *name)
{
    return first_match(properties, name, is_same_name);
}

bool property_warn_of_slip(struct node properties, const char *name, struct problems *problems)
{
    struct tiled_property slip = first_match(properties, name, is_close_name);
    if (slip.owner.json)
        report_warning(problems, node_place(slip.owner),
                       "unknown property \"%s\": did you mean \"%s\"?",
                       label_of(slip.owner, slip.key), name);
    return slip.owner.json != NULL;
}

struct tiled_property node_property(struct node node, const char *name)
{
    return property_find(node_member(node, "properties"), name);
}
