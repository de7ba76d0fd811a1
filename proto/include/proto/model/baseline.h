/* The movement model: a baseline, and where it puts an entity at any tick. It is all integers below
 * 2^53, so that a client in any language gets the same bits. Lengths are in quanta. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include <proto/model/direction.h>

enum {
    MOTION_SPEED_SCALE = TRAVEL_SCALE, /* a speed of this much is one quantum a tick */
    MOTION_MAX_SPEED = (1 << 22) - 1,
    MOTION_MAX_COORDINATE = 1 << 29,
    MOTION_MAX_LEG = 1 << 20,
    MOTION_HEADING_STEP = 16, /* every heading is a multiple of this */
    MOTION_LENGTH_SCALE = 16, /* a leg is measured to this fraction of a quantum */
};

enum motion_gait {
    MOTION_STANDS,
    MOTION_ALONG_HEADING, /* along `heading`, without end */
    MOTION_ALONG_LEG,     /* along `leg`, and stops at its end */
};

struct motion {
    uint32_t start_tick;
    struct int_point start;
    struct int_point leg; /* from the start to the destination; zero in other gaits */
    uint32_t speed;       /* kept while standing, so that the next walk need not repeat it */
    uint16_t heading;     /* zero with a destination */
    uint8_t gait;
};

/* Like motion_leg_length(), in 256ths of a quantum. */
static inline int64_t motion_travel(const struct motion *motion, uint32_t tick)
{
    if (tick <= motion->start_tick)
        return 0;
    const int64_t max_travel = INT64_C(1) << 36;
    int64_t travel = (int64_t)motion->speed * (tick - motion->start_tick);
    return travel < max_travel ? travel : max_travel;
}

static inline int64_t motion_leg_length(struct int_point leg)
{
    int64_t squared = (int64_t)leg.x * leg.x + (int64_t)leg.y * leg.y;
    /* Below 2^52, the floor of a double's square root is exact. */
    int64_t length = (int64_t)sqrt((double)(squared * MOTION_LENGTH_SCALE * MOTION_LENGTH_SCALE));
    return length * (MOTION_SPEED_SCALE / MOTION_LENGTH_SCALE);
}

static inline struct int_point motion_along_leg(struct int_point leg, int64_t travel)
{
    int64_t length = motion_leg_length(leg);
    if (travel >= length)
        return leg;
    return (struct int_point){divide_rounded(leg.x * travel, length),
                              divide_rounded(leg.y * travel, length)};
}

/* Before its start tick, a baseline is at its start. */
static inline struct int_point motion_position(const struct motion *motion, uint32_t tick)
{
    int64_t travel = motion_travel(motion, tick);
    if (motion->gait == MOTION_STANDS || travel == 0)
        return motion->start;
    struct int_point moved = motion->gait == MOTION_ALONG_HEADING
                                 ? travel_along(motion->heading, travel)
                                 : motion_along_leg(motion->leg, travel);
    return (struct int_point){motion->start.x + moved.x, motion->start.y + moved.y};
}

static inline bool motion_is_at_rest(const struct motion *motion, uint32_t tick)
{
    if (motion->gait == MOTION_ALONG_LEG)
        return motion_travel(motion, tick) >= motion_leg_length(motion->leg);
    return motion->gait == MOTION_STANDS;
}

static inline uint32_t digest_add(uint32_t digest, uint32_t value)
{
    return digest * 31 + value;
}

static inline uint32_t digest_add_entity(uint32_t digest, uint32_t id, uint32_t level,
                                         uint16_t fingerprint)
{
    return digest_add(digest_add(digest_add(digest, id), level), fingerprint);
}

/* What a baseline adds to a frame's digest. */
static inline uint16_t motion_fingerprint(const struct motion *motion)
{
    const uint32_t fields[] = {
        motion->start_tick,
        (uint32_t)motion->start.x,
        (uint32_t)motion->start.y,
        motion->gait,
        motion->speed,
        motion->heading,
        (uint32_t)motion->leg.x,
        (uint32_t)motion->leg.y,
    };
    uint32_t digest = 0;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        digest = digest_add(digest, fields[i]);
    return (uint16_t)digest;
}
