#include "index/grid/layout.h"

#define MIN_CELL_SIZE 1e-12f
#define MAX_CELL_SIZE 1e18f
#define SPACING_TOLERANCE 1.4f
#define FINE_SPACING_TOLERANCE 1.05f /* in a large layer, for how many cells make up the reach */
#define BLOCKS_IN_LARGE_LAYER 256
#define MAX_CELLS_IN_REACH 3
#define SPACINGS_IN_SPLIT_CELL 1.0f /* at least, which is about a block */

#define CELLMATES_WANTED (GRID_LANES * 0.875)
#define FEWEST_TO_MEASURE 32

/* Nearly empty cells say that they should be larger, but not by how much. */
#define MAX_SPACING_GROWTH 4

struct occupancy {
    double entity_count;
    double cellmate_count; /* summed over the entities */
};

/* No cell size would part such entities, as in a pool of them that is parked out of the way. */
static bool is_on_one_spot(const struct grid_cells *cells, uint32_t full_block)
{
    struct aoi_vec first = grid_point(cells->now, full_block * GRID_LANES);
    struct aoi_vec last = grid_point(cells->now, (full_block + 1) * GRID_LANES - 1);
    return first.x == last.x && first.y == last.y && first.z == last.z;
}

static struct occupancy measure_occupancy(const struct grid_cells *cells)
{
    const struct grid_block *blocks = cells->blocks;
    struct occupancy occupancy = {0};
    for (uint32_t first = 1; first < cells->block_count; first++) {
        if (blocks[first].key == GRID_NO_KEY)
            continue;
        double count = cells->counts[first];
        for (uint32_t block = blocks[first].next; block; block = blocks[block].next)
            count += is_on_one_spot(cells, block) ? 0 : GRID_LANES;
        occupancy.entity_count += count;
        occupancy.cellmate_count += count * (count - 1);
    }
    return occupancy;
}

/* It goes by how many share the average entity's cell. Unlike the area of the map, that is not
 * misled by the emptiness between towns. */
static float measure_spacing(const struct grid_cells *cells, float growth)
{
    struct occupancy occupancy = measure_occupancy(cells);
    if ((growth > 1 ? occupancy.cellmate_count : occupancy.entity_count) < FEWEST_TO_MEASURE)
        return 0;
    double volume_ratio =
        CELLMATES_WANTED * occupancy.entity_count / (growth * (occupancy.cellmate_count + 1));
    float ratio = (float)(cells->is_flat ? sqrt(volume_ratio) : cbrt(volume_ratio));
    return aoi_min(cells->cell_size * aoi_min(ratio, MAX_SPACING_GROWTH), MAX_CELL_SIZE);
}

/* A cell is a little wider than a view's reach, so that a watcher needs only the ring around its
 * own. Where that would leave blocks nearly empty it is wider, and where it would fill many it is a
 * half or a third of that, which fits the view more closely. */
static float cell_size_for(float reach, float spacing)
{
    if (reach == 0 && spacing == 0)
        return 1;
    /* A hair more, so that rounding never calls for another ring of cells. */
    float size = aoi_min(reach * (1.002f + 2 * GRID_SHORT_STEP), MAX_CELL_SIZE);
    if (spacing > 0)
        size /= aoi_max(
            1, aoi_min(floorf(size / (SPACINGS_IN_SPLIT_CELL * spacing)), MAX_CELLS_IN_REACH));
    return aoi_max(aoi_max(size, spacing), MIN_CELL_SIZE);
}

struct grid_layout aoi_grid_best_layout(const struct grid_cells *cells, float reach, float growth)
{
    float spacing = measure_spacing(cells, growth);
    float cell_size = cell_size_for(reach, spacing);
    float entities_per_block = cell_size > spacing ? GRID_LANES * 0.75f : GRID_LANES * 0.625f;
    return (struct grid_layout){
        .reach = reach,
        .spacing = spacing,
        .cell_size = cell_size,
        .block_count = (size_t)((float)cells->entity_count * growth / entities_per_block)};
}

static bool is_near(float a, float b, float ratio)
{
    return a <= b * ratio && b <= a * ratio;
}

bool aoi_grid_layout_will_do(struct grid_layout current, struct grid_layout best)
{
    bool is_fine = best.block_count >= BLOCKS_IN_LARGE_LAYER && best.cell_size > best.spacing;
    return is_near(current.cell_size, best.cell_size, 1 + GRID_SHORT_STEP) ||
           (is_near(current.reach, best.reach, 1 + GRID_SHORT_STEP) &&
            (best.spacing == 0 || is_near(current.spacing, best.spacing,
                                          is_fine ? FINE_SPACING_TOLERANCE : SPACING_TOLERANCE)));
}
