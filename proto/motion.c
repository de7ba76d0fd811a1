#include <proto/motion.h>

#include <common/memory.h>
#include <proto/changes.h>
#include <proto/heading.h>

enum {
    LENGTH_SCALE = 16, /* a leg is measured to this fraction of a quantum */
};

static const int64_t MAX_TRAVEL = INT64_C(1) << 36;

/* Like leg_length(), in 256ths of a quantum. */
static int64_t travel_by(const struct motion *motion, uint32_t tick)
{
    if (tick <= motion->start_tick)
        return 0;
    int64_t travel = (int64_t)motion->speed * (tick - motion->start_tick);
    return travel < MAX_TRAVEL ? travel : MAX_TRAVEL;
}

static int64_t leg_length(struct spot leg)
{
    int64_t squared = (int64_t)leg.x * leg.x + (int64_t)leg.y * leg.y;
    /* Below 2^52, the floor of a double's square root is exact. */
    int64_t length = (int64_t)sqrt((double)(squared * LENGTH_SCALE * LENGTH_SCALE));
    return length * (MOTION_SPEED_SCALE / LENGTH_SCALE);
}

static struct spot along_leg(struct spot leg, int64_t travel)
{
    int64_t length = leg_length(leg);
    if (travel >= length)
        return leg;
    return (struct spot){divide_rounded(leg.x * travel, length),
                         divide_rounded(leg.y * travel, length)};
}

static struct spot along_heading(uint16_t heading, int64_t travel)
{
    struct int_point moved = travel_along(heading, travel);
    return (struct spot){moved.x, moved.y};
}

struct spot motion_position(const struct motion *motion, uint32_t tick)
{
    int64_t travel = travel_by(motion, tick);
    if (motion->gait == GAIT_STANDING || travel == 0)
        return motion->start;
    struct spot moved = motion->gait == GAIT_HEADING ? along_heading(motion->heading, travel)
                                                     : along_leg(motion->leg, travel);
    return (struct spot){motion->start.x + moved.x, motion->start.y + moved.y};
}

bool motion_is_at_rest(const struct motion *motion, uint32_t tick)
{
    if (motion->gait == GAIT_DESTINATION)
        return travel_by(motion, tick) >= leg_length(motion->leg);
    return motion->gait == GAIT_STANDING;
}

uint16_t motion_facing(const struct motion *motion)
{
    return motion->gait == GAIT_DESTINATION ? heading_of(spot_in_metres(motion->leg, 1))
                                            : motion->heading;
}

bool motion_equals(const struct motion *a, const struct motion *b)
{
    return a->start_tick == b->start_tick && spot_equals(a->start, b->start) &&
           spot_equals(a->leg, b->leg) && a->speed == b->speed && a->heading == b->heading &&
           a->gait == b->gait;
}

uint16_t motion_fingerprint(const struct motion *motion)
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
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        digest = digest_add(digest, fields[i]);
    return (uint16_t)digest;
}
