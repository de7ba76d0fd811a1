/* Points and directions on the ground, in metres. */
#pragma once

#include <math.h>

struct vec2 {
    float x, y;
};

static inline struct vec2 vec2_add(struct vec2 a, struct vec2 b)
{
    return (struct vec2){a.x + b.x, a.y + b.y};
}

static inline struct vec2 vec2_subtract(struct vec2 a, struct vec2 b)
{
    return (struct vec2){a.x - b.x, a.y - b.y};
}

static inline struct vec2 vec2_scale(struct vec2 v, float factor)
{
    return (struct vec2){v.x * factor, v.y * factor};
}

static inline float vec2_dot(struct vec2 a, struct vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_length(struct vec2 v)
{
    return sqrtf(vec2_dot(v, v));
}

static inline float vec2_distance(struct vec2 a, struct vec2 b)
{
    return vec2_length(vec2_subtract(a, b));
}
