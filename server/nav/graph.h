/* A map's free ground as a graph in layers, for path searches.
 *
 *   layer 0   rooms: rectangles of free cells, none of which spans two blocks of 32 x 32 cells
 *   layer 1   regions: rooms that reach one another inside one square of 128 x 128 cells
 *   layer 2   regions of those, inside a square of 512 x 512 cells
 *   ...       and so on, until one square covers the map
 *   above     islands: all the ground that one can walk between
 *
 * Doors join the nodes of one layer, so the same search runs on any of them. The ground of a portal
 * has nodes of its own in every layer, which lets a search price it. */
#pragma once

#include <nav/ground.h>

enum {
    BLOCK_CELLS = 32, /* a row of a block is the bits of one word */
    LAYER_GROWTH_BITS = 2
};

#define NO_NODE UINT32_MAX
#define NO_PORTAL UINT32_MAX

/* Both corners are included. */
struct cell_range {
    int32_t left, top, right, bottom;
};

struct node {
    struct cell_range cells; /* of a region, the box around its rooms */
    uint32_t portal;         /* on whose ground it lies, or NO_PORTAL */
    uint32_t first_door, door_count;
    uint32_t parent, first_child, next_sibling; /* or NO_NODE */
};

struct door {
    struct cell_range cells; /* a row or column at the node's edge */
    int8_t step_x, step_y;   /* from those cells into the other node */
    uint32_t to_node;
};

struct graph {
    const struct ground *ground;
    struct node *nodes; /* the rooms, then each layer of regions, then the islands */
    struct door *doors;
    uint32_t room_count, top_layer;
    int32_t block_columns, block_rows;
    uint32_t *first_room_of_block; /* with one more at the end */
};

/* A point, and the room that it is in. */
struct location {
    uint32_t room;
    struct vec2 point;
};

/* The side of the squares that bound a layer's nodes. */
static inline int32_t layer_side_cells(uint32_t layer)
{
    return BLOCK_CELLS << (LAYER_GROWTH_BITS * layer);
}

static inline uint32_t graph_region_of(const struct graph *graph, uint32_t room, uint32_t layer)
{
    for (; layer > 0; layer--)
        room = graph->nodes[room].parent;
    return room;
}

static inline uint32_t graph_island_of(const struct graph *graph, uint32_t room)
{
    return graph_region_of(graph, room, graph->top_layer + 1);
}

/* The nearest point that is no farther out than the centres of the range's outer cells. */
struct vec2 graph_clamp(const struct graph *graph, struct cell_range cells, struct vec2 point);

void graph_free(struct graph *graph);
