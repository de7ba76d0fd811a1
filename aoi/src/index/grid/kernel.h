/* The grid's two inner loops. Each has a portable version and an AVX2 one, which give the same. */
#pragma once

#include "index/grid/gather.h"
#include "index/index.h"

/* z is NULL in a flat world. */
struct grid_coordinates {
    const float *x, *y, *z;
};

/* Entities as the kernel reads them, whether they are in blocks or in rows. An offset into x and y
 * names one. In blocks, x and y take turns, so an offset into z and the slots is half of that. */
struct grid_entities {
    struct grid_coordinates now, before;
    const uint32_t *slots;
    uint32_t shift; /* from the one offset to the other */
};

/* How to tell whether a pair has crossed a border of a sight, from the quickest way down. */
enum grid_test {
    GRID_ONE_CIRCLE,     /* it has one level and no margin */
    GRID_NEAREST_CIRCLE, /* steps were too short to reach any level but the nearest */
    GRID_EACH_CIRCLE,
    GRID_EACH_BOX,
};

/* Up to eight probes, side by side, to be compared with windows of eight targets. */
struct grid_comparison {
    const struct aoi_sight *sight;
    enum grid_test test;
    const struct grid_entities *probes, *targets;
    uint32_t first_probe, probe_count;
};

/* One probe's results lie side by side. Several probes' take eight bytes for each window. */
static inline uint32_t grid_result_shift(const struct grid_comparison *comparison)
{
    return comparison->probe_count > 1 ? 3 : 0;
}

struct grid_search {
    const struct grid_cells *cells;
    const struct aoi_box *box;
    const struct aoi_circle *circle; /* tested instead of the box, unless NULL */
    struct aoi_visitor *visitor;
};

struct grid_kernel {
    const char *instruction_set;

    /* Finds the pairs that have come inside an enter border or gone outside a leave border since
     * the last update. Only they can have changed level. A window is the offset of its first
     * target. It writes a bit for each target, in crossings[(window's number << shift) + probe]. */
    void (*find_crossings)(const struct grid_comparison *comparison, const uint32_t *windows,
                           size_t window_count, uint8_t *crossings);

    /* Visits the entities in the box, or in the circle. The caller takes the visitor's last batch.
     */
    void (*search)(struct grid_search *search);
};

static inline struct aoi_vec grid_position(const struct grid_entities *entities,
                                           const struct grid_coordinates *when, uint32_t offset)
{
    return (struct aoi_vec){when->x[offset], when->y[offset],
                            when->z ? when->z[offset >> entities->shift] : 0};
}

/* Gives the block at `position`, and lists its next. The list is a ring, so any chain will fit. */
static AOI_INLINE size_t grid_follow(const struct grid_block *chained,
                                     const struct grid_plane *planes, uint32_t *blocks,
                                     uint32_t position, uint32_t *count)
{
    uint32_t block = blocks[position % GRID_BATCH_BLOCKS];
    uint32_t next = blocks[*count % GRID_BATCH_BLOCKS] = chained[block].next;
    *count += next != 0;
    AOI_PREFETCH(&chained[next]);
    AOI_PREFETCH(&planes[next]);
    return block;
}

extern const struct grid_kernel aoi_grid_portable_kernel;

/* NULL if this processor lacks AVX2. */
const struct grid_kernel *aoi_grid_avx2_kernel(void);
