#include "nearest.h"

#include <common/array.h>

#include "node_heap.h"
#include "rooms.h"

enum {
    BOXES_PER_STEP = 4
};

/* Opens the nearest box each time, from the island down. Nothing in a box is nearer than the box,
 * so the first room to come up is the nearest. */
struct location nearest_reachable(const struct graph *graph, const struct trip *trip,
                                  struct location start, struct vec2 goal, uint32_t *steps)
{
    const struct node *nodes = graph->nodes;
    struct location nearest = start;
    struct candidate *heap = NULL;
    uint32_t box_count = 0;
    node_heap_push(&heap, (struct candidate){0, graph_island_of(graph, start.room)});
    while (arrlenu(heap) > 0) {
        uint32_t node = node_heap_pop(heap);
        if (node < graph->room_count) {
            nearest = (struct location){node, graph_clamp(graph, nodes[node].cells, goal)};
            break;
        }
        for (uint32_t at = nodes[node].first_child; at != NO_NODE; at = nodes[at].next_sibling) {
            float distance_m = vec2_distance(graph_clamp(graph, nodes[at].cells, goal), goal);
            if (!trip_avoids(trip, nodes[at].portal))
                node_heap_push(&heap, (struct candidate){distance_m, at});
            box_count++;
        }
    }
    arrfree(heap);
    *steps += box_count / BOXES_PER_STEP;
    return nearest;
}

/* ---- Rules version 1 ---- */

struct nearest {
    struct vec2 goal;
    uint32_t island;
    struct location best;
    float best_m;
    uint32_t steps;
};

static void search_block(const struct graph *graph, int32_t x, int32_t y, struct nearest *nearest)
{
    if (x < 0 || y < 0 || x >= graph->block_columns || y >= graph->block_rows)
        return;
    const uint32_t *first = &graph->first_room_of_block[y * graph->block_columns + x];
    nearest->steps += first[1] - first[0];
    for (uint32_t room = first[0]; room < first[1]; room++) {
        if (graph_island_of(graph, room) != nearest->island)
            continue;
        struct vec2 point = graph_clamp(graph, graph->nodes[room].cells, nearest->goal);
        float distance_m = vec2_distance(point, nearest->goal);
        if (distance_m < nearest->best_m) {
            nearest->best = (struct location){room, point};
            nearest->best_m = distance_m;
        }
    }
}

struct location nearest_reachable_by_blocks(const struct graph *graph, struct location start,
                                            struct vec2 goal, uint32_t *steps)
{
    uint32_t island = graph_island_of(graph, start.room);
    struct location exact = rooms_locate(graph, goal);
    if (exact.room != NO_NODE && graph_island_of(graph, exact.room) == island)
        return exact;

    /* Rings of blocks around the goal, until one is too far to hold anything nearer. */
    struct nearest nearest = {goal, island, start, vec2_distance(start.point, goal), 0};
    float block_m = graph->ground->cell_m * BLOCK_CELLS;
    int32_t x = (int32_t)(goal.x / block_m), y = (int32_t)(goal.y / block_m);
    search_block(graph, x, y, &nearest);
    for (int32_t ring = 1; (float)(ring - 1) * block_m < nearest.best_m; ring++) {
        nearest.steps += (uint32_t)ring; /* even an empty block costs something */
        for (int32_t along = -ring; along < ring; along++) {
            search_block(graph, x + along, y - ring, &nearest);
            search_block(graph, x + ring, y + along, &nearest);
            search_block(graph, x - along, y + ring, &nearest);
            search_block(graph, x - ring, y - along, &nearest);
        }
    }
    *steps += nearest.steps;
    return nearest.best;
}
