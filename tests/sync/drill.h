/* Many players on one open scene, all doing the same thing. */
#pragma once

#include <common/random.h>
#include <world/world.h>

#include "viewers.h"

enum drill_behaviour {
    DRILL_IDLE,
    DRILL_WAYPOINT,
    DRILL_STEER,
    DRILL_FIGHT, /* steers, and strikes all around once a second */
    DRILL_MIXED, /* all go from waypoint to waypoint, and one in five strikes too */
    DRILL_BRAWL, /* all go from waypoint to waypoint, and strike */
};

struct drill_plan {
    struct sync_options sync;
    enum drill_behaviour behaviour;
    uint32_t player_count, monster_count;
    uint32_t side_m;
    uint32_t corner_m;    /* players start this near the far corner; 0 for anywhere */
    uint32_t scene_count; /* all alike, and all start in the first; 0 means 1 */
    bool has_no_viewers;  /* for a caller with a sync of its own */
    bool has_property;    /* one that a strike spends, and that comes back */
};

enum {
    DRILL_MAX_SCENES = 20
};

struct drill {
    struct drill_plan plan;
    struct scene_plan scenes[DRILL_MAX_SCENES];
    char scene_names[DRILL_MAX_SCENES][16];
    struct camp camp;
    struct skill skill;
    struct content content;
    struct world *world;
    struct viewers *viewers;
    struct rng rng;
    uint8_t *commands;
};

struct drill *drill_create(struct drill_plan plan);
void drill_destroy(struct drill *drill);

/* For the next tick. */
void drill_queue_intent(struct drill *drill, const struct entity_state *player, Sl__Intent *intent);
void drill_set_all(struct drill *drill, Sl__Settings *settings);
void drill_move_all(struct drill *drill, uint32_t scene_index);

/* Runs a tick of the world alone. */
void drill_step_world(struct drill *drill);

/* Runs the world, and serves the viewers. */
void drill_run(struct drill *drill, int tick_count);
