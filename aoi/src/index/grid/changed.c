/* The scan for when few have changed. Its cost follows them, and not the size of the world. */
#include "index/grid/look.h"

struct watcher_search {
    struct aoi_visitor visitor;
    const struct grid_scan *scan;
    uint32_t target;
    struct aoi_vec position;
};

/* A watcher that has changed looks around for itself. */
static void take_watchers(struct aoi_visitor *visitor)
{
    const struct watcher_search *search = (const struct watcher_search *)visitor;
    const struct aoi_space *space = search->scan->space;
    struct aoi_vec slack = aoi_vec_all(search->scan->slack);
    uint32_t count = 0;
    for (uint32_t i = 0; i < visitor->count; i++) {
        uint32_t watcher = visitor->slots[count] = visitor->slots[i];
        struct aoi_vec offset = aoi_vec_subtract(aoi_position_of(space, watcher), search->position);
        struct aoi_vec reach = aoi_vec_pad(aoi_vec_add(aoi_sight_of(space, watcher)->reach, slack));
        count += aoi_within_extents(offset, reach) & !(space->marks[watcher] & AOI_CHANGED);
    }
    for (uint32_t i = 0; i < count; i++)
        aoi_pairs_add_if_outdated(search->scan->pairs, space, search->target, visitor->slots[i]);
}

/* With no one sight to look with, each watcher that is near enough is asked by itself. */
static void find_mixed_watchers(const struct grid_scan *scan, uint32_t target,
                                const struct grid_layer *watchers)
{
    struct watcher_search found; /* no initialiser, which would clear the whole batch */
    found.visitor.take = take_watchers;
    found.visitor.count = 0;
    found.scan = scan;
    found.target = target;
    found.position = aoi_position_of(scan->space, target);

    struct aoi_vec reach = aoi_vec_pad(aoi_vec_add(watchers->reach, aoi_vec_all(scan->slack)));
    struct aoi_box box = aoi_box_around(found.position, reach);
    scan->kernel->search(&(struct grid_search){&watchers->cells, &box, NULL, &found.visitor});
    take_watchers(&found.visitor);
}

void aoi_grid_scan_changed(const struct grid_scan *scan, const struct grid_layer *watchers)
{
    const struct aoi_space *space = scan->space;
    const struct grid_layers *layers = scan->layers;
    for (uint32_t i = scan->share; i < space->changed_count; i += scan->share_count) {
        uint32_t slot = space->changed[i];
        if (!aoi_is_alive(space, slot))
            continue;
        bool is_watcher = &layers->all[layers->homes[slot].layer] == watchers;
        for (uint32_t left = is_watcher ? layers->occupied : 0; left;)
            aoi_grid_look_alone(scan, slot, aoi_sight_of(space, slot),
                                &layers->all[grid_next_layer(&left)]);

        /* Among those with its own sight, that look has found its watchers too. */
        if (watchers->is_mixed)
            find_mixed_watchers(scan, slot, watchers);
        else if (!is_watcher)
            aoi_grid_look_alone(scan, slot, &space->views.sights[watchers->sight].sight, watchers);
    }
}
