#include <proto/motion.h>

#include <proto/heading.h>

uint16_t motion_facing(const struct motion *motion)
{
    return motion->gait == MOTION_ALONG_LEG ? heading_of(quanta_in_metres(motion->leg, 1))
                                            : motion->heading;
}

bool motion_equals(const struct motion *a, const struct motion *b)
{
    return a->start_tick == b->start_tick && int_point_equals(a->start, b->start) &&
           int_point_equals(a->leg, b->leg) && a->speed == b->speed && a->heading == b->heading &&
           a->gait == b->gait;
}
