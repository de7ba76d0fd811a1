/* What is settled before a search: where it starts and ends, and how large it will be. */
#pragma once

#include "graph.h"
#include "portals.h"

struct search_plan {
    struct trip trip;

    /* On one island. They differ from the trip's ends for a goal that cannot be reached, and for an
     * end that is in the clearance around a portal. */
    struct location start, goal;
    struct vec2 destination; /* in a straight line from `goal` */

    uint32_t span;        /* the lowest layer in which a few regions join the two */
    uint32_t first_layer; /* to search in; each search guides one in the layer below */
};

/* Each adds its work to `steps`. */
struct search_plan search_plan_make(const struct graph *graph, struct trip trip, uint32_t *steps);

/* Rules version 1: one search over the rooms, to a goal that is found block by block. */
struct search_plan search_plan_make_flat(const struct graph *graph, struct trip trip,
                                         uint32_t *steps);
