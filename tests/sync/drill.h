/* Many players on one open scene, all doing the same thing. */
#pragma once

#include <common/random.h>
#include <world/world.h>

#include "audience.h"

enum drill_behaviour {
    DRILL_IDLE,
    DRILL_WAYPOINT,
    DRILL_STEER,
    DRILL_FIGHT, /* steers, and strikes all around once a second */
};

struct drill_plan {
    const char *mode;
    uint32_t budget_bytes_s;
    enum drill_behaviour behaviour;
    uint32_t player_count, monster_count;
    uint32_t side_m;
};

struct drill {
    struct drill_plan plan;
    struct scene_plan scene;
    struct camp camp;
    struct content content;
    struct world *world;
    struct audience *audience;
    struct rng rng;
    uint8_t *commands;
};

struct drill *drill_create(struct drill_plan plan);
void drill_destroy(struct drill *drill);

/* Only the world's part of a tick. */
void drill_step_world(struct drill *drill);

void drill_run(struct drill *drill, int tick_count);
