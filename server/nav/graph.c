#include "graph.h"

#include <common/array.h>
#include <nav/walls.h>

static float clamp_to_centres(float at_m, int32_t first, int32_t last, float cell_m)
{
    float low_m = ((float)first + 0.5F) * cell_m, high_m = ((float)last + 0.5F) * cell_m;
    return at_m < low_m ? low_m : at_m > high_m ? high_m : at_m;
}

struct vec2 graph_clamp(const struct graph *graph, struct cell_range cells, struct vec2 point)
{
    float cell_m = graph->ground->cell_m;
    struct vec2 clamped = {clamp_to_centres(point.x, cells.left, cells.right, cell_m),
                           clamp_to_centres(point.y, cells.top, cells.bottom, cell_m)};
    return walls_clamp_to_map(graph->ground, clamped); /* the last cells may overhang the map */
}

void graph_free(struct graph *graph)
{
    arrfree(graph->nodes);
    arrfree(graph->doors);
    arrfree(graph->first_room_of_block);
}
