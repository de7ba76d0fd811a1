/* A Tiled map, reduced to what the game needs: its ground, and the things placed on it. */
#pragma once

#include <common/problems.h>
#include <common/text_file.h>
#include <content/content.h>

enum {
    MAX_MAP_CELLS = 1 << 27,
    MAX_MAP_MARKERS = 100000,
    MAX_CAMP_MONSTERS = 100000
};

enum marker_kind {
    MARKER_SPAWN,
    MARKER_MONSTER,
    MARKER_NPC,
    MARKER_PORTAL,
    MARKER_LANDMARK, /* a named point with no class, for portals to arrive at */
    MARKER_KIND_COUNT
};

/* The class that each kind has in Tiled. */
extern const char *const marker_classes[MARKER_KIND_COUNT];

struct marker {
    enum marker_kind kind;
    struct place place;
    char *name;
    char *subject; /* which monster or NPC, or to which scene */
    char *arrival; /* of a portal; may be empty */
    uint32_t count;
    struct area area;
    struct vec2 *route; /* a growable array; NULL unless it was drawn as a line or polygon */
};

struct map {
    char *file_name;
    struct ground ground;
    struct marker *markers; /* a growable array */
};

struct map_source {
    /* Reads a tileset or template that the map names. */
    bool (*read_file)(struct text_file *file, const char *path, struct failure *failure);
    size_t max_cells; /* the limits on tiles and on work follow from it */
};

/* Each returns NULL when there is no ground to speak of, and reports every problem either way. */
struct map *map_load(const char *path, struct problems *problems);
struct map *map_parse(const struct text_file *file, struct map_source source,
                      struct problems *problems);
void map_free(struct map *map);
