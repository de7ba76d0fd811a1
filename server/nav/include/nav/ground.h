/* Where in a scene an entity may stand. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <common/geometry.h>
#include <common/random.h>

/* Both sides of a scene are at most this long, so a float still tells millimetres apart. */
enum {
    MAX_SCENE_SIDE_M = 16000
};

/* A rectangle along the axes. A point has no size. */
struct area {
    struct vec2 lower, upper;
};

struct ground {
    float width_m, height_m;
    float cell_m;
    uint32_t columns, rows;
    const uint8_t *blocked; /* a byte for each cell, row by row; NULL when nothing is */
};

/* False in a wall, off the map and for NaN. The far edges are off the map. */
static inline bool ground_is_free(const struct ground *ground, struct vec2 point)
{
    if (!(point.x >= 0 && point.x < ground->width_m && point.y >= 0 && point.y < ground->height_m))
        return false;
    if (!ground->blocked)
        return true;
    uint32_t column = (uint32_t)(point.x / ground->cell_m);
    uint32_t row = (uint32_t)(point.y / ground->cell_m);
    return column < ground->columns && row < ground->rows &&
           !ground->blocked[(size_t)row * ground->columns + column];
}

/* The point itself when it is free, or else free ground nearest to it. A scene always has some. */
struct vec2 ground_nearest_free(const struct ground *ground, struct vec2 point);

/* A random free point between two corners, or the nearest to them when there is none. */
struct vec2 ground_pick_free(const struct ground *ground, struct vec2 lower, struct vec2 upper,
                             struct rng *rng);

/* Nothing blocked. It has every cell whose centre is on the map. */
struct ground ground_open(double width_m, double height_m, double cell_m);

double ground_blocked_fraction(const struct ground *ground);

/* The area's centre when that is free, or else the nearest free cell that the area touches. */
bool ground_find_free_in(const struct ground *ground, struct area area, struct vec2 *point);

static inline struct vec2 area_centre(struct area area)
{
    return vec2_scale(vec2_add(area.lower, area.upper), 0.5F);
}

static inline struct area area_between(struct vec2 a, struct vec2 b)
{
    return (struct area){{fminf(a.x, b.x), fminf(a.y, b.y)}, {fmaxf(a.x, b.x), fmaxf(a.y, b.y)}};
}

static inline bool areas_touch(struct area a, struct area b)
{
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y;
}
