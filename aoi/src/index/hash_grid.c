/* A spatial hash: cubic cells as wide as a view reaches, with no array behind them. A cell's
 * coordinates are hashed to a bucket, so empty space costs nothing and the map has no edge. */
#include "index/parts/celled.h"

struct hash_grid {
    struct aoi_celled celled; /* its "cells" are the buckets */
    float cells_per_unit;
    uint32_t bucket_count;
};

struct cell {
    int32_t x, y, z;
};

static struct cell cell_at(const struct hash_grid *grid, struct aoi_vec position)
{
    return (struct cell){aoi_cell_of(position.x, grid->cells_per_unit),
                         aoi_cell_of(position.y, grid->cells_per_unit),
                         aoi_cell_of(position.z, grid->cells_per_unit)};
}

static uint32_t bucket_of(const struct hash_grid *grid, struct cell cell)
{
    uint32_t hash = (uint32_t)cell.x * 0x9e3779b1u + (uint32_t)cell.y * 0x85ebca77u +
                    (uint32_t)cell.z * 0xc2b2ae3du;
    return (uint32_t)((uint64_t)hash * grid->bucket_count >> 32);
}

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    struct hash_grid *grid = (struct hash_grid *)index;
    if (!aoi_celled_reset(&grid->celled, survey, survey->slot_capacity))
        return false;
    grid->bucket_count = survey->slot_capacity;
    grid->cells_per_unit = 1 / survey->reach;
    return true;
}

static void file(struct aoi_index *index, uint32_t slot)
{
    struct hash_grid *grid = (struct hash_grid *)index;
    struct cell cell = cell_at(grid, aoi_position_of(index->space, slot));
    aoi_cells_put(&grid->celled.cells, slot, bucket_of(grid, cell));
}

static bool init(struct aoi_index *index)
{
    static const struct aoi_layout layout = {aoi_typical_reach, lay_out, file};
    return aoi_surveyed_init(index, &layout);
}

/* Other cells may share the bucket. Their entities are left to their own visit. */
static void visit_cell(const struct hash_grid *grid, struct cell cell, struct aoi_visitor *visitor)
{
    const struct aoi_cells *buckets = &grid->celled.cells;
    const struct aoi_space *space = grid->celled.surveyed.index.space;
    for (uint32_t slot = buckets->firsts[bucket_of(grid, cell)]; slot;
         slot = buckets->members[slot].next) {
        struct cell own = cell_at(grid, aoi_position_of(space, slot));
        if (own.x == cell.x && own.y == cell.y && own.z == cell.z)
            aoi_visit(visitor, slot);
    }
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct hash_grid *grid = (const struct hash_grid *)index;
    struct cell first = cell_at(grid, box->lower), last = cell_at(grid, box->upper);
    if (index->space->dimensions == 2)
        first.z = last.z = 0;

    /* A giant view has more cells than the table has buckets. */
    double cell_count = (last.x - first.x + 1.0) * (last.y - first.y + 1) * (last.z - first.z + 1);
    if (cell_count > grid->bucket_count) {
        for (uint32_t bucket = 0; bucket < grid->bucket_count; bucket++)
            aoi_cells_visit(&grid->celled.cells, bucket, visitor);
        return;
    }
    for (int32_t z = first.z; z <= last.z; z++)
        for (int32_t y = first.y; y <= last.y; y++)
            for (int32_t x = first.x; x <= last.x; x++)
                visit_cell(grid, (struct cell){x, y, z}, visitor);
}

const struct aoi_index_type aoi_hash_grid_index = {
    .name = "hash-grid",
    .state_bytes = sizeof(struct hash_grid),
    .init = init,
    .search = search,
    AOI_CELLED_HOOKS,
};
