/* One move of a predicting player: a step that slides along walls, in units of 1/1024 m.
 *
 * The step is cut into pieces of at most 1/4 m, so that it follows its line. Each piece goes along
 * x as far as the walls allow, then along y. Every cell on the way is looked at, so no speed passes
 * through a wall, and nothing slips between two cells that touch at a corner. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include <proto/model/direction.h>

enum {
    STEP_UNITS_PER_M = 1024, /* exact in a float up to 16,384 m */
    STEP_PIECE_UNITS = 256,
    STEP_MAX_STRIDE = 1 << 20,
    STEP_FULL_THROTTLE = TRAVEL_SCALE,
    WALLS_MAX_SIDE_CELLS = 512,
};

/* A scene's size and its walls, or on a client the part of them that it was sent. */
struct wall_grid {
    float width_m, height_m;
    float cell_m;
    uint32_t columns, rows;
    const uint8_t *blocked; /* a byte for each cell, row by row; NULL when nothing is */
    uint32_t left, top;     /* of a part: its first cell */
    bool is_part;           /* cells outside a part count as free, and outside a whole as blocked */
};

/* The same float division as the server's ground makes, so both find the same cell. */
static inline uint32_t wall_cell_at(const struct wall_grid *grid, int32_t units)
{
    return (uint32_t)(float)((float)units / STEP_UNITS_PER_M / grid->cell_m);
}

static inline bool wall_cell_is_blocked(const struct wall_grid *grid, uint32_t column, uint32_t row)
{
    column -= grid->left;
    row -= grid->top;
    if (column >= grid->columns || row >= grid->rows)
        return !grid->is_part;
    return grid->blocked[(size_t)row * grid->columns + column];
}

/* The far edge itself is off the map. */
static inline int32_t step_last_unit(float side_m)
{
    return (int32_t)ceilf(side_m * STEP_UNITS_PER_M) - 1;
}

/* The point nearest to `wall_cell` between `from`, which is short of it, and `to`, which is not. */
static inline int32_t step_up_to_cell(const struct wall_grid *grid, int32_t from, int32_t to,
                                      uint32_t wall_cell)
{
    bool rising = to > from;
    while (from - to > 1 || to - from > 1) {
        int32_t middle = (from + to) / 2;
        uint32_t cell = wall_cell_at(grid, middle);
        if (rising ? cell < wall_cell : cell > wall_cell)
            from = middle;
        else
            to = middle;
    }
    return from;
}

/* Moves one coordinate by `shift`, while the other stays at `across`. */
static inline int32_t step_slide(const struct wall_grid *grid, bool along_x, int32_t from,
                                 int32_t across, int32_t shift)
{
    int32_t last = step_last_unit(along_x ? grid->width_m : grid->height_m);
    int32_t to = from + shift < 0 ? 0 : from + shift > last ? last : from + shift;
    if (!grid->blocked)
        return to;
    uint32_t lane = wall_cell_at(grid, across), last_cell = wall_cell_at(grid, to);
    for (uint32_t cell = wall_cell_at(grid, from); cell != last_cell;) {
        cell = to > from ? cell + 1 : cell - 1;
        if (wall_cell_is_blocked(grid, along_x ? cell : lane, along_x ? lane : cell))
            return step_up_to_cell(grid, from, to, cell);
    }
    return to;
}

/* `from` is on the map. `stride` is in units a tick, and `throttle` in 256ths of it. */
static inline struct int_point step_take(const struct wall_grid *grid, struct int_point from,
                                         uint16_t direction, uint32_t throttle, uint32_t stride)
{
    int64_t travel = (int64_t)stride * throttle, piece = (int64_t)STEP_PIECE_UNITS * TRAVEL_SCALE;
    int64_t pieces = (travel + piece - 1) / piece;
    struct int_point whole = travel_along(direction, travel), done = {0, 0}, at = from;
    for (int64_t i = 1; i <= pieces; i++) {
        struct int_point due = {divide_rounded(whole.x * i, pieces),
                                divide_rounded(whole.y * i, pieces)};
        at.x = step_slide(grid, true, at.x, at.y, due.x - done.x);
        at.y = step_slide(grid, false, at.y, at.x, due.y - done.y);
        done = due;
    }
    return at;
}
