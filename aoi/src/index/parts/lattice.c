#include "index/parts/lattice.h"

bool aoi_lattice_lay_out(struct aoi_lattice *lattice, const struct aoi_survey *survey, double width,
                         double height)
{
    const struct aoi_box *area = &survey->area;
    double across = (double)area->upper.x - area->lower.x;
    double down = (double)area->upper.y - area->lower.y;
    while ((across / width + 2) * (down / height + 2) > aoi_cell_limit(survey)) {
        width *= 1.25;
        height *= 1.25;
    }
    struct aoi_ruler columns = aoi_ruler_over(area->lower.x, area->upper.x, width);
    struct aoi_ruler rows = aoi_ruler_over(area->lower.y, area->upper.y, height);
    if (!aoi_celled_reset(&lattice->celled, survey, (size_t)columns.mark_count * rows.mark_count))
        return false;
    lattice->columns = columns;
    lattice->rows = rows;
    return true;
}

struct aoi_block aoi_lattice_block(const struct aoi_lattice *lattice, const struct aoi_box *box)
{
    return (struct aoi_block){(uint32_t)aoi_ruler_read(&lattice->columns, box->lower.x),
                              (uint32_t)aoi_ruler_read(&lattice->columns, box->upper.x),
                              (uint32_t)aoi_ruler_read(&lattice->rows, box->lower.y),
                              (uint32_t)aoi_ruler_read(&lattice->rows, box->upper.y)};
}

void aoi_lattice_file(struct aoi_index *index, uint32_t slot)
{
    struct aoi_lattice *lattice = (struct aoi_lattice *)index;
    struct aoi_vec position = aoi_position_of(index->space, slot);
    uint32_t column = (uint32_t)aoi_ruler_read(&lattice->columns, position.x);
    uint32_t row = (uint32_t)aoi_ruler_read(&lattice->rows, position.y);
    aoi_cells_put(&lattice->celled.cells, slot, aoi_lattice_cell(lattice, column, row));
}

void aoi_lattice_search(const struct aoi_index *index, const struct aoi_box *box,
                        struct aoi_visitor *visitor)
{
    const struct aoi_lattice *lattice = (const struct aoi_lattice *)index;
    struct aoi_block block = aoi_lattice_block(lattice, box);
    for (uint32_t row = block.first_row; row <= block.last_row; row++)
        for (uint32_t column = block.first_column; column <= block.last_column; column++)
            aoi_cells_visit(&lattice->celled.cells, aoi_lattice_cell(lattice, column, row),
                            visitor);
}
