/* Lists the first blocks of the cells in a box, in batches that fit on the stack. */
#pragma once

#include "index/grid/cells.h"

#define GRID_BATCH_CHAINS 64
#define GRID_BATCH_BLOCKS (2 * GRID_BATCH_CHAINS)

/* Takes the heads of some chains, in a list with room for GRID_BATCH_BLOCKS. A taker adds each
 * block's next to the end of that list. So it goes across the chains, not down each, and has no
 * chain's end to mispredict. */
typedef void grid_taker(void *context, uint32_t *blocks, uint32_t count);

/* The columns along one axis, from `first` to `first + extra`. */
struct grid_span {
    uint32_t first, extra;
};

static inline struct grid_span grid_span_between(const struct grid_cells *cells, float lower,
                                                 float upper)
{
    uint32_t first = grid_column(cells, lower);
    return (struct grid_span){first, grid_column(cells, upper) - first};
}

void aoi_grid_gather_spans(const struct grid_cells *cells, struct grid_span x, struct grid_span y,
                           struct grid_span z, grid_taker *take, void *context);

/* At most two cells each way. Whether a small box lies across a border is a coin toss, so this
 * doesn't branch on it. */
static AOI_INLINE void grid_gather_square(const struct grid_cells *cells, struct grid_span x,
                                          struct grid_span y, grid_taker *take, void *context)
{
    uint32_t blocks[GRID_BATCH_BLOCKS], count = 0;
    AOI_UNROLL
    for (uint32_t row = 0; row < 2; row++) {
        grid_key first = grid_key_of(cells, x.first, y.first + row, 0);
        uint32_t hash = grid_hash(cells, first);
        AOI_UNROLL
        for (uint32_t column = 0; column < 2; column++) {
            uint32_t block = blocks[count] = grid_find_hashed(cells, first + column, hash + column);
            AOI_PREFETCH(&cells->now.planes[block]);
            count += (block != 0) & (column ? x.extra : 1) & (row ? y.extra : 1);
        }
    }
    take(context, blocks, count);
}

/* Hands on the chain of every cell that the box touches. */
static AOI_INLINE void grid_gather_box(const struct grid_cells *cells, const struct aoi_box *box,
                                       grid_taker *take, void *context)
{
    struct grid_span x = grid_span_between(cells, box->lower.x, box->upper.x);
    struct grid_span y = grid_span_between(cells, box->lower.y, box->upper.y);
    if (!cells->is_flat)
        aoi_grid_gather_spans(cells, x, y, grid_span_between(cells, box->lower.z, box->upper.z),
                              take, context);
    else if ((x.extra | y.extra) > 1)
        aoi_grid_gather_spans(cells, x, y, (struct grid_span){0, 0}, take, context);
    else
        grid_gather_square(cells, x, y, take, context);
}
