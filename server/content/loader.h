/* Content with all that it owns, and the stages that fill it. */
#pragma once

#include <content/content.h>

#include "catalogue.h"
#include "map.h"

/* A row of scenes.csv, before its map is read. */
struct scene_row {
    struct scene_plan plan;
    const char *map_path; /* empty for open ground */
    float width_m, height_m;
    struct place map_place;
};

/* The growable arrays behind a scene's plan. */
struct scene_parts {
    struct map *map;
    struct area *spawns;
    struct camp *camps;
    struct npc_post *npcs;
    struct portal *portals;
};

struct loader {
    struct content content; /* first, so that a pointer to it leads back here */
    struct problems problems;
    bool foreign_map; /* which may name things that the tables lack */
    struct catalogue skills, monsters, npcs, scene_rows;
    struct scene_plan *scenes; /* a growable array */
    struct scene_parts *parts; /* one for each scene */
    void **allocations;        /* a growable array of what is freed with the content */
};

extern const struct layout skill_layout, monster_layout, npc_layout, scene_layout;

static inline const struct loader *loader_of(const struct content *content)
{
    return (const struct loader *)content;
}

struct loader *loader_start(FILE *report);

/* The loader becomes the content, or is freed if there was a problem. */
struct content *loader_finish(struct loader *loader);

/* Takes over `map`, which is NULL if it could not be read, as the only scene. */
void loader_add_lone_map(struct loader *loader, const char *path, struct map *map);

/* Takes over `memory`, and returns it. */
void *loader_keep(struct loader *loader, void *memory);

/* What a scene has when its row leaves everything out. */
struct scene_plan default_scene_plan(const char *name);

/* Fills every scene's spawns, camps, NPCs and portals from the markers of its map. */
void place_markers(struct loader *loader);

uint64_t content_fingerprint(const struct loader *loader);
