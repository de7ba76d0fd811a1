/* Where the grid keeps its entities.
 *
 * The table of cells wraps around on every axis, so it has no bounds and its size follows the
 * number of entities, not the size of the map. Far-apart entities may share a cell; the distance
 * test tells them apart. A cell is a chain of blocks, of which only the first may be part full. */
#pragma once

#include "space.h"

#define GRID_LANES 8
#define GRID_AXES 3

/* Eight entities, each field in an array that one instruction can load. Old positions are those of
 * the last update. A NaN x is nowhere: unused lanes have it, and so does a newcomer's old one. */
struct grid_block {
    float x[GRID_LANES], y[GRID_LANES];
    uint32_t slots[GRID_LANES];
    uint32_t next; /* in its cell, or among the free; 0 is none */
    uint32_t count, cell;
    uint32_t padding[GRID_LANES - 3];
    float old_x[GRID_LANES], old_y[GRID_LANES];
    float z[GRID_LANES], old_z[GRID_LANES]; /* on a cache line that a flat scan never reads */
};

struct grid_layout {
    float cell_size;
    uint32_t axis_bits[GRID_AXES]; /* the table is 2^bits cells along each axis */
};

struct grid_cells {
    struct grid_layout layout;
    double cells_per_unit;
    uint32_t masks[GRID_AXES], shifts[GRID_AXES];
    uint32_t cell_count;
    uint32_t *first_blocks; /* by cell */
    struct grid_block *blocks;
    uint32_t block_count, first_free_block;
    uint32_t *places; /* by slot: its block times GRID_LANES, plus its lane */
    bool is_flat;
    const struct aoi_allocator *allocator;
};

/* One entity's lane. It lasts until the cells next change. */
struct grid_place {
    struct grid_block *block;
    uint32_t lane;
};

/* Moves every entity to a table with this layout. `cells` may be all zeros. */
bool aoi_grid_lay_out(struct grid_cells *cells, const struct aoi_space *space,
                      struct grid_layout layout);
void aoi_grid_release(struct grid_cells *cells);

bool aoi_grid_insert(struct grid_cells *cells, uint32_t slot, struct aoi_vec position,
                     struct aoi_vec old_position);
void aoi_grid_erase(struct grid_cells *cells, uint32_t slot);
bool aoi_grid_change_cell(struct grid_cells *cells, uint32_t slot, struct aoi_vec position);

/* A coordinate's cell before wrapping. It never falls as the coordinate rises. */
static inline uint32_t grid_column(const struct grid_cells *cells, float coordinate)
{
    /* Starting from the middle of the range makes truncation round down. */
    const double middle = 1 << 30;
    double column = coordinate * cells->cells_per_unit + middle;
    column = column > 0 ? column : 0;
    return (uint32_t)(column < 2 * middle ? column : 2 * middle);
}

/* What a column along one axis adds to a cell's number. */
static inline uint32_t grid_wrap(const struct grid_cells *cells, int axis, uint32_t column)
{
    return (column & cells->masks[axis]) << cells->shifts[axis];
}

static inline uint32_t grid_cell_at(const struct grid_cells *cells, struct aoi_vec position)
{
    uint32_t cell = grid_wrap(cells, 0, grid_column(cells, position.x)) |
                    grid_wrap(cells, 1, grid_column(cells, position.y));
    return cells->is_flat ? cell : cell | grid_wrap(cells, 2, grid_column(cells, position.z));
}

static inline struct grid_place grid_place_of(const struct grid_cells *cells, uint32_t slot)
{
    uint32_t place = cells->places[slot];
    return (struct grid_place){&cells->blocks[place / GRID_LANES], place % GRID_LANES};
}

static inline struct aoi_vec grid_position(const struct grid_block *block, uint32_t lane,
                                           bool is_flat)
{
    return (struct aoi_vec){block->x[lane], block->y[lane], is_flat ? 0 : block->z[lane]};
}

static inline struct aoi_vec grid_old_position(const struct grid_block *block, uint32_t lane,
                                               bool is_flat)
{
    return (struct aoi_vec){block->old_x[lane], block->old_y[lane],
                            is_flat ? 0 : block->old_z[lane]};
}

static inline void grid_set_position(struct grid_place place, struct aoi_vec position, bool is_flat)
{
    place.block->x[place.lane] = position.x;
    place.block->y[place.lane] = position.y;
    if (!is_flat)
        place.block->z[place.lane] = position.z;
}

static inline void grid_set_old_position(struct grid_place place, struct aoi_vec position,
                                         bool is_flat)
{
    place.block->old_x[place.lane] = position.x;
    place.block->old_y[place.lane] = position.y;
    if (!is_flat)
        place.block->old_z[place.lane] = position.z;
}

#define GRID_NOWHERE ((struct aoi_vec){NAN, 0, 0})
