/* The tables of a data folder. Each has a file that describes its columns, such as skills.c. */
#pragma once

#include "fields.h"

/* In the order in which they are read, so a row may name those of the tables above it. */
struct tables {
    struct catalogue properties, statuses, skills, players, monsters, npcs, scenes;
};

extern const struct layout property_layout, status_layout, skill_layout, player_layout,
    monster_layout, npc_layout, scene_layout;

/* A row of scenes.csv, before its map is read. */
struct scene_row {
    struct scene_plan plan;
    const char *map_path; /* empty for open ground */
    float width_m, height_m;
    struct place map_place;
};

#define DEFAULT_INDEX "grid"
#define DEFAULT_MARGIN_M 5
#define DEFAULT_IDLE_MS 60000
#define DEFAULT_VIEW ((struct view_radii){{30, 60, 80}, 3, DEFAULT_MARGIN_M})
