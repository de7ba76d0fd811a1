#include "index/grid/gather.h"

struct batch {
    grid_taker *take;
    void *context;
    uint32_t *blocks;
    uint32_t count;
};

/* The block may be 0. */
static AOI_INLINE void add_chain(struct batch *batch, uint32_t block)
{
    batch->blocks[batch->count] = block;
    batch->count += block != 0;
    if (batch->count == GRID_BATCH_CHAINS) {
        batch->take(batch->context, batch->blocks, batch->count);
        batch->count = 0;
    }
}

static inline bool spans(struct grid_span span, uint32_t column)
{
    return column - span.first <= span.extra;
}

void aoi_grid_gather_spans(const struct grid_cells *cells, struct grid_span x, struct grid_span y,
                           struct grid_span z, grid_taker *take, void *context)
{
    uint32_t blocks[GRID_BATCH_BLOCKS];
    struct batch batch = {take, context, blocks, 0};
    uint64_t cell_count = (x.extra + UINT64_C(1)) * (y.extra + 1) * (z.extra + 1);
    if (cell_count < cells->block_count) {
        for (uint32_t layer = z.first; layer <= z.first + z.extra; layer++) {
            for (uint32_t row = y.first; row <= y.first + y.extra; row++) {
                grid_key first = grid_key_of(cells, x.first, row, layer);
                uint32_t hash = grid_hash(cells, first);
                for (uint32_t i = 0; i <= x.extra; i++)
                    add_chain(&batch, grid_find_hashed(cells, first + i, hash + i));
            }
        }
    } else {
        /* The box is mostly empty land, so it is quicker to ask each cell where it is. */
        for (uint32_t block = 1; block < cells->block_count; block++) {
            grid_key key = cells->blocks[block].key;
            if (key != GRID_NO_KEY && spans(x, grid_key_column(cells, key, 0)) &&
                spans(y, grid_key_column(cells, key, 1)) &&
                spans(z, grid_key_column(cells, key, 2)))
                add_chain(&batch, block);
        }
    }
    take(context, blocks, batch.count);
}
