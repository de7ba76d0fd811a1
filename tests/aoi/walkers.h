/* A world too large for the oracle: entities that walk in circles, and so repeat themselves. Its
 * events are summed up in a digest, to compare one run with another. */
#pragma once

#include "meter.h"

#define WALKERS_PERIOD 16 /* ticks */

struct walkers_plan {
    const char *index;
    uint32_t thread_count;
    bool shrinks_to_fit;
    bool portable, has_unlike_views, is_crowded;
    size_t count;
    uint32_t expected_count;
    size_t one_moves_in, one_watches_in;
    size_t one_strides_in; /* walks a wider circle, in long steps; 0 for none */
    size_t request_to_refuse;
};

struct walkers {
    struct walkers_plan plan;
    struct aoi_world *world;
    struct meter meter;
    aoi_handle *handles;
    size_t tick, event_count;
    uint64_t digest; /* of every event so far, in order */
};

void walkers_begin(struct walkers *walkers, struct walkers_plan plan);

/* In each tick, besides the walking, one entity is replaced and one jumps. */
void walkers_play(struct walkers *walkers, size_t tick_count);

/* Asserts that nothing leaked. */
void walkers_end(struct walkers *walkers);

/* All three, giving the digest. */
uint64_t walkers_digest(struct walkers_plan plan, size_t tick_count);
