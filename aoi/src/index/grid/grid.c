#include "index/grid/grid.h"

#include <string.h>

#define MOVE_LOOKAHEAD 8

static bool init(struct aoi_index *index)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_space *space = index->space;
    grid->layers.space = space;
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
    return true;
}

static void release(struct aoi_index *index)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_allocator *allocator = &index->space->allocator;
    aoi_workers_stop(grid->workers, allocator);
    aoi_grid_release_findings(grid);
    aoi_free(allocator, grid->findings);
    aoi_free(allocator, grid->striders);
    aoi_grid_layers_release(&grid->layers);
}

static struct grid_layers *layers_of(struct aoi_index *index)
{
    return &((struct grid *)index)->layers;
}

static bool add(struct aoi_index *index, uint32_t slot)
{
    return aoi_grid_insert(layers_of(index), slot);
}

static AOI_INLINE void fetch_plane(const struct grid_layers *layers, uint32_t slot)
{
    const struct grid_home *home = &layers->homes[slot];
    AOI_PREFETCH(&layers->all[home->layer].cells.now.planes[home->place / GRID_LANES]);
}

static AOI_INLINE void note_step(struct grid *grid, uint32_t slot, float step_squared)
{
    float short_step = grid->layers.usual_reach * GRID_SHORT_STEP;
    if (AOI_UNLIKELY(step_squared > short_step * short_step) &&
        grid->strider_count < grid->strider_room)
        grid->striders[grid->strider_count++] = slot;
    else
        grid->longest_step_squared = aoi_max(step_squared, grid->longest_step_squared);
}

static bool move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    struct grid *grid = (struct grid *)index;
    const struct aoi_space *space = index->space;
    struct grid_home home = grid->layers.homes[slot];
    struct grid_layer *layer = &grid->layers.all[home.layer];
    struct aoi_vec position = aoi_position_of(space, slot);
    /* A store would wait its turn to miss the cache. */
    uint32_t soon = aoi_likely_change(space, MOVE_LOOKAHEAD);
    fetch_plane(&grid->layers, aoi_is_alive(space, soon) ? soon : slot);

    /* On a first move, `from` is the old position, which spares a cache miss. */
    if (space->marks[slot] & AOI_CHANGED)
        from = grid_point(layer->cells.before, home.place);
    layer->changed_count++;
    note_step(grid, slot, grid_step_squared(from, position));

    grid_key key = grid_key_at(&layer->cells, position);
    if (key != home.key)
        return aoi_grid_change_cell(&grid->layers, slot, key);
    grid_set_point(layer->cells.now, home.place, position);
    return true;
}

static bool change_view(struct aoi_index *index, uint32_t slot)
{
    return aoi_grid_change_sight(layers_of(index), slot);
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    aoi_grid_erase(layers_of(index), slot);
}

static void search_circle(const struct aoi_index *index, const struct aoi_box *box,
                          const struct aoi_circle *circle, struct aoi_visitor *visitor)
{
    const struct grid *grid = (const struct grid *)index;
    for (uint32_t left = grid->layers.occupied; left;) {
        const struct grid_cells *cells = &grid->layers.all[grid_next_layer(&left)].cells;
        grid->kernel->search(&(struct grid_search){cells, box, circle, visitor});
    }
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    search_circle(index, box, NULL, visitor);
}

static bool prepare(struct aoi_index *index)
{
    aoi_grid_review(layers_of(index));
    return true;
}

static void settle_all(struct grid_cells *cells)
{
    size_t count = cells->block_count;
    memcpy(cells->before.planes, cells->now.planes, count * sizeof *cells->now.planes);
    if (!cells->is_flat)
        memcpy(cells->before.heights, cells->now.heights, count * GRID_LANES * sizeof(float));
}

/* Makes the new positions the old: of whole layers, if that is quicker than one by one. */
static void settle(struct aoi_index *index)
{
    const struct aoi_space *space = index->space;
    struct grid *grid = (struct grid *)index;
    struct grid_layers *layers = &grid->layers;
    uint32_t unsettled = 0;
    for (uint32_t left = layers->occupied; left;) {
        uint32_t number = grid_next_layer(&left);
        struct grid_layer *layer = &layers->all[number];
        if (layer->changed_count > 0 && space->changed_count > layer->cells.block_count / 2)
            settle_all(&layer->cells);
        else if (layer->changed_count > 0)
            unsettled |= 1u << number;
        layer->changed_count = 0;
    }
    for (uint32_t i = 0; unsettled && i < space->changed_count; i++) {
        uint32_t slot = space->changed[i];
        if (!aoi_is_alive(space, slot))
            continue;
        struct grid_home home = layers->homes[slot];
        if (unsettled >> home.layer & 1)
            grid_set_point(layers->all[home.layer].cells.before, home.place,
                           aoi_position_of(space, slot));
    }
    grid->longest_step_squared = 0;
    grid->strider_count = 0;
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
    .change_view = change_view,
    .remove = remove_entity,
    .search = search,
    .search_circle = search_circle,
    .prepare = prepare,
    .find_pairs = aoi_grid_find_pairs,
    .settle = settle,
    .instruction_set = instruction_set,
};
