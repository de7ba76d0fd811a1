/* What the server needs of a baseline, beyond the model that it shares with clients. */
#pragma once

#include <common/geometry.h>
#include <proto/model/baseline.h>

uint16_t motion_facing(const struct motion *motion);
bool motion_equals(const struct motion *a, const struct motion *b);

static inline bool int_point_equals(struct int_point a, struct int_point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline struct vec2 quanta_in_metres(struct int_point point, float quantum_m)
{
    return (struct vec2){(float)point.x * quantum_m, (float)point.y * quantum_m};
}
