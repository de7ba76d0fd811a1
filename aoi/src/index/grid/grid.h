/* The default index. It keeps each entity's position beside the one it had at the last update, so
 * a scan can hand the core just the pairs that crossed a border.
 *
 *   Storage                                       An update
 *   layers.c  sorts entities by their views       plan.c     chooses a scan for each layer
 *   cells.c   holds one layer                     sweep.c    the scan for when many changed
 *   layout.c  chooses its cell size               changed.c  the scan for when few did
 *   gather.c  lists the cells in a box            look.c     turns comparisons into pairs
 *   rows.c    copies a layer for a sweep          kernel_*   the inner loops */
#pragma once

#include "index/grid/layers.h"
#include "workers.h"

/* What one thread finds, on a cache line of its own. */
struct grid_findings {
    struct aoi_pairs pairs;
    char padding[AOI_CACHE_LINE_BYTES];
};

struct grid {
    struct aoi_index index;
    const struct grid_kernel *kernel;
    struct aoi_workers *workers;    /* NULL with one thread */
    struct grid_findings *findings; /* for each thread */
    struct grid_layers layers;

    /* Since the last update: some slots that took more than a short step, so that a few jumps don't
     * mean a look at everything that moved; and the longest step that isn't listed. */
    uint32_t strider_count, strider_room;
    float longest_step_squared;
    uint32_t *striders; /* NULL until an update has had to look at everything */
};

/* NaN if it began nowhere. */
static inline float grid_step_squared(struct aoi_vec from, struct aoi_vec to)
{
    return aoi_length_squared(aoi_vec_subtract(to, from));
}

void aoi_grid_find_pairs(struct aoi_index *index, struct aoi_pairs *pairs);
void aoi_grid_release_findings(struct grid *grid);
