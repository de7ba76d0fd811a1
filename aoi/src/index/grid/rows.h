/* A copy of a layer, made for one update, with its cells in order and no gaps between entities:
 *
 *   cells   y=1 | e f |     | g   |       rows    a b c d e f g
 *           y=0 | a   | b c | d   |               '-y=0-' '-y=1'
 *
 * Any stretch of a row of cells is then one range of plain arrays. A scan of it follows no chains,
 * and wastes no lanes on part-full blocks.
 *
 * Where the cells fill a fair share of the box around them, as on most maps, the layer is compact:
 * an array over that box tells where each begins. Otherwise the hash table has to be asked. */
#pragma once

#include "index/grid/kernel.h"

struct grid_range {
    uint32_t first, end;
};

struct grid_rows {
    struct grid_entities entities; /* eight more that are nowhere follow the last */
    const grid_key *keys;          /* of the cells, in order */
    struct grid_range *ranges;     /* by a cell's first block */
    bool is_compact;
    uint32_t *starts;       /* if so, by grid_box_index(), and then the end of the last */
    uint32_t width, height; /* of the box, in cells */
    uint32_t lowest[GRID_AXES], highest[GRID_AXES]; /* of the columns that have a cell */

    /* What the above point into. */
    float *coordinates;
    uint32_t *slots;
    grid_key *sorting_room;
};

/* The cells must not be empty. */
bool aoi_grid_rows_fill(struct grid_rows *rows, const struct grid_cells *cells);
void aoi_grid_rows_release(struct grid_rows *rows, const struct aoi_allocator *allocator);

/* Of a cell, by its columns counted from the lowest. */
static inline uint32_t grid_box_index(const struct grid_rows *rows, uint32_t x, uint32_t y,
                                      uint32_t z)
{
    return (z * rows->height + y) * rows->width + x;
}

/* Those in the cells from `first` to `last`, which are in one row. */
static AOI_INLINE struct grid_range grid_rows_between(const struct grid_rows *rows,
                                                      const struct grid_cells *cells,
                                                      grid_key first, grid_key last)
{
    uint32_t first_block, last_block;
    while (!(first_block = grid_find(cells, first)))
        if (first++ == last)
            return (struct grid_range){0, 0};
    while (!(last_block = grid_find(cells, last)))
        last--;
    return (struct grid_range){rows->ranges[first_block].first, rows->ranges[last_block].end};
}
