/* The grid's two inner loops. Each has a portable version and an AVX2 one, which give the same. */
#pragma once

#include "index/grid_cells.h"
#include "index/index.h"

/* Some blocks, by number. */
struct grid_targets {
    const struct grid_block *blocks;
    const uint32_t *list;
    uint32_t count;
    bool is_flat;
};

/* A crossing packs a target block's number, a probe's lane and a bit for each lane of that block
 * that crossed one of the probe's borders. */
static inline uint64_t grid_crossing(uint32_t block, uint32_t probe_lane, uint32_t lanes)
{
    return (uint64_t)block << 32 | probe_lane << GRID_LANES | lanes;
}

struct grid_kernel {
    const char *instruction_set;

    /* For each of `probe_lanes`, as a watcher with this sight, finds the targets that have come
     * inside an enter border or gone outside a leave border since the last update. Only they can
     * have changed level. `crossings` needs room for one for each probe and block. */
    uint32_t (*find_crossings)(const struct aoi_sight *sight, const struct grid_block *probes,
                               uint32_t probe_lanes, const struct grid_targets *targets,
                               uint64_t *crossings);

    void (*visit_in_box)(const struct aoi_box *box, const struct grid_targets *targets,
                         struct aoi_visitor *visitor);
};

extern const struct grid_kernel aoi_grid_portable_kernel;

/* NULL if this processor lacks AVX2. */
const struct grid_kernel *aoi_grid_avx2_kernel(void);
