/* Seeded random numbers (SplitMix64), the same on every machine. Not for keys. */
#pragma once

#include <stdint.h>

#include <common/geometry.h>

struct rng {
    uint64_t state;
};

/* Streams of one seed are unrelated, so each bot or scene can have its own. */
struct rng rng_seeded(uint64_t seed, uint64_t stream);

uint64_t rng_next(struct rng *rng);
uint32_t rng_below(struct rng *rng, uint32_t bound);
float rng_between(struct rng *rng, float low, float high);
struct vec2 rng_in_disc(struct rng *rng, struct vec2 centre, float radius);
