/* The modes, as rows of one table, and the numbers that follow from a mode and the options. */
#pragma once

#include <proto/changes.h>
#include <proto/sync.pb-c.h>
#include <sync/sync.h>

enum {
    TRACK_COUNT = MAX_VIEW_LEVELS
};

struct policy {
    const char *name;
    Sl__Movement movement;
    uint32_t exact_levels; /* how many of the nearest levels are told of every change */
};

struct rules {
    const struct policy *policy;
    uint32_t tick_hz;
    uint32_t budget_bytes_s;
    float quantum_m;
    float tolerances_m[TRACK_COUNT];
    uint32_t turn_steps[TRACK_COUNT];
};

struct rules rules_from_options(const struct sync_options *options);

/* The form of movement for one kind of client. */
Sl__Movement rules_movement(const struct rules *rules, bool spectator);

/* 0 for none. */
uint32_t rules_budget_bytes_s(const struct rules *rules, bool spectator);

static inline bool movement_is_full(Sl__Movement movement)
{
    return movement == SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW ||
           movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE;
}

static inline struct motion_context rules_context(const struct rules *rules, uint32_t track,
                                                  uint32_t tick)
{
    return (struct motion_context){
        .tick = tick,
        .extrapolates = rules->policy->movement != SL__MOVEMENT__MOVEMENT_HELD,
        .turn_step = (int32_t)rules->turn_steps[track],
    };
}
