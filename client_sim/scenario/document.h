/* A scenario once it is understood: its statements, and the names that it defines. */
#pragma once

#include <jansson.h>

#include <common/geometry.h>
#include <common/text_file.h>
#include <proto/game.pb-c.h>

#include "words.h"

enum {
    MAX_SCENARIO_BYTES = 1 << 20,
    MAX_NAMES_OF_A_KIND = 2000,
    MAX_REPEAT_DEPTH = 16,
    MAX_SCENARIO_STEPS = 1000000, /* statements and ticks, with repeats unrolled */
    MAX_REQUEST_ARGUMENTS = 16,
    MAX_VIEW_RADII = 3
};

enum {
    DEFAULT_HP = 100,
    DEFAULT_SPEED_M_S = 5,
    DEFAULT_MARGIN_M = 5
};

/* The scene that holds everything with no `scene=`. */
#define FIRST_SCENE_NAME "stage"

#define SCRIPT_ERRORS_COUNTER "script_errors_total"

enum name_list {
    LIST_SCENES,
    LIST_SKILLS,
    LIST_MONSTER_TYPES,
    LIST_NPC_TYPES,
    LIST_STATUSES,
    LIST_PROPERTIES,
    LIST_PLAYER_TYPES,
    LIST_ENTITIES, /* the only one that is no data table */
    LIST_COUNT
};

struct definition {
    char *name, *folded_name;
    uint32_t line;       /* 0 when a line may replace it, as when it is from the data folder */
    json_t *row;         /* of its data table, by column */
    Sl__EntityKind kind; /* of an entity */
};

struct value {
    const struct value_type *type;
    const char *text; /* a name is spelt as its definition spells it */
    double number;    /* also an enumeration's value, or a name's place in its list */
    uint32_t column;
    bool is_quoted, is_entity;
    const struct key *keys; /* that this word allows later in the line */
};

struct pair {
    const struct key *key;
    const char *name; /* as written, but a property's as it was defined */
    enum comparison comparison;
    bool is_property;
    bool is_unknown; /* `unknown` stands in place of a value */
    struct value value;
};

struct statement {
    const struct form *form;
    struct line line;
    struct value *values; /* growable: one for each word that fills a slot of the form */
    struct pair *pairs;   /* growable */
    size_t body_length;   /* of a repeat: how many of the statements after it belong to it */
};

struct script_file {
    const char *path; /* as written */
    enum {
        SCRIPT_OF_WORLD,
        SCRIPT_AT_START,
        SCRIPT_RELOADED
    } use;
    uint32_t line; /* 0 for one of the world's */
    char *source;  /* NULL until it is read */
};

struct scenario {
    char *file_name, *text;
    const json_t *content;                /* the data folder's summary, or NULL */
    struct statement *statements;         /* growable */
    struct definition *lists[LIST_COUNT]; /* each growable; a skill's place is its id */
    size_t defined_counts[LIST_COUNT];    /* by the scenario itself */
    struct key *skill_keys;               /* ended as any table of keys is */
    struct script_file *script_files;     /* growable */
    bool uses_world;
    bool names_by_type; /* a map or a script may place entities, which go by their type's name */
    bool expects_script_errors;
};

/* NULL when it is not defined. The result lasts until the list's next definition. */
struct definition *scenario_find(const struct scenario *scenario, enum name_list list,
                                 const char *name);

/* Takes over the row, and replaces any definition of that name. NULL when the list is full. */
struct definition *scenario_define(struct scenario *scenario, enum name_list list, const char *name,
                                   uint32_t line, json_t *row);

/* A new row of scenes.csv like the stage's: open, 1000 m square, and with PvP. */
json_t *open_scene_row(void);

/* The content outlives the scenario. */
struct scenario *scenario_create(const char *file_name, const json_t *content);
void scenario_destroy(struct scenario *scenario);

/* Puts the content's scenes and its type of player in place of the stage. */
void scenario_use_world(struct scenario *scenario);

/* Of a file that the scenario names. The caller frees it. */
char *scenario_path_beside(const struct scenario *scenario, const char *path);

void statement_free(struct statement *statement);

/* Adds the entities that it names to a JSON object that serves as a set. */
void statement_add_names(const struct statement *statement, json_t *names);

/* NULL when the statement doesn't give that key. */
const struct value *statement_value(const struct statement *statement, const char *key);

/* Of the two values from `index` on. */
struct vec2 statement_point(const struct statement *statement, size_t index);
