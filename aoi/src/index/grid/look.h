/* A look: a few probes are compared with the targets around them, and the pairs that have crossed
 * a border since the last update are proposed. Seeing goes by distance alone, so it doesn't matter
 * which end of a pair has the sight. Looks only read the grid, so threads can share them out. */
#pragma once

#include "index/grid/layers.h"

#define GRID_BATCH_WINDOWS GRID_BATCH_BLOCKS
#define GRID_WINDOWS_AT_ONCE 12

/* One thread's part in an update's scan. */
struct grid_scan {
    const struct aoi_space *space;
    const struct grid_layers *layers;
    const struct grid_kernel *kernel;
    float
        slack; /* how much the distance between two entities with old positions may have changed */
    uint32_t share, share_count;
    struct aoi_pairs *pairs;
};

struct grid_look {
    const struct grid_scan *scan;
    struct grid_comparison comparison;
    struct aoi_vec reach; /* every pair that may have crossed is within this, now */
    bool is_mutual; /* the first window is the probes themselves, and each needs only the later */
    uint32_t window_count;
    uint32_t windows[GRID_BATCH_WINDOWS + GRID_WINDOWS_AT_ONCE];
};

static inline void grid_look_begin(struct grid_look *look, const struct grid_scan *scan,
                                   const struct grid_entities *probes,
                                   const struct grid_entities *targets)
{
    look->scan = scan;
    look->comparison =
        (struct grid_comparison){.probes = probes, .targets = targets, .probe_count = 1};
    look->is_mutual = false;
    look->window_count = 0;
}

void aoi_grid_look_with(struct grid_look *look, const struct aoi_sight *sight);

/* Compares the probes with the windows that have been listed, and empties the list. */
void aoi_grid_look_at_windows(struct grid_look *look);

/* One entity looks at a layer's blocks, which needs no rows. */
void aoi_grid_look_alone(const struct grid_scan *scan, uint32_t slot, const struct aoi_sight *sight,
                         const struct grid_layer *targets);

/* ---- The two ways to find the pairs that have a watcher in one layer ---- */

typedef void grid_scanner(const struct grid_scan *scan, const struct grid_layer *watchers);

/* sweep.c. Every watcher looks around. All layers must have their rows. */
grid_scanner aoi_grid_sweep;

/* changed.c. Each changed entity looks around, and looks for its watchers. */
grid_scanner aoi_grid_scan_changed;
