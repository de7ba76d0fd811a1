#include "config.h"

#include <assert.h>
#include <string.h>

#include <common/memory.h>

static const struct sync_mode modes[] = {
    {.name = "broadcast", .movement = SL__MOVEMENT__MOVEMENT_FULL_IN_SCENE},
    {.name = "aoi", .movement = SL__MOVEMENT__MOVEMENT_FULL_IN_VIEW},
    {.name = "delta", .movement = SL__MOVEMENT__MOVEMENT_HELD, .exact_levels = 3},
    {.name = "levels", .movement = SL__MOVEMENT__MOVEMENT_HELD, .exact_levels = 1},
    {.name = "predict", .movement = SL__MOVEMENT__MOVEMENT_EXTRAPOLATED},
    {.name = "batched", .movement = SL__MOVEMENT__MOVEMENT_EXTRAPOLATED, .batch_ticks = 2},
};

enum {
    SPECTATOR_BUDGET_BYTES_S = 256000,
    QUANTA_IN_TOLERANCE = 3,
};

static const float LARGEST_QUANTUM_M = 1, SMALLEST_QUANTUM_M = 1.0f / 1024;

/* Of the tolerance. A coarser step makes a turn shorter, and the next one come sooner. */
static const float TURN_STEP_SHARE = 0.9f;
static const float LARGEST_TURN_STEP = 1 << 16;

const char *sync_mode_name(size_t position)
{
    return position < COUNT_OF(modes) ? modes[position].name : NULL;
}

static const struct sync_mode *find_mode(const char *name)
{
    const struct sync_mode *found = NULL;
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (strcmp(modes[i].name, name) == 0)
            found = &modes[i];
    assert(found);
    return found;
}

/* A power of two, so that a position in quanta is exact in metres. */
static float choose_quantum_m(const float tolerances_m[TRACK_COUNT])
{
    float quantum_m = LARGEST_QUANTUM_M;
    for (size_t track = 0; track < TRACK_COUNT; track++)
        while (quantum_m * QUANTA_IN_TOLERANCE > tolerances_m[track] &&
               quantum_m > SMALLEST_QUANTUM_M)
            quantum_m /= 2;
    return quantum_m;
}

struct sync_config config_from_options(const struct sync_options *options)
{
    assert(options->tick_hz > 0);
    struct sync_config config = {
        .mode = find_mode(options->mode),
        .tick_hz = options->tick_hz,
        .budget_bytes_s = options->budget_bytes_s,
        .quantum_m = choose_quantum_m(options->tolerances_m),
    };
    for (uint32_t track = 0; track < TRACK_COUNT; track++) {
        assert(track == 0 || options->tolerances_m[track] >= options->tolerances_m[track - 1]);
        float step = options->tolerances_m[track] * TURN_STEP_SHARE / config.quantum_m;
        bool exact = track < config.mode->exact_levels || step < 1;
        config.turn_steps[track] = exact ? 1 : (uint32_t)fminf(step, LARGEST_TURN_STEP);
        config.tolerances_m[track] = fmaxf(options->tolerances_m[track], config.quantum_m);
    }
    return config;
}

/* A whole scene in full states would not fit any budget. */
Sl__Movement config_movement(const struct sync_config *config, bool spectator)
{
    Sl__Movement movement = config->mode->movement;
    return spectator && movement_is_full(movement) ? SL__MOVEMENT__MOVEMENT_EXTRAPOLATED : movement;
}

uint32_t config_batch_ticks(const struct sync_config *config, bool spectator)
{
    return spectator ? 0 : config->mode->batch_ticks;
}

uint32_t config_budget_bytes_s(const struct sync_config *config, bool spectator)
{
    if (spectator)
        return SPECTATOR_BUDGET_BYTES_S;
    return movement_is_full(config->mode->movement) ? 0 : config->budget_bytes_s;
}
