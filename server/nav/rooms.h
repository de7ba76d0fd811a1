/* The graph's lowest layer. Any line inside a room is clear, so a search visits rooms, of which
 * there are far fewer than cells. */
#pragma once

#include "graph.h"
#include "portals.h"

/* Starts a graph. The ground outlives it. */
void rooms_build(struct graph *graph, const struct ground *ground, struct portals portals);

/* Its room is NO_NODE for a point in a wall. */
struct location rooms_locate(const struct graph *graph, struct vec2 point);

/* The cells that an area touches, as far as they are on the map. */
struct cell_range rooms_cells_under(const struct ground *ground, struct area area);
