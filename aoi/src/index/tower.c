/* Towers: square cells at least as wide as a whole view, so that a view touches at most four. A
 * tower knows who stands in its cell, and also who watches it. A mover looks around in the towers
 * that it watches, and is announced to the watchers of the one where it stands.
 *
 * The few views that are wider than a tower watch the whole map instead. */
#include "index/parts/lattice.h"
#include "index/parts/linked.h"

#define TOWERS_PER_VIEW 4

struct towers {
    struct aoi_lattice lattice;
    struct aoi_cells watches; /* a member is slot * TOWERS_PER_VIEW + one of 0 to 3 */
    uint32_t whole_map;       /* the cell of `watches` after the last tower's */
};

static float widest_usual_reach(const struct aoi_space *space)
{
    return aoi_max(space->views.stats.reach.x, space->views.stats.reach.y);
}

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    struct towers *towers = (struct towers *)index;
    struct aoi_lattice *lattice = &towers->lattice;
    size_t watch_count = (size_t)survey->slot_capacity * TOWERS_PER_VIEW;
    if (!aoi_cells_reserve(&towers->watches, index->space, aoi_cell_limit(survey) + 1,
                           watch_count) ||
        !aoi_lattice_lay_out(lattice, survey, 2.0 * survey->reach, 2.0 * survey->reach))
        return false;
    towers->whole_map = lattice->columns.mark_count * lattice->rows.mark_count;
    aoi_cells_clear(&towers->watches, towers->whole_map + 1, watch_count);
    return true;
}

/* Gives how many there are. */
static uint32_t towers_in_view(const struct towers *towers, uint32_t slot,
                               uint32_t in_view[TOWERS_PER_VIEW])
{
    const struct aoi_space *space = towers->lattice.celled.surveyed.index.space;
    if (!aoi_watches(space, slot))
        return 0;
    struct aoi_box view = aoi_view_box(space, slot);
    struct aoi_block block = aoi_lattice_block(&towers->lattice, &view);
    if (block.last_column - block.first_column > 1 || block.last_row - block.first_row > 1) {
        in_view[0] = towers->whole_map;
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t row = block.first_row; row <= block.last_row; row++)
        for (uint32_t column = block.first_column; column <= block.last_column; column++)
            in_view[count++] = aoi_lattice_cell(&towers->lattice, column, row);
    return count;
}

static void watch(struct towers *towers, uint32_t slot, const uint32_t *in_view, uint32_t count)
{
    for (uint32_t i = 0; i < TOWERS_PER_VIEW; i++)
        aoi_cells_put(&towers->watches, slot * TOWERS_PER_VIEW + i,
                      i < count ? in_view[i] : AOI_NO_CELL);
}

static void file(struct aoi_index *index, uint32_t slot)
{
    struct towers *towers = (struct towers *)index;
    uint32_t in_view[TOWERS_PER_VIEW];
    watch(towers, slot, in_view, towers_in_view(towers, slot, in_view));
    aoi_lattice_file(index, slot);
}

static bool init(struct aoi_index *index)
{
    static const struct aoi_layout layout = {widest_usual_reach, lay_out, file};
    return aoi_surveyed_init(index, &layout);
}

static void release(struct aoi_index *index)
{
    aoi_cells_release(&((struct towers *)index)->watches, index->space);
    aoi_celled_release(index);
}

static bool change_view(struct aoi_index *index, uint32_t slot)
{
    file(index, slot);
    return true;
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    watch((struct towers *)index, slot, NULL, 0);
    aoi_celled_remove(index, slot);
}

struct lookout {
    struct aoi_visitor visitor;
    const struct aoi_space *space;
    struct aoi_pairs *pairs;
    struct aoi_box view;
    uint32_t watcher;
};

static void take_targets(struct aoi_visitor *visitor)
{
    const struct lookout *lookout = (const struct lookout *)visitor;
    for (uint32_t i = 0; i < visitor->count; i++)
        if (aoi_box_holds(&lookout->view, aoi_position_of(lookout->space, visitor->slots[i])))
            aoi_pairs_add_if_outdated(lookout->pairs, lookout->space, lookout->watcher,
                                      visitor->slots[i]);
}

static void look_around(const struct aoi_index *index, uint32_t watcher, struct aoi_pairs *pairs)
{
    struct lookout lookout = {.space = index->space,
                              .pairs = pairs,
                              .view = aoi_view_box(index->space, watcher),
                              .watcher = watcher};
    aoi_search(index, &lookout.view, &lookout.visitor, take_targets);
}

/* A watcher that has changed looks around for itself. */
static void announce(const struct towers *towers, uint32_t tower, uint32_t target,
                     struct aoi_pairs *pairs)
{
    const struct aoi_space *space = towers->lattice.celled.surveyed.index.space;
    const struct aoi_cells *watches = &towers->watches;
    for (uint32_t member = watches->firsts[tower]; member; member = watches->members[member].next) {
        uint32_t watcher = member / TOWERS_PER_VIEW;
        if (space->marks[watcher] & AOI_CHANGED)
            continue;
        struct aoi_box view = aoi_view_box(space, watcher);
        if (aoi_box_holds(&view, aoi_position_of(space, target)))
            aoi_pairs_add_if_outdated(pairs, space, watcher, target);
    }
}

static void find_pairs(struct aoi_index *index, struct aoi_pairs *pairs)
{
    const struct towers *towers = (const struct towers *)index;
    const struct aoi_space *space = index->space;
    for (uint32_t i = 0; i < space->changed_count; i++) {
        uint32_t slot = space->changed[i];
        if (!aoi_is_alive(space, slot))
            continue;
        if (aoi_watches(space, slot))
            look_around(index, slot, pairs);
        announce(towers, towers->lattice.celled.cells.members[slot].cell, slot, pairs);
        announce(towers, towers->whole_map, slot, pairs);
        aoi_pairs_add_departed(pairs, space, slot);
    }
}

const struct aoi_index_type aoi_tower_index = {
    .name = "tower",
    .state_bytes = sizeof(struct towers),
    .init = init,
    .release = release,
    .change_view = change_view,
    .remove = remove_entity,
    .search = aoi_lattice_search,
    .find_pairs = find_pairs,
    AOI_SURVEYED_HOOKS,
};
