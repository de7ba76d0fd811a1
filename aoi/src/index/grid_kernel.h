/* The grid's two inner loops. Each has a portable version and an AVX2 one, which give the same. */
#pragma once

#include "index/grid_gather.h"
#include "index/index.h"

/* Numbers of blocks, or places. */
struct grid_list {
    const uint32_t *items;
    uint32_t count;
};

/* Between up to eight probes and one block: a bit for each pair, at probe * GRID_LANES + lane. */
typedef uint64_t grid_crossings;

struct grid_search {
    const struct grid_cells *cells;
    const struct aoi_box *box;
    const struct aoi_circle *circle; /* tested instead of the box, unless NULL */
    struct aoi_visitor *visitor;
};

struct grid_kernel {
    const char *instruction_set;

    /* For each probe, as a watcher with this sight, finds those in the blocks that have come inside
     * an enter border or gone outside a leave border since the last update. Only they can have
     * changed level. It writes `crossings` for each block. */
    void (*find_crossings)(const struct grid_cells *cells, const struct aoi_sight *sight,
                           struct grid_list probes, struct grid_list blocks,
                           grid_crossings *crossings);

    /* Its context is a grid_search. */
    grid_taker *visit;
};

/* Gives the block at `position`, and lists its next. The list is a ring, so any chain will fit. */
static AOI_INLINE size_t grid_follow(const struct grid_block *chained, uint32_t *blocks,
                                     uint32_t position, uint32_t *count)
{
    uint32_t block = blocks[position % GRID_BATCH_BLOCKS];
    uint32_t next = blocks[*count % GRID_BATCH_BLOCKS] = chained[block].next;
    *count += next != 0;
    return block;
}

extern const struct grid_kernel aoi_grid_portable_kernel;

/* NULL if this processor lacks AVX2. */
const struct grid_kernel *aoi_grid_avx2_kernel(void);
