/* The default index. Its cells keep each entity's position beside the one it had at the last
 * update, so a scan can hand the core just the pairs that crossed a border.
 *
 *   grid.c         the index's hooks            grid_pairs.c   plans an update's scan
 *   grid_cells.c   the storage                  grid_scan.c    the scans
 *   grid_layout.c  chooses the cell size        grid_kernel_*  their inner loops
 *   grid_gather.h  lists the cells in a range */
#pragma once

#include "index/grid_kernel.h"
#include "workers.h"

/* What one thread finds, on a cache line of its own. */
struct grid_findings {
    struct aoi_pairs pairs;
    char padding[AOI_CACHE_LINE_BYTES];
};

struct grid {
    struct aoi_index index;
    struct grid_cells cells;
    const struct grid_kernel *kernel;
    float longest_step; /* since the last update */
    uint32_t *striders; /* scratch, with room for every slot */

    /* The layout is reviewed when one of these no longer holds. */
    size_t changes_until_review;
    uint32_t most_entities;
    float reviewed_reach;
    bool is_forecast; /* it is for entities still to come, so the next update checks it */

    struct aoi_workers *workers;    /* NULL with one thread */
    struct grid_findings *findings; /* for each thread */
};

/* Along the axis that it is longest on. NaN if it began nowhere. */
static inline float grid_step(struct aoi_vec from, struct aoi_vec to)
{
    return aoi_vec_largest(aoi_vec_abs(aoi_vec_subtract(to, from)));
}

void aoi_grid_find_pairs(struct aoi_index *index, struct aoi_pairs *pairs);
void aoi_grid_settle(struct aoi_index *index);
void aoi_grid_release_findings(struct grid *grid);
