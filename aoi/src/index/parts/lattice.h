/* Rows and columns of cells over the surveyed area, in x and y. Whatever lies outside belongs to
 * the nearest cell on the rim. */
#pragma once

#include "index/parts/celled.h"

/* Equal steps along one axis. */
struct aoi_ruler {
    double origin, steps_per_unit;
    uint32_t mark_count;
};

static inline struct aoi_ruler aoi_ruler_over(float lower, float upper, double step)
{
    return (struct aoi_ruler){lower, 1 / step, (uint32_t)(((double)upper - lower) / step) + 2};
}

/* From 0 to the last mark. It never falls as the coordinate rises. */
static inline double aoi_ruler_read(const struct aoi_ruler *ruler, float coordinate)
{
    double steps = (coordinate - ruler->origin) * ruler->steps_per_unit;
    double last = ruler->mark_count - 1;
    return steps < 0 ? 0 : steps > last ? last : steps;
}

/* An index on a lattice begins with this, or needs no more. */
struct aoi_lattice {
    struct aoi_celled celled;
    struct aoi_ruler columns, rows;
};

/* The cells from one corner to the other, both included. */
struct aoi_block {
    uint32_t first_column, last_column, first_row, last_row;
};

/* Cells are `width` by `height`, or as many times larger as the limit on their number demands. */
bool aoi_lattice_lay_out(struct aoi_lattice *lattice, const struct aoi_survey *survey, double width,
                         double height);

static inline uint32_t aoi_lattice_cell(const struct aoi_lattice *lattice, uint32_t column,
                                        uint32_t row)
{
    return row * lattice->columns.mark_count + column;
}

/* ---- For square cells ---- */

struct aoi_block aoi_lattice_block(const struct aoi_lattice *lattice, const struct aoi_box *box);
void aoi_lattice_file(struct aoi_index *index, uint32_t slot);
void aoi_lattice_search(const struct aoi_index *index, const struct aoi_box *box,
                        struct aoi_visitor *visitor);
