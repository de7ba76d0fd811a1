#include "index/grid/layers.h"

#include "index/index.h"

#define REACH_RATIO 4 /* from one assorted layer to the next */

/* A sight gets the common layer if at least one watcher in so many has it. */
#define COMMON_RATIO 4
#define USUAL_REACH_TOLERANCE 1.25f

/* A layer is reviewed when it has refiled as many entities as half of those it has, and this many
 * more. Moves within a cell count for a little, since a crowd can gather inside a large one. */
#define FEWEST_TO_REVIEW 16
#define MOVES_PER_REFILING 32
#define LONE_CHANGES_PER_REVIEW 16

/* Each layout gives a better measure for the next. */
#define MAX_LAYOUTS_IN_REVIEW 4

/* A world that is filling up to its expected size is laid out for at most this much growth. */
#define MAX_FORECAST_GROWTH 16

/* Arrays are cut down when they are this many times, and this many items, larger than needed. */
#define OVERSIZE_RATIO 3
#define TOLERATED_ITEMS 32

static void release_layer(struct grid_layer *layer, const struct aoi_allocator *allocator)
{
    aoi_grid_cells_release(&layer->cells);
    aoi_grid_rows_release(&layer->rows, allocator);
}

void aoi_grid_layers_release(struct grid_layers *layers)
{
    for (uint32_t i = 0; i < GRID_LAYER_COUNT; i++)
        release_layer(&layers->all[i], &layers->space->allocator);
    aoi_free(&layers->space->allocator, layers->homes);
}

/* ---- Cell sizes ---- */

static bool lay_out(struct grid_layers *layers, struct grid_layer *layer, struct grid_layout layout)
{
    struct grid_cells fresh;
    if (!aoi_grid_cells_init(&fresh, layers->space, layout.cell_size, layout.block_count) ||
        !aoi_grid_cells_copy(&fresh, &layer->cells)) {
        aoi_grid_cells_release(&fresh);
        return false;
    }
    release_layer(layer, &layers->space->allocator);
    layer->cells = fresh;
    layer->layout = layout;

    for (uint32_t first = 1; first < fresh.block_count; first++) {
        grid_key key = fresh.blocks[first].key;
        for (uint32_t block = first; key != GRID_NO_KEY && block; block = fresh.blocks[block].next)
            for (uint32_t lane = 0, place = block * GRID_LANES; lane < fresh.counts[block]; lane++)
                layers->homes[fresh.slots[place + lane]] =
                    (struct grid_home){key, place + lane, (uint32_t)(layer - layers->all)};
    }
    return true;
}

/* The reach that a layer is mostly searched with. */
static float searching_reach(const struct grid_layers *layers, const struct grid_layer *layer)
{
    bool is_common = layer == &layers->all[GRID_COMMON_LAYER] && layer->cells.entity_count > 0;
    return is_common ? aoi_vec_largest(layer->reach) : layers->usual_reach;
}

static float expected_growth(const struct grid_layers *layers)
{
    const struct aoi_space *space = layers->space;
    float growth = (float)space->expected_count / (float)(space->alive_count + 1);
    return layers->has_updated ? 1 : aoi_min(aoi_max(growth, 1), MAX_FORECAST_GROWTH);
}

static bool is_oversized(size_t capacity, size_t needed)
{
    return capacity > OVERSIZE_RATIO * needed + TOLERATED_ITEMS;
}

static void review_layer(struct grid_layers *layers, struct grid_layer *layer)
{
    const struct grid_cells *cells = &layer->cells;
    layer->refiled_count = 0;
    for (uint32_t i = 0; i < MAX_LAYOUTS_IN_REVIEW; i++) {
        struct grid_layout best =
            aoi_grid_best_layout(cells, searching_reach(layers, layer), expected_growth(layers));
        bool will_do = aoi_grid_layout_will_do(layer->layout, best) &&
                       !is_oversized(cells->block_count, cells->cell_count + best.block_count);
        if (will_do || !lay_out(layers, layer, best))
            return;
    }
}

static inline bool is_due_for_review(const struct grid_layer *layer)
{
    return layer->refiled_count > layer->cells.entity_count / 2 + FEWEST_TO_REVIEW;
}

/* ---- Filing ---- */

static float width_of(const struct aoi_space *space, uint32_t slot)
{
    return aoi_vec_largest(aoi_sight_of(space, slot)->reach);
}

static AOI_INLINE uint32_t layer_for(struct grid_layers *layers, uint32_t slot)
{
    const struct aoi_space *space = layers->space;
    uint32_t sight = space->entities[slot].sight;
    if (sight == AOI_BLIND)
        return GRID_BLIND_LAYER;
    if (layers->usual_reach == 0) {
        layers->common_sight = sight;
        layers->usual_reach = width_of(space, slot);
        layers->has_new_reach = true;
    }
    if (sight == layers->common_sight)
        return GRID_COMMON_LAYER;

    layers->assorted_since_sorting++;
    uint32_t layer = GRID_ASSORTED_LAYER;
    float limit = layers->usual_reach * REACH_RATIO;
    for (; layer + 1 < GRID_LAYER_COUNT && width_of(space, slot) > limit; layer++)
        limit *= REACH_RATIO;
    return layer;
}

static AOI_INLINE bool make_room(struct grid_layers *layers, struct grid_layer *layer)
{
    if (!layer->cells.table &&
        !lay_out(layers, layer, aoi_grid_best_layout(&layer->cells, layers->usual_reach, 1)))
        return false;
    return grid_cells_make_room(&layer->cells);
}

/* Makes what the layer says of its entities' sights true of one more. */
static AOI_INLINE void include_sight(struct grid_layer *layer, bool is_first,
                                     const struct aoi_space *space, uint32_t slot)
{
    uint32_t sight = space->entities[slot].sight;
    if (is_first) {
        layer->sight = sight;
        layer->is_mixed = false;
        layer->reach = aoi_sight_of(space, slot)->reach;
    } else if (sight != layer->sight || layer->is_mixed) {
        layer->is_mixed = true;
        layer->reach = aoi_vec_max(layer->reach, aoi_sight_of(space, slot)->reach);
    }
}

/* Changes, not updates, bring a review on, so a world that is only queried gets them too. */
static AOI_INLINE void count_refiling(struct grid_layers *layers, struct grid_layer *layer)
{
    layer->refiled_count++;
    if (is_due_for_review(layer))
        review_layer(layers, layer);
}

static AOI_INLINE void enter(struct grid_layers *layers, uint32_t slot, uint32_t number)
{
    struct grid_layer *layer = &layers->all[number];
    struct aoi_vec position = aoi_position_of(layers->space, slot);
    grid_key key = grid_key_at(&layer->cells, position);
    include_sight(layer, layer->cells.entity_count == 0, layers->space, slot);
    layers->homes[slot] =
        (struct grid_home){key, aoi_grid_cells_append(&layer->cells, key, slot, position), number};
    layers->occupied |= 1u << number;
    layer->changed_count++;
}

bool aoi_grid_insert(struct grid_layers *layers, uint32_t slot)
{
    const struct aoi_space *space = layers->space;
    uint32_t number = layer_for(layers, slot);
    if ((slot >= AOI_CAPACITY(layers->homes) &&
         !AOI_RESIZE(&space->allocator, layers->homes, AOI_CAPACITY(space->entities))) ||
        !make_room(layers, &layers->all[number]))
        return false;
    enter(layers, slot, number);
    count_refiling(layers, &layers->all[number]);
    return true;
}

void aoi_grid_erase(struct grid_layers *layers, uint32_t slot)
{
    struct grid_home home = layers->homes[slot];
    struct grid_layer *layer = &layers->all[home.layer];
    layers->homes[aoi_grid_cells_erase(&layer->cells, home.key, home.place)].place = home.place;
    layer->refiled_count++;
    if (layer->cells.entity_count == 0)
        layers->occupied &= ~(1u << home.layer);
}

bool aoi_grid_change_cell(struct grid_layers *layers, uint32_t slot, grid_key key)
{
    struct grid_home *home = &layers->homes[slot];
    struct grid_layer *layer = &layers->all[home->layer];
    struct grid_cells *cells = &layer->cells;
    if (!grid_cells_make_room(cells))
        return false;
    struct aoi_vec old_position = grid_point(cells->before, home->place);
    layers->homes[aoi_grid_cells_erase(cells, home->key, home->place)].place = home->place;
    home->key = key;
    home->place = aoi_grid_cells_append(cells, key, slot, aoi_position_of(layers->space, slot));
    grid_set_point(cells->before, home->place, old_position);
    count_refiling(layers, layer);
    return true;
}

static bool change_layer(struct grid_layers *layers, uint32_t slot, uint32_t number)
{
    struct grid_layer *layer = &layers->all[number];
    if (!make_room(layers, layer))
        return false;
    const struct grid_home *home = &layers->homes[slot];
    struct aoi_vec old_position = grid_point(layers->all[home->layer].cells.before, home->place);
    aoi_grid_erase(layers, slot);
    enter(layers, slot, number);
    grid_set_point(layer->cells.before, home->place, old_position);
    count_refiling(layers, layer);
    return true;
}

bool aoi_grid_change_sight(struct grid_layers *layers, uint32_t slot)
{
    return change_layer(layers, slot, layer_for(layers, slot));
}

/* ---- Reviews ---- */

static uint32_t best_common_sight(const struct aoi_views *views)
{
    uint32_t sight = views->stats.common_sight;
    bool is_common = views->sights[sight].holder_count >= views->stats.watcher_count / COMMON_RATIO;
    return is_common ? sight : AOI_BLIND;
}

static bool is_sorting_outdated(const struct grid_layers *layers)
{
    const struct aoi_space *space = layers->space;
    float reach = aoi_typical_reach(space);
    return space->views.stats.watcher_count > 0 &&
           (best_common_sight(&space->views) != layers->common_sight ||
            reach > layers->usual_reach * USUAL_REACH_TOLERANCE ||
            reach * USUAL_REACH_TOLERANCE < layers->usual_reach ||
            layers->assorted_since_sorting > space->slot_count / 4);
}

/* Also tightens each layer's reach, which only grows as watchers come and go. */
static void sort_watchers(struct grid_layers *layers)
{
    const struct aoi_space *space = layers->space;
    layers->common_sight = best_common_sight(&space->views);
    layers->usual_reach = aoi_typical_reach(space);
    layers->has_new_reach = true;
    for (uint32_t slot = 1; slot < space->slot_count; slot++) {
        uint32_t number = aoi_watches(space, slot) ? layer_for(layers, slot) : GRID_BLIND_LAYER;
        if (number != GRID_BLIND_LAYER && number != layers->homes[slot].layer)
            change_layer(layers, slot, number);
    }
    for (uint32_t slot = 1, begun = 0; slot < space->slot_count; slot++) {
        if (!aoi_watches(space, slot))
            continue;
        uint32_t number = layers->homes[slot].layer;
        include_sight(&layers->all[number], !(begun >> number & 1), space, slot);
        begun |= 1u << number;
    }
    layers->changes_since_sorting = layers->assorted_since_sorting = 0;
}

static void release_unused(struct grid_layers *layers)
{
    const struct aoi_space *space = layers->space;
    for (uint32_t i = 0; i < GRID_LAYER_COUNT; i++)
        if (layers->all[i].cells.entity_count == 0 &&
            layers->all[i].cells.block_count > TOLERATED_ITEMS)
            release_layer(&layers->all[i], &space->allocator);
    if (AOI_CAPACITY(layers->homes) > AOI_CAPACITY(space->entities))
        AOI_RESIZE(&space->allocator, layers->homes, AOI_CAPACITY(space->entities));
}

void aoi_grid_review(struct grid_layers *layers)
{
    const struct aoi_space *space = layers->space;
    layers->changes_since_sorting += space->changed_count;
    if (layers->changes_since_sorting >= space->slot_count / 2 && is_sorting_outdated(layers))
        sort_watchers(layers);

    bool is_overdue = layers->has_new_reach || !layers->has_updated;
    /* Those who update after each change are spared the rest, most times. */
    if (space->changed_count == 1 && !is_overdue &&
        layers->changes_since_sorting % LONE_CHANGES_PER_REVIEW != 0)
        return;
    layers->has_new_reach = false;
    layers->has_updated = true;
    for (uint32_t left = layers->occupied; left;) {
        struct grid_layer *layer = &layers->all[grid_next_layer(&left)];
        layer->refiled_count += layer->changed_count / MOVES_PER_REFILING;
        if (is_overdue || is_due_for_review(layer))
            review_layer(layers, layer);
    }
    release_unused(layers);
}
