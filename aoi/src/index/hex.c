/* Hexagonal towers. Only three hexagons meet at a corner, where four squares do, so a view that is
 * too small to span an edge touches at most three.
 *
 * The hexagons stand on a point, and odd rows are shifted half a column. Distances here are in
 * columns across and rows down. In those units a hexagon reaches 1/2 to each side, and from 2/3
 * down at its middle to 1/3 down at its sides. */
#include "index/parts/lattice.h"

#define SQRT_3 1.7320508075688772

/* A slanted edge is sqrt(3)/2 of its length wide, and must be wider than a view: two reaches. */
#define EDGE_IN_REACHES (4 / SQRT_3)

/* Rounding must not hide an entity on a border from a search that just touches it. */
#define SLACK 1e-6

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    double edge = EDGE_IN_REACHES * survey->reach;
    return aoi_lattice_lay_out((struct aoi_lattice *)index, survey, SQRT_3 * edge, 1.5 * edge);
}

static double shift_of(uint32_t row)
{
    return row % 2 * 0.5;
}

/* The hexagon of a row whose sides enclose that reading. */
static uint32_t column_at(double across, uint32_t row)
{
    return (uint32_t)(across + 0.5 - shift_of(row));
}

/* How far down, or up, a hexagon reaches at some distance to the side of its centre. */
static double height_at(double sideways)
{
    return (1 - sideways) * 2 / 3;
}

/* An entity lies between the centres of two rows, and is in the first unless that stops short. */
static void file(struct aoi_index *index, uint32_t slot)
{
    struct aoi_lattice *lattice = (struct aoi_lattice *)index;
    struct aoi_vec position = aoi_position_of(index->space, slot);
    double across = aoi_ruler_read(&lattice->columns, position.x);
    double down = aoi_ruler_read(&lattice->rows, position.y);

    uint32_t row = (uint32_t)down;
    if (down - row > height_at(fabs(across - column_at(across, row) - shift_of(row))))
        row++;
    aoi_cells_put(&lattice->celled.cells, slot,
                  aoi_lattice_cell(lattice, column_at(across, row), row));
}

static bool init(struct aoi_index *index)
{
    static const struct aoi_layout layout = {aoi_typical_reach, lay_out, file};
    return aoi_surveyed_init(index, &layout);
}

static double gap_to(double value, double low, double high)
{
    return value < low ? low - value : value > high ? value - high : 0;
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct aoi_lattice *lattice = (const struct aoi_lattice *)index;
    double left = aoi_ruler_read(&lattice->columns, box->lower.x);
    double right = aoi_ruler_read(&lattice->columns, box->upper.x);
    double top = aoi_ruler_read(&lattice->rows, box->lower.y);
    double bottom = aoi_ruler_read(&lattice->rows, box->upper.y);

    for (uint32_t row = (uint32_t)top; row < bottom + 1; row++) {
        for (uint32_t column = column_at(left, row); column <= column_at(right, row); column++) {
            double sideways = gap_to(column + shift_of(row), left, right);
            if (gap_to(row, top, bottom) <= height_at(sideways) + SLACK)
                aoi_cells_visit(&lattice->celled.cells, aoi_lattice_cell(lattice, column, row),
                                visitor);
        }
    }
}

const struct aoi_index_type aoi_hex_index = {
    .name = "hex",
    .state_bytes = sizeof(struct aoi_lattice),
    .init = init,
    .search = search,
    AOI_CELLED_HOOKS,
};
