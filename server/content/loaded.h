/* Content with all that it owns. The stages of loading fill it in turn. */
#pragma once

#include "files.h"
#include "map.h"
#include "tables.h"

/* The growable arrays behind a scene's plan. */
struct scene_parts {
    struct map *map;
    struct area *spawns;
    struct camp *camps;
    struct npc_post *npcs;
    struct portal *portals;
    struct nav_map *nav; /* only while things are placed, and only if one needs it */
};

struct loader {
    struct content content; /* first, so that a pointer to it leads back here */
    struct problems problems;
    struct pool pool;
    struct files files;
    const char *lone_map_path; /* a map on its own may name things that the tables lack */
    bool has_first_rules;      /* reads as the first release did */
    bool has_first_walls;      /* the same, for which tiles block */
    struct tables tables;
    struct scene_plan *scenes; /* a growable array */
    struct scene_parts *parts; /* one for each scene */
    struct script *scripts;    /* a growable array */
};

static inline const struct loader *loader_of(const struct content *content)
{
    return (const struct loader *)content;
}
