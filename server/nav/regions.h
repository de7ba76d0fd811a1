/* The graph's upper layers: regions of rooms, regions of those, and at the top the islands. */
#pragma once

#include "graph.h"

/* Completes a graph that has its rooms. */
void regions_build(struct graph *graph);
