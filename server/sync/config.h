/* The modes, as rows of one table, and the numbers that follow from a mode and the options. */
#pragma once

#include <proto/changes.h>
#include <proto/sync.pb-c.h>
#include <sync/options.h>

/* An entity has a track, which is a series of baselines, for each of levels 1 to 3. */
enum {
    TRACK_COUNT = MAX_VIEW_LEVELS
};

struct sync_mode {
    const char *name;
    Sl__Movement movement;
    uint32_t exact_levels; /* how many of the nearest levels are told of every change */
    uint32_t batch_ticks;  /* how long records of levels 2 and 3 may wait for a frame */
};

struct sync_config {
    const struct sync_mode *mode;
    uint32_t tick_hz;
    uint32_t budget_bytes_s;
    float quantum_m;
    float tolerances_m[TRACK_COUNT];
    uint32_t turn_steps[TRACK_COUNT];
};

struct sync_config config_from_options(const struct sync_options *options);

/* The form of movement for one kind of client. */
Sl__Movement config_movement(const struct sync_config *config, bool spectator);

/* Each is 0 for none. */
uint32_t config_batch_ticks(const struct sync_config *config, bool spectator);
uint32_t config_budget_bytes_s(const struct sync_config *config, bool spectator);

static inline bool movement_is_full(Sl__Movement movement)
{
    return movement == SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW ||
           movement == SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE;
}

static inline struct motion_context config_context(const struct sync_config *config, uint32_t track,
                                                   uint32_t tick)
{
    return (struct motion_context){
        .tick = tick,
        .extrapolates = config->mode->movement != SL__MOVEMENT__MOVEMENT_HELD,
        .turn_step = (int32_t)config->turn_steps[track],
    };
}
