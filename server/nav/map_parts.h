/* What the path finder reads of a map. */
#pragma once

#include "graph.h"
#include "portals.h"

struct nav_map {
    const struct ground *ground;
    struct portals portals;
    struct graph graph; /* with no nodes where there is neither a wall nor a portal */
};
