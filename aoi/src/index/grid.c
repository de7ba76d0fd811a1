#include "index/grid.h"

#include "index/grid_layout.h"

/* Reviewing reads every entity, so it waits for this many changes for each, or for this much
 * growth. */
#define CHANGES_PER_REVIEW 128
#define GROWTH_PER_REVIEW 4
#define FEWEST_TO_OUTGROW 64

/* A world that is filling up to its expected size is laid out for at most this much growth. */
#define MAX_FORECAST_GROWTH 16

#define MOVE_LOOKAHEAD 8

static uint32_t forecast_count(const struct aoi_space *space)
{
    uint64_t most = (uint64_t)space->alive_count * MAX_FORECAST_GROWTH;
    uint32_t count = space->expected_count < most ? space->expected_count : (uint32_t)most;
    return count > space->alive_count ? count : space->alive_count;
}

static bool review_layout(struct grid *grid, bool is_outgrown)
{
    const struct aoi_space *space = grid->index.space;
    uint32_t entity_count = is_outgrown ? forecast_count(space) : space->alive_count;
    struct grid_layout best = aoi_grid_best_layout(space, entity_count);
    if ((is_outgrown || !aoi_grid_layout_will_do(grid->cells.layout, best)) &&
        !aoi_grid_lay_out(&grid->cells, space, best))
        return false;

    grid->is_forecast = entity_count > space->alive_count;
    bool expects_more = grid->is_forecast && entity_count < space->expected_count;
    uint32_t most = expects_more ? entity_count : GROWTH_PER_REVIEW * grid->cells.cell_count;
    grid->most_entities = most > FEWEST_TO_OUTGROW ? most : FEWEST_TO_OUTGROW;
    grid->changes_until_review = (size_t)space->slot_count * CHANGES_PER_REVIEW;
    grid->reviewed_reach = aoi_typical_reach(space);
    return true;
}

/* Changes, not updates, bring a review on, so a world that is only queried gets them too. */
static inline bool count_change(struct grid *grid)
{
    if (grid->changes_until_review == 0)
        return review_layout(grid, false);
    grid->changes_until_review--;
    return true;
}

static bool init(struct aoi_index *index)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_space *space = index->space;
    grid->kernel = space->portable ? NULL : aoi_grid_avx2_kernel();
    if (!grid->kernel)
        grid->kernel = &aoi_grid_portable_kernel;

    if (space->thread_count > 1) {
        grid->findings =
            aoi_allocate(&space->allocator, space->thread_count * sizeof *grid->findings);
        if (!grid->findings)
            return false;
        grid->workers = aoi_workers_start(&space->allocator, space->thread_count);
        if (!grid->workers)
            return false;
    }
    return review_layout(grid, true);
}

static void release(struct aoi_index *index)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_allocator *allocator = &index->space->allocator;
    aoi_workers_stop(grid->workers, allocator);
    aoi_grid_release_findings(grid);
    aoi_free(allocator, grid->findings);
    aoi_free(allocator, grid->striders);
    aoi_grid_release(&grid->cells);
}

static bool add(struct aoi_index *index, uint32_t slot)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_space *space = index->space;
    bool is_outgrown = space->alive_count >= grid->most_entities;
    return (is_outgrown ? review_layout(grid, true) : count_change(grid)) &&
           AOI_RESERVE(&space->allocator, grid->striders, space->slot_count) &&
           aoi_grid_insert(&grid->cells, slot, aoi_position_of(space, slot));
}

static bool move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    struct grid *grid = (struct grid *)index;
    struct grid_cells *cells = &grid->cells;
    if (!count_change(grid))
        return false;
    struct aoi_vec position = aoi_position_of(index->space, slot);
    uint32_t place = cells->homes[slot].place;
    /* A store would wait its turn to miss the cache. */
    __builtin_prefetch(&cells->now.planes[place / GRID_LANES]);
    uint32_t soon = aoi_likely_change(index->space, MOVE_LOOKAHEAD);
    if (aoi_is_alive(index->space, soon))
        __builtin_prefetch(&cells->now.planes[cells->homes[soon].place / GRID_LANES]);
    /* On a first move, `from` is the old position, which spares a cache miss. */
    if (index->space->marks[slot] & AOI_CHANGED)
        from = grid_point(cells->before, place);
    grid->longest_step = aoi_max(grid_step(from, position), grid->longest_step);

    if (cells->homes[slot].cell != grid_cell_at(cells, position))
        return aoi_grid_change_cell(cells, slot, position);
    grid_set_point(cells->now, place, position);
    return true;
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    aoi_grid_erase(&((struct grid *)index)->cells, slot);
}

static void search_circle(const struct aoi_index *index, const struct aoi_box *box,
                          const struct aoi_circle *circle, struct aoi_visitor *visitor)
{
    const struct grid *grid = (const struct grid *)index;
    struct grid_search search = {&grid->cells, box, circle, visitor};
    grid_gather_box(&grid->cells, box, grid->kernel->visit, &search);
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    search_circle(index, box, NULL, visitor);
}

static bool prepare(struct aoi_index *index)
{
    struct grid *grid = (struct grid *)index;
    float drift = fabsf(aoi_typical_reach(index->space) - grid->reviewed_reach);
    bool is_sound = !grid->is_forecast && drift <= grid->reviewed_reach * GRID_SHORT_STEP;
    return is_sound || review_layout(grid, false);
}

static const char *instruction_set(const struct aoi_index *index)
{
    return ((const struct grid *)index)->kernel->instruction_set;
}

const struct aoi_index_type aoi_grid_index = {
    .name = "grid",
    .state_bytes = sizeof(struct grid),
    .init = init,
    .release = release,
    .add = add,
    .move = move,
    .remove = remove_entity,
    .search = search,
    .search_circle = search_circle,
    .prepare = prepare,
    .find_pairs = aoi_grid_find_pairs,
    .settle = aoi_grid_settle,
    .instruction_set = instruction_set,
};
