/* A Tiled file (map, tileset or template) as one tree, whichever way it was saved.
 *
 * The tree has the shape of Tiled's JSON, and TMX is translated into it. Two things differ: every
 * object knows its line and column, and tile data is always text (CSV or base64), which is far
 * smaller than an array of values. */
#pragma once

#include <jansson.h>

#include <common/problems.h>
#include <common/text_file.h>

enum {
    MAX_MAP_FILE_MIB = 256,
    MAX_MAP_NESTING = 128,
    MAX_MAP_VALUES = 2000000, /* tiles aside, in a map and the files that it names */
    VALUES_PER_OBJECT = 4     /* which take about as much memory as an empty object */
};

/* An object in the tree. `json` may be NULL, and then has no members. */
struct node {
    json_t *json;
    const char *file;
};

/* For the parsers: reports a file that has gone past a limit. */
bool tiled_check_limits(size_t depth, size_t value_count, struct place place,
                        struct problems *problems);
void node_set_place(json_t *object, struct place place);

struct place node_place(struct node node);
bool node_has(struct node node, const char *key);
struct node node_member(struct node node, const char *key);

/* Of an array. */
size_t node_count(struct node node, const char *key);
struct node node_item(struct node node, const char *key, size_t position);

/* Empty when missing. */
const char *node_text(struct node node, const char *key);

/* TMX and old JSON hold numbers and flags as text. What is neither is reported, and the fallback
 * is returned. */
double node_number(struct node node, const char *key, double fallback, struct problems *problems);
bool node_flag(struct node node, const char *key, struct problems *problems);

/* For a flag that may be another program's, and so may hold anything. */
bool node_is_true(struct node node, const char *key);

/* Where a custom property's value is: `owner` has it under `key`, or `owner.json` is NULL. */
struct tiled_property {
    struct node owner;
    const char *key;
};

/* In a list of names and values, or in the plain object that Tiled wrote before 1.2. `name` is in
 * lower case, and matches any case and spacing. */
struct tiled_property property_find(struct node properties, const char *name);
struct tiled_property node_property(struct node node, const char *name);

/* For a property that was not found. Returns whether one has nearly that name. */
bool property_warn_of_slip(struct node properties, const char *name, struct problems *problems);
