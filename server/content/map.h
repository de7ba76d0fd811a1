/* A Tiled map, reduced to what the game needs: its ground, and the things placed on it. */
#pragma once

#include "files.h"
#include "map_source.h"
#include "marker.h"

enum {
    MAX_MAP_CELLS = 1 << 27,
    MAX_MAP_MARKERS = 100000,
    MAX_CAMP_MONSTERS = 100000
};

struct map {
    char *file_name;
    struct ground ground;
    struct marker *markers; /* a growable array */
};

/* Each returns NULL when there is no ground to speak of, and reports every problem either way. */
struct map *map_load(struct files *files, const char *path, bool has_first_walls,
                     struct problems *problems);
struct map *map_parse(const struct text_file *file, struct map_source source,
                      struct problems *problems);
void map_free(struct map *map);
