#include "index/grid_cells.h"

#define NOWHERE_LANES                                                                              \
    {                                                                                              \
        NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN                                                     \
    }

/* Makes sure that the next insert will find a block. */
static bool keep_block_free(struct grid_cells *cells)
{
    static const struct grid_block empty = {.x = NOWHERE_LANES, .old_x = NOWHERE_LANES};
    if (cells->first_free_block)
        return true;
    if (!AOI_RESERVE(cells->allocator, cells->blocks, cells->block_count + 1))
        return false;
    cells->first_free_block = cells->block_count++;
    cells->blocks[cells->first_free_block] = empty;
    return true;
}

static void fill_lane(struct grid_cells *cells, uint32_t block, uint32_t lane, uint32_t slot,
                      struct aoi_vec position, struct aoi_vec old_position)
{
    struct grid_place place = {&cells->blocks[block], lane};
    grid_set_position(place, position, cells->is_flat);
    grid_set_old_position(place, old_position, cells->is_flat);
    place.block->slots[lane] = slot;
    cells->places[slot] = block * GRID_LANES + lane;
}

static void append(struct grid_cells *cells, uint32_t slot, struct aoi_vec position,
                   struct aoi_vec old_position)
{
    uint32_t cell = grid_cell_at(cells, position);
    uint32_t block = cells->first_blocks[cell];
    /* Block 0, which stands for none, counts as full. */
    if (cells->blocks[block].count == GRID_LANES) {
        uint32_t fresh = cells->first_free_block;
        cells->first_free_block = cells->blocks[fresh].next;
        cells->blocks[fresh].next = block;
        cells->blocks[fresh].cell = cell;
        block = cells->first_blocks[cell] = fresh;
    }
    fill_lane(cells, block, cells->blocks[block].count++, slot, position, old_position);
}

bool aoi_grid_insert(struct grid_cells *cells, uint32_t slot, struct aoi_vec position,
                     struct aoi_vec old_position)
{
    if (!AOI_RESERVE(cells->allocator, cells->places, slot + 1) || !keep_block_free(cells))
        return false;
    append(cells, slot, position, old_position);
    return true;
}

/* The cell's newest entity fills the hole. */
void aoi_grid_erase(struct grid_cells *cells, uint32_t slot)
{
    uint32_t hole = cells->places[slot];
    uint32_t *first_block = &cells->first_blocks[cells->blocks[hole / GRID_LANES].cell];
    struct grid_block *first = &cells->blocks[*first_block];
    uint32_t last = --first->count;
    fill_lane(cells, hole / GRID_LANES, hole % GRID_LANES, first->slots[last],
              grid_position(first, last, cells->is_flat),
              grid_old_position(first, last, cells->is_flat));
    first->x[last] = first->old_x[last] = NAN;

    if (first->count == 0) {
        uint32_t emptied = *first_block;
        *first_block = first->next;
        first->next = cells->first_free_block;
        cells->first_free_block = emptied;
    }
}

bool aoi_grid_change_cell(struct grid_cells *cells, uint32_t slot, struct aoi_vec position)
{
    if (!keep_block_free(cells))
        return false;
    struct grid_place place = grid_place_of(cells, slot);
    struct aoi_vec old_position = grid_old_position(place.block, place.lane, cells->is_flat);
    aoi_grid_erase(cells, slot);
    append(cells, slot, position, old_position);
    return true;
}

static bool init(struct grid_cells *cells, const struct aoi_space *space, struct grid_layout layout)
{
    *cells = (struct grid_cells){.layout = layout,
                                 .cells_per_unit = 1.0 / layout.cell_size,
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
    if (!cells->first_blocks || !AOI_RESERVE(cells->allocator, cells->places, space->slot_count) ||
        !AOI_RESERVE(cells->allocator, cells->blocks, 2 + space->alive_count / (GRID_LANES / 2)))
        return false;
    cells->blocks[0] = (struct grid_block){.count = GRID_LANES};
    return true;
}

static bool copy_entities(struct grid_cells *to, const struct grid_cells *from)
{
    for (uint32_t i = 1; i < from->block_count; i++) {
        const struct grid_block *block = &from->blocks[i];
        for (uint32_t lane = 0; lane < block->count; lane++)
            if (!aoi_grid_insert(to, block->slots[lane], grid_position(block, lane, from->is_flat),
                                 grid_old_position(block, lane, from->is_flat)))
                return false;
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
    aoi_free(cells->allocator, cells->first_blocks);
    aoi_free(cells->allocator, cells->blocks);
    aoi_free(cells->allocator, cells->places);
}
