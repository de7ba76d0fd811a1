#include "rooms.h"

#include <common/array.h>

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t cell_at(float at_m, float cell_m, uint32_t cell_count)
{
    return (int32_t)fminf(fmaxf(at_m / cell_m, 0), (float)(cell_count - 1));
}

struct cell_range rooms_cells_under(const struct ground *ground, struct area area)
{
    return (struct cell_range){cell_at(area.lower.x, ground->cell_m, ground->columns),
                               cell_at(area.lower.y, ground->cell_m, ground->rows),
                               cell_at(area.upper.x, ground->cell_m, ground->columns),
                               cell_at(area.upper.y, ground->cell_m, ground->rows)};
}

static uint32_t room_at(const struct graph *graph, int32_t x, int32_t y)
{
    const struct ground *ground = graph->ground;
    if (x < 0 || y < 0 || (uint32_t)x >= ground->columns || (uint32_t)y >= ground->rows ||
        (ground->blocked && ground->blocked[(size_t)y * ground->columns + (size_t)x]))
        return NO_NODE;
    uint32_t room =
        graph->first_room_of_block[y / BLOCK_CELLS * graph->block_columns + x / BLOCK_CELLS];
    for (;; room++) {
        struct cell_range cells = graph->nodes[room].cells;
        if (x >= cells.left && x <= cells.right && y >= cells.top && y <= cells.bottom)
            return room;
    }
}

/* On open ground, the last sliver of the map may lie beyond the last cell. */
struct location rooms_locate(const struct graph *graph, struct vec2 point)
{
    if (!ground_is_free(graph->ground, point))
        return (struct location){NO_NODE, point};
    struct cell_range cell = rooms_cells_under(graph->ground, (struct area){point, point});
    return (struct location){room_at(graph, cell.left, cell.top), point};
}

/* ---- Cutting blocks into rooms ---- */

/* Some cells of one block, as a bit each. */
struct block {
    int32_t left, top;
    uint32_t rows[BLOCK_CELLS];
};

/* Cells that belong to a portal, unless an earlier claim has them. */
struct claim {
    struct cell_range cells;
    uint32_t portal;
};

static uint32_t low_bits(int32_t count)
{
    return count <= 0 ? 0 : count >= BLOCK_CELLS ? UINT32_MAX : (1U << count) - 1;
}

static struct block free_cells_of(const struct ground *ground, int32_t left, int32_t top)
{
    static const uint8_t ALL_FREE[BLOCK_CELLS];
    struct block block = {.left = left, .top = top};
    int32_t width = least(BLOCK_CELLS, (int32_t)ground->columns - left);
    for (int32_t y = 0; y < least(BLOCK_CELLS, (int32_t)ground->rows - top); y++) {
        size_t first = (size_t)(top + y) * ground->columns + (size_t)left;
        block.rows[y] = low_bits(width);
        if (!ground->blocked || memcmp(ground->blocked + first, ALL_FREE, (size_t)width) == 0)
            continue;
        for (int32_t x = 0; x < width; x++)
            block.rows[y] &= ~((uint32_t)(ground->blocked[first + (size_t)x] != 0) << x);
    }
    return block;
}

/* Moves the block's cells that are in the range to a block of their own. */
static struct block take_cells(struct block *block, struct cell_range cells)
{
    struct block taken = {.left = block->left, .top = block->top};
    uint32_t mask = low_bits(cells.right + 1 - block->left) & ~low_bits(cells.left - block->left);
    for (int32_t y = 0; y < BLOCK_CELLS; y++) {
        if (block->top + y >= cells.top && block->top + y <= cells.bottom)
            taken.rows[y] = block->rows[y] & mask;
        block->rows[y] &= ~taken.rows[y];
    }
    return taken;
}

/* Takes the first run of cells in row `top`, and as many rows below as also have it. */
static struct cell_range take_rectangle(struct block *block, int32_t top)
{
    uint32_t row = block->rows[top];
    uint32_t run = row & ~(row + (row & -row));
    int32_t below = top;
    for (; below < BLOCK_CELLS && (block->rows[below] & run) == run; below++)
        block->rows[below] &= ~run;
    return (struct cell_range){block->left + __builtin_ctz(run), block->top + top,
                               block->left + BLOCK_CELLS - 1 - __builtin_clz(run),
                               block->top + below - 1};
}

static void add_rooms(struct graph *graph, struct block block, uint32_t portal)
{
    for (int32_t y = 0; y < BLOCK_CELLS; y++) {
        while (block.rows[y]) {
            struct node room = {.cells = take_rectangle(&block, y),
                                .portal = portal,
                                .parent = NO_NODE,
                                .first_child = NO_NODE,
                                .next_sibling = NO_NODE};
            arrput(graph->nodes, room);
        }
    }
}

/* A portal's own cells come before the clearance around another. */
static struct claim *claims_on_block_row(const struct ground *ground, struct portals portals,
                                         int32_t top)
{
    const float margins_m[] = {0, PORTAL_CLEARANCE_M};
    struct claim *claims = NULL;
    for (size_t pass = 0; pass < COUNT_OF(margins_m); pass++) {
        for (uint32_t i = 0; i < portals.count; i++) {
            struct area area = area_widened(portals.areas[i], margins_m[pass]);
            struct claim claim = {rooms_cells_under(ground, area), i};
            if (claim.cells.top < top + BLOCK_CELLS && claim.cells.bottom >= top)
                arrput(claims, claim);
        }
    }
    return claims;
}

static void cut_block_row(struct graph *graph, struct portals portals, int32_t top)
{
    struct claim *claims = claims_on_block_row(graph->ground, portals, top);
    for (int32_t left = 0; left < graph->block_columns * BLOCK_CELLS; left += BLOCK_CELLS) {
        struct block block = free_cells_of(graph->ground, left, top);
        for (size_t i = 0; i < arrlenu(claims); i++)
            if (claims[i].cells.left < left + BLOCK_CELLS && claims[i].cells.right >= left)
                add_rooms(graph, take_cells(&block, claims[i].cells), claims[i].portal);
        add_rooms(graph, block, NO_PORTAL);
        arrput(graph->first_room_of_block, (uint32_t)arrlenu(graph->nodes));
    }
    arrfree(claims);
}

/* ---- Doors ---- */

/* The edge is one row or one column. */
static void add_doors_along(struct graph *graph, struct cell_range edge, int8_t step_x,
                            int8_t step_y)
{
    for (int32_t x = edge.left, y = edge.top; x <= edge.right && y <= edge.bottom;) {
        struct door door = {{x, y, x, y}, step_x, step_y, room_at(graph, x + step_x, y + step_y)};
        if (door.to_node != NO_NODE) {
            struct cell_range beyond = graph->nodes[door.to_node].cells;
            door.cells.right = step_x ? x : least(edge.right, beyond.right);
            door.cells.bottom = step_y ? y : least(edge.bottom, beyond.bottom);
            arrput(graph->doors, door);
        }
        x = door.cells.right + (step_x == 0);
        y = door.cells.bottom + (step_y == 0);
    }
}

static void add_doors(struct graph *graph, struct node *room)
{
    struct cell_range all = room->cells;
    room->first_door = (uint32_t)arrlenu(graph->doors);
    add_doors_along(graph, (struct cell_range){all.left, all.top, all.right, all.top}, 0, -1);
    add_doors_along(graph, (struct cell_range){all.left, all.bottom, all.right, all.bottom}, 0, 1);
    add_doors_along(graph, (struct cell_range){all.left, all.top, all.left, all.bottom}, -1, 0);
    add_doors_along(graph, (struct cell_range){all.right, all.top, all.right, all.bottom}, 1, 0);
    room->door_count = (uint32_t)arrlenu(graph->doors) - room->first_door;
}

void rooms_build(struct graph *graph, const struct ground *ground, struct portals portals)
{
    *graph = (struct graph){
        .ground = ground,
        .block_columns = (int32_t)((ground->columns + BLOCK_CELLS - 1) / BLOCK_CELLS),
        .block_rows = (int32_t)((ground->rows + BLOCK_CELLS - 1) / BLOCK_CELLS),
    };
    arrput(graph->first_room_of_block, 0);
    for (int32_t y = 0; y < graph->block_rows; y++)
        cut_block_row(graph, portals, y * BLOCK_CELLS);
    graph->room_count = (uint32_t)arrlenu(graph->nodes);
    for (size_t i = 0; i < arrlenu(graph->nodes); i++)
        add_doors(graph, &graph->nodes[i]);
}
