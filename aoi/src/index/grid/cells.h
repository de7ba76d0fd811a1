/* A table of square cells, which is where the grid keeps one layer of its entities.
 *
 * Only occupied cells exist, and a hash table finds them. So there are no bounds, empty land costs
 * nothing, and what stands in one place never slows a search in another. A cell is a chain of
 * blocks, of which only the first may be part full:
 *
 *   table[hash] -> first block -> next block -> ...
 *                      | next_cell, for another cell with the same hash */
#pragma once

#include "space.h"

#define GRID_LANES 8
#define GRID_AXES 3

/* A cell's columns along z, y and x, from the highest bits down. Neighbours along x differ by 1,
 * and sorting keys puts cells in rows. */
typedef uint64_t grid_key;

#define GRID_NO_KEY UINT64_MAX

/* A block is eight entities, and a place is a block's number times eight, plus a lane. Each field
 * has an array of its own, so that a scan's cache lines hold nothing that it doesn't read. Block 0
 * stands for none. */
struct grid_block {
    grid_key key;  /* GRID_NO_KEY unless it is the first of a cell */
    uint32_t next; /* in its cell, or among the free */
    uint32_t next_cell;
};

struct grid_plane {
    float x[GRID_LANES], y[GRID_LANES];
};

/* A NaN x is nowhere: unused lanes are there, and so a newcomer was. */
struct grid_points {
    struct grid_plane *planes; /* by block */
    float *heights;            /* by place; NULL in a flat world */
};

#define GRID_NOWHERE ((struct aoi_vec){NAN, 0, 0})

struct grid_cells {
    double cells_per_unit, middle_column;
    float cell_size;
    float farthest; /* coordinates beyond this share its column */
    uint32_t column_bits;
    bool is_flat;

    uint32_t *table; /* the first block of the first cell with each hash */
    uint32_t table_mask, table_shift;
    struct grid_block *blocks;
    uint8_t *counts;                /* of entities, by block */
    struct grid_points now, before; /* the latest positions, and those at the last update */
    uint32_t *slots;                /* by place */
    uint32_t entity_count, cell_count, block_count, first_free_block;
    const struct aoi_allocator *allocator;
};

/* Makes an empty table, with room for about so many blocks. Release it even if this fails. */
bool aoi_grid_cells_init(struct grid_cells *cells, const struct aoi_space *space, float cell_size,
                         size_t block_count);
void aoi_grid_cells_release(struct grid_cells *cells);

bool aoi_grid_cells_grow(struct grid_cells *cells);

/* Makes sure that the next append will find room. */
static inline bool grid_cells_make_room(struct grid_cells *cells)
{
    return (cells->first_free_block && cells->cell_count <= cells->table_mask / 3) ||
           aoi_grid_cells_grow(cells);
}

/* Gives its place. Its old position is that of an unused lane: nowhere. */
uint32_t aoi_grid_cells_append(struct grid_cells *cells, grid_key key, uint32_t slot,
                               struct aoi_vec position);

/* The cell's newest entity fills the hole, and it gives that one's slot. */
uint32_t aoi_grid_cells_erase(struct grid_cells *cells, grid_key key, uint32_t place);

/* Appends every entity of `from`, with both its positions. */
bool aoi_grid_cells_copy(struct grid_cells *to, const struct grid_cells *from);

/* A coordinate in cells, whose whole part is its column. It is positive, so that truncating rounds
 * it down, and it never falls as the coordinate rises. */
static inline double grid_scaled(const struct grid_cells *cells, float coordinate)
{
    float clamped = aoi_min(aoi_max(coordinate, -cells->farthest), cells->farthest);
    return clamped * cells->cells_per_unit + cells->middle_column;
}

static inline uint32_t grid_column(const struct grid_cells *cells, float coordinate)
{
    return (uint32_t)grid_scaled(cells, coordinate);
}

/* In a flat world z is 0. */
static inline grid_key grid_key_of(const struct grid_cells *cells, uint32_t x, uint32_t y,
                                   uint32_t z)
{
    return ((grid_key)z << cells->column_bits | y) << cells->column_bits | x;
}

static inline uint32_t grid_key_column(const struct grid_cells *cells, grid_key key, uint32_t axis)
{
    return (uint32_t)(key >> axis * cells->column_bits) & ((1u << cells->column_bits) - 1);
}

static inline grid_key grid_key_at(const struct grid_cells *cells, struct aoi_vec position)
{
    return grid_key_of(cells, grid_column(cells, position.x), grid_column(cells, position.y),
                       cells->is_flat ? 0 : grid_column(cells, position.z));
}

/* A row's cells lie side by side in the table. The golden ratio spaces the rows out so evenly that
 * the cells of a compact map hardly ever collide. */
static inline uint32_t grid_hash(const struct grid_cells *cells, grid_key key)
{
    uint64_t row_hash = (key >> cells->column_bits) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((row_hash >> cells->table_shift) + key);
}

static inline uint32_t *grid_table_entry(const struct grid_cells *cells, grid_key key)
{
    return &cells->table[grid_hash(cells, key) & cells->table_mask];
}

/* The cell's first block, or 0. Cells are large enough that few are empty, so this may branch on
 * the key, which lets the processor use the block before it has seen that. */
static AOI_INLINE uint32_t grid_find_hashed(const struct grid_cells *cells, grid_key key,
                                            uint32_t hash)
{
    const struct grid_block *blocks = cells->blocks;
    uint32_t block = cells->table[hash & cells->table_mask];
    while (AOI_UNLIKELY(blocks[block].key != key) && block != 0)
        block = blocks[block].next_cell;
    return block;
}

static AOI_INLINE uint32_t grid_find(const struct grid_cells *cells, grid_key key)
{
    return grid_find_hashed(cells, key, grid_hash(cells, key));
}

static inline struct aoi_vec grid_point(struct grid_points points, uint32_t place)
{
    const struct grid_plane *plane = &points.planes[place / GRID_LANES];
    return (struct aoi_vec){plane->x[place % GRID_LANES], plane->y[place % GRID_LANES],
                            points.heights ? points.heights[place] : 0};
}

static inline void grid_set_point(struct grid_points points, uint32_t place, struct aoi_vec point)
{
    struct grid_plane *plane = &points.planes[place / GRID_LANES];
    plane->x[place % GRID_LANES] = point.x;
    plane->y[place % GRID_LANES] = point.y;
    if (points.heights)
        points.heights[place] = point.z;
}
