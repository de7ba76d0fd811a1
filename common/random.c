#include <common/random.h>

struct rng rng_seeded(uint64_t seed, uint64_t stream)
{
    struct rng mixer = {seed};
    mixer.state = rng_next(&mixer) ^ stream;
    return (struct rng){rng_next(&mixer)};
}

uint64_t rng_next(struct rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint32_t rng_below(struct rng *rng, uint32_t bound)
{
    return (uint32_t)(((rng_next(rng) >> 32) * bound) >> 32);
}

float rng_between(struct rng *rng, float low, float high)
{
    float fraction = (float)(rng_next(rng) >> 40) * 0x1p-24F;
    return low + (high - low) * fraction;
}

/* Rejection needs no trigonometry, whose last bit differs between C libraries. */
struct vec2 rng_in_disc(struct rng *rng, struct vec2 centre, float radius)
{
    struct vec2 offset;
    do {
        offset.x = rng_between(rng, -1, 1);
        offset.y = rng_between(rng, -1, 1);
    } while (vec2_dot(offset, offset) > 1);
    return vec2_add(centre, vec2_scale(offset, radius));
}
