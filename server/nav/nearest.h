/* How near to a point on the map a walker can get. Each adds its work to `steps`. */
#pragma once

#include "graph.h"
#include "portals.h"

/* The nearest place that can be reached from `start` and is off the portals that the trip avoids,
 * or `start` if there is none. */
struct location nearest_reachable(const struct graph *graph, const struct trip *trip,
                                  struct location start, struct vec2 goal, uint32_t *steps);

/* Rules version 1, whose recordings depend on its cost and on how it breaks ties. */
struct location nearest_reachable_by_blocks(const struct graph *graph, struct location start,
                                            struct vec2 goal, uint32_t *steps);
