/* A map's free ground, cut into rectangles ("rooms") and joined by doors. Any line inside a room is
 * clear, so a path search visits rooms, of which there are far fewer than cells. */
#pragma once

#include <stddef.h>

#include <nav/ground.h>

/* Both corners are included. */
struct cell_range {
    int32_t left, top, right, bottom;
};

struct room {
    struct cell_range cells;
    uint32_t island; /* the same for all rooms that can reach one another */
    uint32_t first_door, door_count;
};

struct door {
    struct cell_range cells; /* a row or column at the room's edge */
    int8_t step_x, step_y;   /* from those cells into the other room */
    uint32_t to_room;
};

/* No room spans two blocks, so the room at a point is one of its block's few. */
struct rooms {
    const struct ground *ground;
    struct room *rooms;
    struct door *doors;
    int32_t block_columns, block_rows;
    uint32_t *first_room_of_block; /* with one more at the end */
};

struct spot {
    uint32_t room;
    struct vec2 point;
};

/* The ground has walls, and outlives the rooms. */
void rooms_build(struct rooms *rooms, const struct ground *ground);
void rooms_free(struct rooms *rooms);

/* The point must be free ground. */
struct spot rooms_locate(const struct rooms *rooms, struct vec2 point);

/* The spot nearest to a point on the map that can be reached from `start`. Adds the number of
 * rooms that it looked at to `steps`. */
struct spot rooms_nearest_reachable(const struct rooms *rooms, struct spot start, struct vec2 goal,
                                    uint32_t *steps);

/* The nearest point that is no farther out than the centres of the range's outer cells. */
struct vec2 rooms_clamp(const struct rooms *rooms, struct cell_range cells, struct vec2 point);
