#include "index/grid/cells.h"

#include <string.h>

#define BLOCKS_MADE_AT_ONCE 4
#define MIN_TABLE_BITS 4

/* So that the floats of every plane can be numbered in 32 bits. */
#define MAX_BLOCKS (UINT32_MAX / (2 * GRID_LANES))

static bool reserve_points(struct grid_cells *cells, struct grid_points *points, size_t block_count)
{
    return AOI_RESERVE(cells->allocator, points->planes, block_count) &&
           (cells->is_flat ||
            AOI_RESERVE(cells->allocator, points->heights, block_count * GRID_LANES));
}

static bool reserve_blocks(struct grid_cells *cells, size_t count)
{
    return count <= MAX_BLOCKS && AOI_RESERVE(cells->allocator, cells->blocks, count) &&
           AOI_RESERVE(cells->allocator, cells->counts, count) &&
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
        cells->blocks[block] = (struct grid_block){GRID_NO_KEY, block + 1 < end ? block + 1 : 0, 0};
        cells->counts[block] = 0;
        clear_points(cells->now, block);
        clear_points(cells->before, block);
    }
    cells->first_free_block = first;
    cells->block_count = end;
    return true;
}

static bool rehash(struct grid_cells *cells, uint32_t bits)
{
    uint32_t *table = aoi_allocate(cells->allocator, sizeof *table << bits);
    if (!table)
        return false;
    aoi_free(cells->allocator, cells->table);
    cells->table = table;
    cells->table_mask = (1u << bits) - 1;
    cells->table_shift = 64 - bits;
    for (uint32_t block = 1; block < cells->block_count; block++) {
        if (cells->blocks[block].key == GRID_NO_KEY)
            continue;
        uint32_t *entry = grid_table_entry(cells, cells->blocks[block].key);
        cells->blocks[block].next_cell = *entry;
        *entry = block;
    }
    return true;
}

bool aoi_grid_cells_grow(struct grid_cells *cells)
{
    return (cells->first_free_block || make_free_blocks(cells)) &&
           (cells->cell_count <= cells->table_mask / 3 ||
            rehash(cells, 64 - cells->table_shift + 1));
}

bool aoi_grid_cells_init(struct grid_cells *cells, const struct aoi_space *space, float cell_size,
                         size_t block_count)
{
    uint32_t column_bits = space->dimensions == 2 ? 31 : 21;
    float middle_column = (float)(1u << (column_bits - 1));
    *cells = (struct grid_cells){.cells_per_unit = 1.0 / cell_size,
                                 .middle_column = middle_column,
                                 .cell_size = cell_size,
                                 .farthest = cell_size * middle_column * 0.99f,
                                 .column_bits = column_bits,
                                 .is_flat = space->dimensions == 2,
                                 .block_count = 1,
                                 .allocator = &space->allocator};
    uint32_t table_bits = aoi_highest_bit(block_count + 1) + 2;
    if (!reserve_blocks(cells, 1 + BLOCKS_MADE_AT_ONCE + block_count))
        return false;
    /* Block 0 counts as full, so that appending to no cell makes a block. */
    cells->blocks[0] = (struct grid_block){.key = GRID_NO_KEY};
    cells->counts[0] = GRID_LANES;
    return rehash(cells, table_bits > MIN_TABLE_BITS ? table_bits : MIN_TABLE_BITS);
}

void aoi_grid_cells_release(struct grid_cells *cells)
{
    void *owned[] = {cells->table,         cells->blocks,        cells->counts,
                     cells->slots,         cells->now.planes,    cells->now.heights,
                     cells->before.planes, cells->before.heights};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        aoi_free(cells->allocator, owned[i]);
    *cells = (struct grid_cells){0};
}

/* What points to the cell's first block, or the 0 that ends the cells with its hash. */
static AOI_INLINE uint32_t *link_to(const struct grid_cells *cells, grid_key key)
{
    uint32_t *link = grid_table_entry(cells, key);
    while (AOI_UNLIKELY((*link != 0) & (cells->blocks[*link].key != key)))
        link = &cells->blocks[*link].next_cell;
    return link;
}

static void push_block(struct grid_cells *cells, uint32_t *link, grid_key key)
{
    uint32_t fresh = cells->first_free_block;
    struct grid_block *first = &cells->blocks[*link];
    cells->first_free_block = cells->blocks[fresh].next;
    cells->blocks[fresh] = (struct grid_block){key, *link, first->next_cell};
    first->key = GRID_NO_KEY;
    cells->cell_count += *link == 0;
    *link = fresh;
}

static void pop_block(struct grid_cells *cells, uint32_t *link)
{
    uint32_t emptied = *link;
    struct grid_block first = cells->blocks[emptied];
    if (first.next) {
        cells->blocks[first.next].key = first.key;
        cells->blocks[first.next].next_cell = first.next_cell;
        *link = first.next;
    } else {
        *link = first.next_cell;
        cells->cell_count--;
    }
    cells->blocks[emptied] = (struct grid_block){GRID_NO_KEY, cells->first_free_block, 0};
    cells->first_free_block = emptied;
}

uint32_t aoi_grid_cells_append(struct grid_cells *cells, grid_key key, uint32_t slot,
                               struct aoi_vec position)
{
    uint32_t *link = link_to(cells, key);
    if (cells->counts[*link] == GRID_LANES)
        push_block(cells, link, key);
    uint32_t block = *link, place = block * GRID_LANES + cells->counts[block]++;
    /* Stores would miss the cache one after another. */
    AOI_PREFETCH(&cells->now.planes[block]);
    AOI_PREFETCH(&cells->slots[place]);
    grid_set_point(cells->now, place, position);
    cells->slots[place] = slot;
    cells->entity_count++;
    return place;
}

uint32_t aoi_grid_cells_erase(struct grid_cells *cells, grid_key key, uint32_t place)
{
    uint32_t *link = link_to(cells, key);
    uint32_t block = *link, last = block * GRID_LANES + --cells->counts[block];
    grid_set_point(cells->now, place, grid_point(cells->now, last));
    grid_set_point(cells->before, place, grid_point(cells->before, last));
    grid_set_point(cells->now, last, GRID_NOWHERE);
    grid_set_point(cells->before, last, GRID_NOWHERE);
    if (last % GRID_LANES == 0)
        pop_block(cells, link);
    cells->entity_count--;
    return cells->slots[place] = cells->slots[last];
}

bool aoi_grid_cells_copy(struct grid_cells *to, const struct grid_cells *from)
{
    for (uint32_t block = 1; block < from->block_count; block++) {
        for (uint32_t lane = 0; lane < from->counts[block]; lane++) {
            if (!grid_cells_make_room(to))
                return false;
            uint32_t place = block * GRID_LANES + lane;
            struct aoi_vec position = grid_point(from->now, place);
            uint32_t copy =
                aoi_grid_cells_append(to, grid_key_at(to, position), from->slots[place], position);
            grid_set_point(to->before, copy, grid_point(from->before, place));
        }
    }
    return true;
}
