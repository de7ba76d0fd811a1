/* Lists the first blocks of a range of cells, in batches that fit on the stack. */
#pragma once

#include "index/grid_cells.h"

#define GRID_BATCH_CHAINS 64
#define GRID_BATCH_BLOCKS (2 * GRID_BATCH_CHAINS)

/* Takes the heads of some chains, in a list with room for GRID_BATCH_BLOCKS. A taker adds each
 * block's next to the end of that list. So it goes across the chains, not down each, and has no
 * chain's end to mispredict. */
typedef void grid_taker(void *context, uint32_t *blocks, uint32_t count);

struct grid_batch {
    const struct grid_cells *cells;
    grid_taker *take;
    void *context;
    uint32_t count;
    uint32_t blocks[GRID_BATCH_BLOCKS];
};

/* Along one axis, before wrapping. It never holds a cell twice. */
struct grid_span {
    uint32_t first, count;
};

static inline void grid_batch_begin(struct grid_batch *batch, const struct grid_cells *cells,
                                    grid_taker *take, void *context)
{
    batch->cells = cells;
    batch->take = take;
    batch->context = context;
    batch->count = 0;
}

static AOI_INLINE void grid_batch_flush(struct grid_batch *batch)
{
    batch->take(batch->context, batch->blocks, batch->count);
    batch->count = 0;
}

/* The block may be 0. */
static inline void grid_gather_chain(struct grid_batch *batch, uint32_t block)
{
    batch->blocks[batch->count] = block;
    batch->count += block != 0;
    if (batch->count == GRID_BATCH_CHAINS)
        grid_batch_flush(batch);
}

static inline void grid_gather_cells(struct grid_batch *batch, struct grid_span x,
                                     struct grid_span y, struct grid_span z)
{
    const struct grid_cells *cells = batch->cells;
    for (uint32_t layer = z.first; layer != z.first + z.count; layer++) {
        for (uint32_t row = y.first; row != y.first + y.count; row++) {
            const uint32_t *first_blocks =
                &cells->first_blocks[grid_wrap(cells, 2, layer) | grid_wrap(cells, 1, row)];
            for (uint32_t column = x.first; column != x.first + x.count; column++)
                grid_gather_chain(batch, first_blocks[column & cells->masks[0]]);
        }
    }
}

static inline struct grid_span grid_span_of(const struct grid_cells *cells, int axis,
                                            uint32_t first, uint32_t last)
{
    uint32_t mask = cells->masks[axis];
    return (struct grid_span){first, (last - first < mask ? last - first : mask) + 1};
}

static inline struct grid_span grid_span_between(const struct grid_cells *cells, int axis,
                                                 float lower, float upper)
{
    return grid_span_of(cells, axis, grid_column(cells, lower), grid_column(cells, upper));
}

/* At most two cells each way, into an empty batch. Whether a small box lies across a border is a
 * coin toss, so this doesn't branch on it. */
static AOI_INLINE void grid_gather_square(struct grid_batch *batch, struct grid_span x,
                                          struct grid_span y)
{
    const struct grid_cells *cells = batch->cells;
    uint32_t count = 0;
#pragma GCC unroll 4
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t column = corner % 2, row = corner / 2;
        uint32_t cell = grid_wrap(cells, 0, x.first + column) | grid_wrap(cells, 1, y.first + row);
        uint32_t block = batch->blocks[count] = cells->first_blocks[cell];
        count += (block != 0) & (column < x.count) & (row < y.count);
    }
    batch->count = count;
}

/* Hands on the chain of every cell that the box touches. */
static AOI_INLINE void grid_gather_box(const struct grid_cells *cells, const struct aoi_box *box,
                                       grid_taker *take, void *context)
{
    struct grid_batch batch;
    grid_batch_begin(&batch, cells, take, context);
    struct grid_span x = grid_span_between(cells, 0, box->lower.x, box->upper.x);
    struct grid_span y = grid_span_between(cells, 1, box->lower.y, box->upper.y);
    if (!cells->is_flat)
        grid_gather_cells(&batch, x, y, grid_span_between(cells, 2, box->lower.z, box->upper.z));
    else if (x.count > 2 || y.count > 2)
        grid_gather_cells(&batch, x, y, (struct grid_span){0, 1});
    else
        grid_gather_square(&batch, x, y);
    grid_batch_flush(&batch);
}
