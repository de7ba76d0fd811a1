/* Where the grid keeps its entities.
 *
 * The table of cells wraps around on every axis, so it has no bounds and its size follows the
 * number of entities, not the size of the map. Far-apart entities may share a cell; the distance
 * test tells them apart. A cell is a chain of blocks, of which only the first may be part full. */
#pragma once

#include "space.h"

#define GRID_LANES 8
#define GRID_AXES 3
#define GRID_MIDDLE_COLUMN (1 << 30)

/* A block is eight entities, and a place is a block's number times eight, plus a lane. Each field
 * has an array of its own, so that a scan's cache lines hold nothing that it doesn't read. */
struct grid_block {
    uint32_t next; /* in its cell, or among the free; 0 is none */
    uint32_t count;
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

/* Where an entity is kept. */
struct grid_home {
    uint32_t place, cell;
};

struct grid_layout {
    uint32_t entity_count; /* this, the reach and the spacing are what it was chosen for */
    float reach, spacing;
    float cell_size;
    uint32_t axis_bits[GRID_AXES]; /* the table is 2^bits cells along each axis */
};

struct grid_cells {
    struct grid_layout layout;
    double cells_per_unit;
    float farthest; /* coordinates beyond this share its column */
    uint32_t masks[GRID_AXES], shifts[GRID_AXES];
    uint32_t cell_count;
    uint32_t *first_blocks; /* by cell */
    struct grid_block *blocks;
    uint32_t block_count, first_free_block;
    struct grid_points now, before; /* the latest positions, and those at the last update */
    uint32_t *slots;                /* by place */
    struct grid_home *homes;        /* by slot */
    bool is_flat;
    const struct aoi_allocator *allocator;
};

/* Moves every entity to a table with this layout. `cells` may be all zeros. */
bool aoi_grid_lay_out(struct grid_cells *cells, const struct aoi_space *space,
                      struct grid_layout layout);
void aoi_grid_release(struct grid_cells *cells);

bool aoi_grid_insert(struct grid_cells *cells, uint32_t slot, struct aoi_vec position);
void aoi_grid_erase(struct grid_cells *cells, uint32_t slot);
bool aoi_grid_change_cell(struct grid_cells *cells, uint32_t slot, struct aoi_vec position);

/* A coordinate's cell before wrapping. It never falls as the coordinate rises. */
static inline uint32_t grid_column(const struct grid_cells *cells, float coordinate)
{
    /* Starting from the middle of the range makes truncation round down. */
    float clamped = aoi_min(aoi_max(coordinate, -cells->farthest), cells->farthest);
    return (uint32_t)(clamped * cells->cells_per_unit + GRID_MIDDLE_COLUMN);
}

/* What a column along one axis adds to a cell's number. */
static inline uint32_t grid_wrap(const struct grid_cells *cells, int axis, uint32_t column)
{
    uint32_t wrapped = column & cells->masks[axis];
    return axis == 0 ? wrapped : wrapped << cells->shifts[axis];
}

static inline uint32_t grid_cell_at(const struct grid_cells *cells, struct aoi_vec position)
{
    uint32_t cell = grid_wrap(cells, 0, grid_column(cells, position.x)) |
                    grid_wrap(cells, 1, grid_column(cells, position.y));
    return cells->is_flat ? cell : cell | grid_wrap(cells, 2, grid_column(cells, position.z));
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
