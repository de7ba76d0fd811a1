/* The ways to scan the cells for pairs that have crossed a border since the last update. They only
 * read the grid, so threads can share one out. */
#pragma once

#include "index/grid_kernel.h"

struct grid_scan {
    const struct aoi_space *space;
    const struct grid_cells *cells;
    const struct grid_kernel *kernel;
    float slack; /* how much farther apart two entities with old positions may be than they were */
};

/* A scan is cut into pieces, and a share is every `stride`th piece from `first`. */
struct grid_share {
    uint32_t first, stride;
    struct aoi_pairs *pairs;
};

typedef void grid_scanner(const struct grid_scan *scan, struct grid_share share);

/* Each watcher looks around itself. Right for any mix of views. */
grid_scanner aoi_grid_scan_from_watchers;

/* The next two need a census with no assorted watchers. As one sight then serves both ends of a
 * pair, the pair need be found from only one. */

/* Each entity looks at half of its surroundings, and is looked at from the other half. */
grid_scanner aoi_grid_scan_forwards;

/* Only those that changed look around. */
grid_scanner aoi_grid_scan_from_changed;
