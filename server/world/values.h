/* Checks on numbers that come from outside. */
#pragma once

#include <stdbool.h>

#include <common/geometry.h>
#include <proto/game.pb-c.h>

/* Far beyond any map, and small enough that its square is a finite float. */
static const float max_distance_m = 1e6F;

static inline bool is_distance(float metres)
{
    return metres >= 0 && metres <= max_distance_m;
}

/* False for a missing point, NaN or infinity. One absurdly far is drawn in toward the origin. */
static inline bool read_point(const Sl__Point *message, struct vec2 *point)
{
    if (!message || !isfinite(message->x) || !isfinite(message->y))
        return false;
    *point = (struct vec2){message->x, message->y};
    float farthest_m = fmaxf(fabsf(point->x), fabsf(point->y));
    if (farthest_m > max_distance_m)
        *point = vec2_scale(*point, max_distance_m / farthest_m);
    return true;
}
