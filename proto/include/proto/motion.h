/* The movement model: a baseline, and where it puts an entity at any tick. It is all integers below
 * 2^53, so that a client in any language gets the same bits. Lengths are in quanta. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/geometry.h>

enum {
    MOTION_SPEED_SCALE = 256, /* a speed of this much is one quantum a tick */
    MOTION_MAX_SPEED = (1 << 22) - 1,
    MOTION_MAX_COORDINATE = 1 << 29,
    MOTION_MAX_LEG = 1 << 20,
    MOTION_HEADING_STEP = 16, /* every heading is a multiple of this */
};

struct spot {
    int32_t x, y;
};

enum gait {
    GAIT_STANDING,
    GAIT_HEADING,     /* along `heading`, without end */
    GAIT_DESTINATION, /* along `leg`, and stops at its end */
};

struct motion {
    uint32_t start_tick;
    struct spot start;
    struct spot leg;  /* from the start to the destination; zero in other gaits */
    uint32_t speed;   /* kept while standing, so that the next walk need not repeat it */
    uint16_t heading; /* zero with a destination */
    uint8_t gait;
};

/* Before its start tick, a baseline is at its start. */
struct spot motion_position(const struct motion *motion, uint32_t tick);

bool motion_is_at_rest(const struct motion *motion, uint32_t tick);
uint16_t motion_facing(const struct motion *motion);
bool motion_equals(const struct motion *a, const struct motion *b);

/* What a baseline adds to a frame's digest. */
uint16_t motion_fingerprint(const struct motion *motion);

static inline bool spot_equals(struct spot a, struct spot b)
{
    return a.x == b.x && a.y == b.y;
}

static inline struct vec2 spot_in_metres(struct spot spot, float quantum_m)
{
    return (struct vec2){(float)spot.x * quantum_m, (float)spot.y * quantum_m};
}
