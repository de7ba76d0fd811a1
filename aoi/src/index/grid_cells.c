#include "index/grid_cells.h"

#include <string.h>

#define BLOCKS_MADE_AT_ONCE 16

static bool reserve_points(struct grid_cells *cells, struct grid_points *points, size_t block_count)
{
    return AOI_RESERVE(cells->allocator, points->planes, block_count) &&
           (cells->is_flat ||
            AOI_RESERVE(cells->allocator, points->heights, block_count * GRID_LANES));
}

static bool reserve_blocks(struct grid_cells *cells, size_t count)
{
    return AOI_RESERVE(cells->allocator, cells->blocks, count) &&
           AOI_RESERVE(cells->allocator, cells->slots, count * GRID_LANES) &&
           reserve_points(cells, &cells->now, count) &&
           reserve_points(cells, &cells->before, count);
}

static void clear_points(struct grid_points points, uint32_t block)
{
    static const struct grid_plane nowhere = {.x = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
    points.planes[block] = nowhere;
    if (points.heights)
        memset(&points.heights[(size_t)block * GRID_LANES], 0, GRID_LANES * sizeof(float));
}

/* Only while none is free. */
static bool make_free_blocks(struct grid_cells *cells)
{
    uint32_t first = cells->block_count, end = first + BLOCKS_MADE_AT_ONCE;
    if (!reserve_blocks(cells, end))
        return false;
    for (uint32_t block = first; block < end; block++) {
        cells->blocks[block] = (struct grid_block){.next = block + 1 < end ? block + 1 : 0};
        clear_points(cells->now, block);
        clear_points(cells->before, block);
    }
    cells->first_free_block = first;
    cells->block_count = end;
    return true;
}

/* Makes sure that the next append will find a block. */
static inline bool keep_block_free(struct grid_cells *cells)
{
    return cells->first_free_block || make_free_blocks(cells);
}

static inline void fill_place(struct grid_cells *cells, uint32_t place, uint32_t slot,
                              struct aoi_vec position)
{
    grid_set_point(cells->now, place, position);
    cells->slots[place] = slot;
    cells->homes[slot].place = place;
}

static inline uint32_t take_place(struct grid_cells *cells, uint32_t cell)
{
    uint32_t block = cells->first_blocks[cell];
    /* Block 0, which stands for none, counts as full. */
    if (cells->blocks[block].count == GRID_LANES) {
        uint32_t fresh = cells->first_free_block;
        cells->first_free_block = cells->blocks[fresh].next;
        cells->blocks[fresh] = (struct grid_block){.next = block};
        block = cells->first_blocks[cell] = fresh;
    }
    return block * GRID_LANES + cells->blocks[block].count++;
}

/* Gives its place. Its old position is that of an unused lane: nowhere. */
static AOI_INLINE uint32_t append(struct grid_cells *cells, uint32_t slot, struct aoi_vec position)
{
    uint32_t cell = cells->homes[slot].cell = grid_cell_at(cells, position);
    uint32_t place = take_place(cells, cell);
    /* Stores would miss the cache one after another. */
    __builtin_prefetch(&cells->now.planes[place / GRID_LANES]);
    __builtin_prefetch(&cells->slots[place]);
    fill_place(cells, place, slot, position);
    return place;
}

bool aoi_grid_insert(struct grid_cells *cells, uint32_t slot, struct aoi_vec position)
{
    if (!AOI_RESERVE(cells->allocator, cells->homes, slot + 1) || !keep_block_free(cells))
        return false;
    append(cells, slot, position);
    return true;
}

/* The cell's newest entity fills the hole. */
void aoi_grid_erase(struct grid_cells *cells, uint32_t slot)
{
    uint32_t hole = cells->homes[slot].place;
    uint32_t cell = cells->homes[slot].cell, block = cells->first_blocks[cell];
    struct grid_block *first = &cells->blocks[block];
    uint32_t last = block * GRID_LANES + --first->count;
    fill_place(cells, hole, cells->slots[last], grid_point(cells->now, last));
    grid_set_point(cells->before, hole, grid_point(cells->before, last));
    grid_set_point(cells->now, last, GRID_NOWHERE);
    grid_set_point(cells->before, last, GRID_NOWHERE);

    if (first->count == 0) {
        cells->first_blocks[cell] = first->next;
        first->next = cells->first_free_block;
        cells->first_free_block = block;
    }
}

bool aoi_grid_change_cell(struct grid_cells *cells, uint32_t slot, struct aoi_vec position)
{
    if (!keep_block_free(cells))
        return false;
    struct aoi_vec old_position = grid_point(cells->before, cells->homes[slot].place);
    aoi_grid_erase(cells, slot);
    grid_set_point(cells->before, append(cells, slot, position), old_position);
    return true;
}

static bool init(struct grid_cells *cells, const struct aoi_space *space, struct grid_layout layout)
{
    *cells = (struct grid_cells){.layout = layout,
                                 .cells_per_unit = 1.0 / layout.cell_size,
                                 .farthest = layout.cell_size * (0.5f * GRID_MIDDLE_COLUMN),
                                 .block_count = 1,
                                 .is_flat = space->dimensions == 2,
                                 .allocator = &space->allocator};
    uint32_t bits = 0;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        cells->masks[axis] = (1u << layout.axis_bits[axis]) - 1;
        cells->shifts[axis] = bits;
        bits += layout.axis_bits[axis];
    }
    cells->cell_count = 1u << bits;
    cells->first_blocks = aoi_allocate(cells->allocator, cells->cell_count * sizeof(uint32_t));
    if (!cells->first_blocks || !AOI_RESERVE(cells->allocator, cells->homes, space->slot_count) ||
        !reserve_blocks(cells, 2 + layout.entity_count / (GRID_LANES / 2)))
        return false;
    cells->blocks[0] = (struct grid_block){.count = GRID_LANES};
    return true;
}

static bool copy_entities(struct grid_cells *to, const struct grid_cells *from)
{
    for (uint32_t block = 1; block < from->block_count; block++) {
        for (uint32_t lane = 0; lane < from->blocks[block].count; lane++) {
            uint32_t place = block * GRID_LANES + lane;
            if (!keep_block_free(to))
                return false;
            uint32_t copy = append(to, from->slots[place], grid_point(from->now, place));
            grid_set_point(to->before, copy, grid_point(from->before, place));
        }
    }
    return true;
}

bool aoi_grid_lay_out(struct grid_cells *cells, const struct aoi_space *space,
                      struct grid_layout layout)
{
    struct grid_cells fresh;
    if (!init(&fresh, space, layout) || !copy_entities(&fresh, cells)) {
        aoi_grid_release(&fresh);
        return false;
    }
    aoi_grid_release(cells);
    *cells = fresh;
    return true;
}

void aoi_grid_release(struct grid_cells *cells)
{
    void *owned[] = {cells->first_blocks,  cells->blocks,        cells->slots,
                     cells->homes,         cells->now.planes,    cells->now.heights,
                     cells->before.planes, cells->before.heights};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        aoi_free(cells->allocator, owned[i]);
}
