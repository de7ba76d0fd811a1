#include "rooms.h"

#include <common/array.h>

#include <nav/walls.h>

enum {
    BLOCK_CELLS = 32 /* a row of a block is the bits of one word */
};

#define NO_ROOM UINT32_MAX
#define NO_ISLAND UINT32_MAX

static bool is_free_cell(const struct ground *ground, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && (uint32_t)x < ground->columns && (uint32_t)y < ground->rows &&
           !ground->blocked[(size_t)y * ground->columns + (size_t)x];
}

static uint32_t room_at(const struct rooms *rooms, int32_t x, int32_t y)
{
    if (!is_free_cell(rooms->ground, x, y))
        return NO_ROOM;
    uint32_t room =
        rooms->first_room_of_block[y / BLOCK_CELLS * rooms->block_columns + x / BLOCK_CELLS];
    for (;; room++) {
        struct cell_range cells = rooms->rooms[room].cells;
        if (x >= cells.left && x <= cells.right && y >= cells.top && y <= cells.bottom)
            return room;
    }
}

/* ---- Building ---- */

/* Takes the first run of free cells in row `top`, and as many rows below as also have it. */
static struct cell_range take_rectangle(uint32_t free_bits[BLOCK_CELLS], int32_t top)
{
    uint32_t row = free_bits[top];
    uint32_t run = row & ~(row + (row & -row));
    int32_t below = top;
    for (; below < BLOCK_CELLS && (free_bits[below] & run) == run; below++)
        free_bits[below] &= ~run;
    return (struct cell_range){__builtin_ctz(run), top, BLOCK_CELLS - 1 - __builtin_clz(run),
                               below - 1};
}

static void cut_block(struct rooms *rooms, int32_t left, int32_t top)
{
    uint32_t free_bits[BLOCK_CELLS] = {0};
    for (int32_t y = 0; y < BLOCK_CELLS; y++)
        for (int32_t x = 0; x < BLOCK_CELLS; x++)
            free_bits[y] |= (uint32_t)is_free_cell(rooms->ground, left + x, top + y) << x;

    for (int32_t y = 0; y < BLOCK_CELLS; y++) {
        while (free_bits[y]) {
            struct cell_range in = take_rectangle(free_bits, y);
            struct room room = {
                .cells = {left + in.left, top + in.top, left + in.right, top + in.bottom},
                .island = NO_ISLAND,
            };
            arrput(rooms->rooms, room);
        }
    }
}

static void add_doors_along(struct rooms *rooms, struct cell_range edge, int8_t step_x,
                            int8_t step_y)
{
    uint32_t previous = NO_ROOM;
    for (int32_t y = edge.top; y <= edge.bottom; y++) {
        for (int32_t x = edge.left; x <= edge.right; x++) {
            uint32_t beyond = room_at(rooms, x + step_x, y + step_y);
            if (beyond != NO_ROOM) {
                if (beyond != previous)
                    arrput(rooms->doors, ((struct door){{x, y, x, y}, step_x, step_y, beyond}));
                arrlast(rooms->doors).cells.right = x;
                arrlast(rooms->doors).cells.bottom = y;
            }
            previous = beyond;
        }
    }
}

static void add_doors(struct rooms *rooms, struct room *room)
{
    struct cell_range all = room->cells;
    room->first_door = (uint32_t)arrlenu(rooms->doors);
    add_doors_along(rooms, (struct cell_range){all.left, all.top, all.right, all.top}, 0, -1);
    add_doors_along(rooms, (struct cell_range){all.left, all.bottom, all.right, all.bottom}, 0, 1);
    add_doors_along(rooms, (struct cell_range){all.left, all.top, all.left, all.bottom}, -1, 0);
    add_doors_along(rooms, (struct cell_range){all.right, all.top, all.right, all.bottom}, 1, 0);
    room->door_count = (uint32_t)arrlenu(rooms->doors) - room->first_door;
}

static void flood_island(struct rooms *rooms, uint32_t first_room)
{
    uint32_t *pending = NULL;
    arrput(pending, first_room);
    while (arrlenu(pending) > 0) {
        struct room *room = &rooms->rooms[arrpop(pending)];
        if (room->island != NO_ISLAND)
            continue;
        room->island = first_room;
        for (uint32_t i = 0; i < room->door_count; i++)
            arrput(pending, rooms->doors[room->first_door + i].to_room);
    }
    arrfree(pending);
}

void rooms_build(struct rooms *rooms, const struct ground *ground)
{
    *rooms = (struct rooms){
        .ground = ground,
        .block_columns = (int32_t)((ground->columns + BLOCK_CELLS - 1) / BLOCK_CELLS),
        .block_rows = (int32_t)((ground->rows + BLOCK_CELLS - 1) / BLOCK_CELLS),
    };
    arrput(rooms->first_room_of_block, 0);
    for (int32_t y = 0; y < rooms->block_rows; y++) {
        for (int32_t x = 0; x < rooms->block_columns; x++) {
            cut_block(rooms, x * BLOCK_CELLS, y * BLOCK_CELLS);
            arrput(rooms->first_room_of_block, (uint32_t)arrlenu(rooms->rooms));
        }
    }
    for (size_t i = 0; i < arrlenu(rooms->rooms); i++)
        add_doors(rooms, &rooms->rooms[i]);
    for (uint32_t i = 0; i < arrlenu(rooms->rooms); i++)
        if (rooms->rooms[i].island == NO_ISLAND)
            flood_island(rooms, i);
}

void rooms_free(struct rooms *rooms)
{
    arrfree(rooms->rooms);
    arrfree(rooms->doors);
    arrfree(rooms->first_room_of_block);
}

/* ---- Finding ---- */

struct spot rooms_locate(const struct rooms *rooms, struct vec2 point)
{
    float cell_m = rooms->ground->cell_m;
    uint32_t room = room_at(rooms, (int32_t)(point.x / cell_m), (int32_t)(point.y / cell_m));
    return (struct spot){room, point};
}

static float clamp_to_centres(float at_m, int32_t first, int32_t last, float cell_m)
{
    float low_m = ((float)first + 0.5F) * cell_m, high_m = ((float)last + 0.5F) * cell_m;
    return at_m < low_m ? low_m : at_m > high_m ? high_m : at_m;
}

struct vec2 rooms_clamp(const struct rooms *rooms, struct cell_range cells, struct vec2 point)
{
    float cell_m = rooms->ground->cell_m;
    struct vec2 clamped = {clamp_to_centres(point.x, cells.left, cells.right, cell_m),
                           clamp_to_centres(point.y, cells.top, cells.bottom, cell_m)};
    return walls_clamp_to_map(rooms->ground, clamped); /* the last cells may overhang the map */
}

struct nearest {
    struct vec2 goal;
    uint32_t island;
    struct spot best;
    float best_m;
    uint32_t steps;
};

static void search_block(const struct rooms *rooms, int32_t x, int32_t y, struct nearest *nearest)
{
    if (x < 0 || y < 0 || x >= rooms->block_columns || y >= rooms->block_rows)
        return;
    const uint32_t *first = &rooms->first_room_of_block[y * rooms->block_columns + x];
    nearest->steps += first[1] - first[0];
    for (uint32_t room = first[0]; room < first[1]; room++) {
        if (rooms->rooms[room].island != nearest->island)
            continue;
        struct vec2 point = rooms_clamp(rooms, rooms->rooms[room].cells, nearest->goal);
        float distance_m = vec2_distance(point, nearest->goal);
        if (distance_m < nearest->best_m) {
            nearest->best = (struct spot){room, point};
            nearest->best_m = distance_m;
        }
    }
}

struct spot rooms_nearest_reachable(const struct rooms *rooms, struct spot start, struct vec2 goal,
                                    uint32_t *steps)
{
    uint32_t island = rooms->rooms[start.room].island;
    struct spot exact = rooms_locate(rooms, goal);
    if (exact.room != NO_ROOM && rooms->rooms[exact.room].island == island)
        return exact;

    /* Rings of blocks around the goal, until one is too far to hold anything nearer. */
    struct nearest nearest = {goal, island, start, vec2_distance(start.point, goal), 0};
    float block_m = rooms->ground->cell_m * BLOCK_CELLS;
    int32_t x = (int32_t)(goal.x / block_m), y = (int32_t)(goal.y / block_m);
    search_block(rooms, x, y, &nearest);
    for (int32_t ring = 1; (float)(ring - 1) * block_m < nearest.best_m; ring++) {
        nearest.steps += (uint32_t)ring; /* even an empty block costs something */
        for (int32_t along = -ring; along < ring; along++) {
            search_block(rooms, x + along, y - ring, &nearest);
            search_block(rooms, x + ring, y + along, &nearest);
            search_block(rooms, x - along, y + ring, &nearest);
            search_block(rooms, x - ring, y - along, &nearest);
        }
    }
    *steps += nearest.steps;
    return nearest.best;
}
