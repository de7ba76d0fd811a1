#include "regions.h"

#include <common/array.h>

static struct cell_range box_around(struct cell_range a, struct cell_range b)
{
    return (struct cell_range){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                               a.right > b.right ? a.right : b.right,
                               a.bottom > b.bottom ? a.bottom : b.bottom};
}

/* Above the top layer, all that touch belong together. */
static bool belong_together(const struct graph *graph, uint32_t layer, const struct node *a,
                            const struct node *b)
{
    if (layer > graph->top_layer)
        return true;
    int32_t side = layer_side_cells(layer);
    return a->portal == b->portal && a->cells.left / side == b->cells.left / side &&
           a->cells.top / side == b->cells.top / side;
}

/* A flood from one node. The list of children is also its queue. */
static void add_region(struct graph *graph, uint32_t layer, uint32_t seed)
{
    struct node *nodes = graph->nodes;
    uint32_t id = (uint32_t)arrlenu(nodes), last_child = seed;
    struct node region = {.cells = nodes[seed].cells,
                          .portal = layer > graph->top_layer ? NO_PORTAL : nodes[seed].portal,
                          .parent = NO_NODE,
                          .first_child = seed,
                          .next_sibling = NO_NODE};
    nodes[seed].parent = id;
    for (uint32_t child = seed; child != NO_NODE; child = nodes[child].next_sibling) {
        region.cells = box_around(region.cells, nodes[child].cells);
        for (uint32_t i = 0; i < nodes[child].door_count; i++) {
            uint32_t beyond = graph->doors[nodes[child].first_door + i].to_node;
            if (nodes[beyond].parent != NO_NODE ||
                !belong_together(graph, layer, &nodes[child], &nodes[beyond]))
                continue;
            nodes[beyond].parent = id;
            nodes[last_child].next_sibling = beyond;
            last_child = beyond;
        }
    }
    arrput(graph->nodes, region);
}

/* Doors that lead the same way into the same region become one, which spans them all. */
static void merge_door(struct graph *graph, const struct node *region, struct door door)
{
    for (size_t i = region->first_door; i < arrlenu(graph->doors); i++) {
        struct door *known = &graph->doors[i];
        if (known->to_node == door.to_node && known->step_x == door.step_x &&
            known->step_y == door.step_y) {
            known->cells = box_around(known->cells, door.cells);
            return;
        }
    }
    arrput(graph->doors, door);
}

static void add_doors(struct graph *graph, uint32_t id)
{
    struct node *nodes = graph->nodes, *region = &nodes[id];
    region->first_door = (uint32_t)arrlenu(graph->doors);
    for (uint32_t at = region->first_child; at != NO_NODE; at = nodes[at].next_sibling) {
        for (uint32_t i = 0; i < nodes[at].door_count; i++) {
            struct door door = graph->doors[nodes[at].first_door + i];
            door.to_node = nodes[door.to_node].parent;
            if (door.to_node != id)
                merge_door(graph, region, door);
        }
    }
    region->door_count = (uint32_t)arrlenu(graph->doors) - region->first_door;
}

void regions_build(struct graph *graph)
{
    const struct ground *ground = graph->ground;
    int32_t map_side = (int32_t)(ground->columns > ground->rows ? ground->columns : ground->rows);
    for (graph->top_layer = 1; layer_side_cells(graph->top_layer) < map_side;)
        graph->top_layer++;

    uint32_t first_below = 0;
    for (uint32_t layer = 1; layer <= graph->top_layer + 1; layer++) {
        uint32_t first = (uint32_t)arrlenu(graph->nodes);
        for (uint32_t node = first_below; node < first; node++)
            if (graph->nodes[node].parent == NO_NODE)
                add_region(graph, layer, node);
        for (uint32_t region = first; region < arrlenu(graph->nodes); region++)
            add_doors(graph, region);
        first_below = first;
    }
}
