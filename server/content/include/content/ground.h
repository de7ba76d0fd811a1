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
