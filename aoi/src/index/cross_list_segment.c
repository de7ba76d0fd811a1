/* The cross-linked list with segments, also known as sweep and prune. In the lists for x and y, an
 * entity has a node for its point and one for each edge of its view. A point can enter or leave a
 * view's box only by passing an edge, so a step searches for nothing: it swaps a few nodes, and
 * each swap of a point with an edge may start or end an overlap. An update then looks only at the
 * overlaps of those that changed.
 *
 *     x:  [A ---- [B ---- A ---- B ---- A] ---- C ---- B]      A holds B; B holds A and C
 */
#include "index/parts/axes.h"
#include "index/parts/linked.h"
#include "index/parts/overlaps.h"
#include "index/parts/sorted_list.h"

#define AXES 2

enum part {
    POINT,
    LOWER_EDGE,
    UPPER_EDGE,
    PARTS
};

struct segments {
    struct aoi_index index;
    struct aoi_sorted_list axes[AXES]; /* a node is slot * PARTS + part */
    struct aoi_overlaps overlaps;
    bool is_damaged; /* memory ran out, and until mend() runs only the points are right */
};

static uint32_t node_of(uint32_t slot, enum part part)
{
    return slot * PARTS + part;
}

static uint32_t part_count(const struct aoi_space *space, uint32_t slot)
{
    return aoi_watches(space, slot) ? PARTS : 1;
}

/* An edge lies a hair outside the view, between two floats, so that it never ties with a point. */
static double key_of(const struct aoi_space *space, uint32_t slot, enum part part, uint32_t axis)
{
    if (part == POINT)
        return aoi_along(aoi_position_of(space, slot), axis);
    struct aoi_box view = aoi_view_box(space, slot);
    double edge = aoi_along(part == LOWER_EDGE ? view.lower : view.upper, axis);
    double hair = fabs(edge) * 1e-12 + DBL_MIN;
    return part == LOWER_EDGE ? edge - hair : edge + hair;
}

/* Starts or ends the overlap, to agree with the lists. The blind have NaN for edges. */
static void review(struct segments *self, uint32_t watcher, uint32_t target)
{
    bool holds = watcher != target;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        const struct aoi_list_node *nodes = self->axes[axis].nodes;
        double point = nodes[node_of(target, POINT)].key;
        holds &= nodes[node_of(watcher, LOWER_EDGE)].key < point;
        holds &= point < nodes[node_of(watcher, UPPER_EDGE)].key;
    }
    uint32_t record = aoi_overlaps_find(&self->overlaps, watcher, target);
    if (record && !holds)
        aoi_overlaps_remove(&self->overlaps, record);
    else if (!record && holds && !self->is_damaged)
        self->is_damaged = !aoi_overlaps_add(&self->overlaps, self->index.space, watcher, target);
}

static void pass(struct segments *self, uint32_t node, uint32_t other)
{
    if (node % PARTS == POINT && other % PARTS != POINT)
        review(self, other / PARTS, node / PARTS);
    else if (node % PARTS != POINT && other % PARTS == POINT)
        review(self, node / PARTS, other / PARTS);
}

/* Moves a node to a new key, past each node on the way. */
static void sweep(struct segments *self, struct aoi_sorted_list *list, uint32_t node, double key)
{
    const struct aoi_list_node *nodes = list->nodes, old = nodes[node];
    aoi_list_put(list, node, key, node);
    if (key > old.key)
        for (uint32_t at = nodes[old.previous].next; at != node; at = nodes[at].next)
            pass(self, node, at);
    else
        for (uint32_t at = nodes[old.next].previous; at != node; at = nodes[at].previous)
            pass(self, node, at);
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct aoi_sorted_list *list = &((const struct segments *)index)->axes[0];
    uint32_t node = aoi_list_seek(list, box->lower.x, aoi_list_guess(list, box->lower.x));
    for (; list->nodes[node].key <= box->upper.x; node = list->nodes[node].next)
        if (node % PARTS == POINT)
            aoi_visit(visitor, node / PARTS);
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    struct segments *self = (struct segments *)index;
    aoi_overlaps_remove_all_of(&self->overlaps, slot);
    for (uint32_t axis = 0; axis < AXES; axis++)
        for (enum part part = POINT; part < PARTS; part++)
            aoi_list_remove(&self->axes[axis], node_of(slot, part));
}

static void put(struct aoi_sorted_list *list, uint32_t node, double key)
{
    aoi_list_put(list, node, key, aoi_list_guess(list, key));
}

static void meet(struct segments *self, uint32_t slot, uint32_t other)
{
    review(self, slot, other);
    review(self, other, slot);
}

struct arrival {
    struct aoi_visitor visitor;
    struct segments *self;
    struct aoi_box box;
    uint32_t slot;
};

static void meet_neighbours(struct aoi_visitor *visitor)
{
    struct arrival *arrival = (struct arrival *)visitor;
    for (uint32_t i = 0; i < visitor->count; i++) {
        float y = aoi_position_of(arrival->self->index.space, visitor->slots[i]).y;
        if (y >= arrival->box.lower.y && y <= arrival->box.upper.y)
            meet(arrival->self, arrival->slot, visitor->slots[i]);
    }
}

/* For an add, a jump or a new view, where sweeping would pass much of the world. Rounding can put
 * an edge up to twice its reach from its watcher. */
static void place_afresh(struct segments *self, uint32_t slot)
{
    const struct aoi_space *space = self->index.space;
    remove_entity(&self->index, slot);
    for (uint32_t axis = 0; axis < AXES; axis++)
        for (enum part part = POINT; part < part_count(space, slot); part++)
            put(&self->axes[axis], node_of(slot, part), key_of(space, slot, part, axis));

    const struct aoi_view_stats *stats = &space->views.stats;
    struct aoi_vec reach = aoi_vec_max(stats->reach, aoi_sight_of(space, slot)->reach);
    struct arrival arrival = {
        .self = self,
        .box = aoi_box_around(aoi_position_of(space, slot), aoi_vec_add(reach, reach)),
        .slot = slot,
    };
    if (stats->watcher_count > 0)
        aoi_search(&self->index, &arrival.box, &arrival.visitor, meet_neighbours);
    for (uint32_t i = 0; i < stats->unusual_count; i++)
        meet(self, slot, stats->unusual[i]);
}

/* Every change begins with this, so that any damage that it finds afterwards is its own. */
static bool mend(struct aoi_index *index)
{
    struct segments *self = (struct segments *)index;
    if (!self->is_damaged)
        return true;
    self->is_damaged = false;
    for (uint32_t slot = 1; slot < index->space->slot_count && !self->is_damaged; slot++)
        if (aoi_is_alive(index->space, slot))
            place_afresh(self, slot);
    return !self->is_damaged;
}

static bool reserve(struct aoi_index *index)
{
    struct segments *self = (struct segments *)index;
    for (uint32_t axis = 0; axis < AXES; axis++)
        if (!aoi_list_reserve(&self->axes[axis], index->space, index->space->slot_count * PARTS))
            return false;
    return aoi_overlaps_reserve(&self->overlaps, index->space);
}

static void release(struct aoi_index *index)
{
    struct segments *self = (struct segments *)index;
    for (uint32_t axis = 0; axis < AXES; axis++)
        aoi_free(&index->space->allocator, self->axes[axis].nodes);
    aoi_overlaps_release(&self->overlaps, index->space);
}

static bool change_view(struct aoi_index *index, uint32_t slot)
{
    struct segments *self = (struct segments *)index;
    if (mend(index))
        place_afresh(self, slot);
    return !self->is_damaged;
}

static bool add(struct aoi_index *index, uint32_t slot)
{
    if (!reserve(index))
        return false;
    if (change_view(index, slot))
        return true;
    remove_entity(index, slot);
    return false;
}

static void step(struct segments *self, uint32_t slot)
{
    const struct aoi_space *space = self->index.space;
    for (uint32_t axis = 0; axis < AXES; axis++)
        for (enum part part = POINT; part < part_count(space, slot); part++)
            sweep(self, &self->axes[axis], node_of(slot, part), key_of(space, slot, part, axis));
}

static bool move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    struct segments *self = (struct segments *)index;
    if (mend(index))
        (aoi_is_short_step(index->space, slot, from) ? step : place_afresh)(self, slot);
    for (uint32_t axis = 0; axis < AXES && self->is_damaged; axis++)
        put(&self->axes[axis], node_of(slot, POINT), aoi_along(from, axis));
    return !self->is_damaged;
}

/* A watcher that has changed goes through its own overlaps. */
static void pair_overlaps(const struct segments *self, uint32_t slot, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = self->index.space;
    const struct aoi_overlaps *overlaps = &self->overlaps;
    const struct aoi_member *watchers = overlaps->by_watcher.members;
    const struct aoi_member *targets = overlaps->by_target.members;
    for (uint32_t at = overlaps->by_watcher.firsts[slot]; at; at = watchers[at].next)
        aoi_pairs_add_if_outdated(pairs, space, slot, targets[at].cell);
    for (uint32_t at = overlaps->by_target.firsts[slot]; at; at = targets[at].next)
        if (!(space->marks[watchers[at].cell] & AOI_CHANGED))
            aoi_pairs_add_if_outdated(pairs, space, watchers[at].cell, slot);
}

static void find_pairs(struct aoi_index *index, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = index->space;
    for (uint32_t i = 0; i < space->changed_count; i++) {
        if (aoi_is_alive(space, space->changed[i])) {
            pair_overlaps((const struct segments *)index, space->changed[i], pairs);
            aoi_pairs_add_departed(pairs, space, space->changed[i]);
        }
    }
}

const struct aoi_index_type aoi_cross_list_segment_index = {
    .name = "cross-list-segment",
    .state_bytes = sizeof(struct segments),
    .init = reserve,
    .release = release,
    .add = add,
    .move = move,
    .change_view = change_view,
    .remove = remove_entity,
    .search = search,
    .prepare = mend,
    .find_pairs = find_pairs,
};
