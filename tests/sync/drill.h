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
};

struct drill_plan {
    struct sync_options sync;
    enum drill_behaviour behaviour;
    uint32_t player_count, monster_count;
    uint32_t side_m;
    uint32_t corner_m; /* players start this near the far corner; 0 for anywhere */
};

struct drill {
    struct drill_plan plan;
    struct scene_plan scene;
    struct camp camp;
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
void drill_set_speeds(struct drill *drill, float speed_m_s);

void drill_run(struct drill *drill, int tick_count);
