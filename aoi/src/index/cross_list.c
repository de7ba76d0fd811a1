/* The cross-linked list: every entity is a node in a sorted list for each axis. A step moves it a
 * few places in each. Those in a box are a run in every list, so a search takes the shortest run.
 *
 * It needs no cell size and no map, but a run is a strip across the whole world. */
#include "index/parts/axes.h"
#include "index/parts/sorted_list.h"

struct cross_list {
    struct aoi_index index;
    struct aoi_sorted_list axes[3]; /* a node is a slot */
};

static bool reserve(struct cross_list *lists)
{
    const struct aoi_space *space = lists->index.space;
    for (uint32_t axis = 0; axis < space->dimensions; axis++)
        if (!aoi_list_reserve(&lists->axes[axis], space, space->slot_count))
            return false;
    return true;
}

static bool init(struct aoi_index *index)
{
    return reserve((struct cross_list *)index);
}

static void release(struct aoi_index *index)
{
    for (uint32_t axis = 0; axis < index->space->dimensions; axis++)
        aoi_free(&index->space->allocator, ((struct cross_list *)index)->axes[axis].nodes);
}

static void place(struct cross_list *lists, uint32_t slot, bool is_near_old_place)
{
    const struct aoi_space *space = lists->index.space;
    for (uint32_t axis = 0; axis < space->dimensions; axis++) {
        struct aoi_sorted_list *list = &lists->axes[axis];
        double key = aoi_along(aoi_position_of(space, slot), axis);
        aoi_list_put(list, slot, key, is_near_old_place ? slot : aoi_list_guess(list, key));
    }
}

static bool add(struct aoi_index *index, uint32_t slot)
{
    if (!reserve((struct cross_list *)index))
        return false;
    place((struct cross_list *)index, slot, false);
    return true;
}

static bool move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    place((struct cross_list *)index, slot, aoi_is_short_step(index->space, slot, from));
    return true;
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    for (uint32_t axis = 0; axis < index->space->dimensions; axis++)
        aoi_list_remove(&((struct cross_list *)index)->axes[axis], slot);
}

/* The part of one list that a box covers. */
struct run {
    const struct aoi_list_node *nodes;
    uint32_t first;
    double last_key;
};

/* Walks them all in step until one ends, so that a long run costs no more than the shortest. */
static const struct run *shortest_of(const struct run *runs, uint32_t count)
{
    uint32_t at[3] = {runs[0].first, runs[1].first, runs[2].first};
    for (;;) {
        for (uint32_t axis = 0; axis < count; axis++) {
            const struct aoi_list_node *node = &runs[axis].nodes[at[axis]];
            if (!(node->key <= runs[axis].last_key))
                return &runs[axis];
            at[axis] = node->next;
        }
    }
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    struct run runs[3] = {0};
    for (uint32_t axis = 0; axis < index->space->dimensions; axis++) {
        const struct aoi_sorted_list *list = &((const struct cross_list *)index)->axes[axis];
        double first_key = aoi_along(box->lower, axis);
        uint32_t first = aoi_list_seek(list, first_key, aoi_list_guess(list, first_key));
        runs[axis] = (struct run){list->nodes, first, aoi_along(box->upper, axis)};
    }
    struct run run = *shortest_of(runs, index->space->dimensions);
    for (uint32_t slot = run.first; run.nodes[slot].key <= run.last_key;
         slot = run.nodes[slot].next)
        aoi_visit(visitor, slot);
}

const struct aoi_index_type aoi_cross_list_index = {
    .name = "cross-list",
    .state_bytes = sizeof(struct cross_list),
    .init = init,
    .release = release,
    .add = add,
    .move = move,
    .remove = remove_entity,
    .search = search,
};
