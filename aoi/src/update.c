/* An update: the index finds pairs, the core orders and applies them, and the changes are
 * forgotten. Nothing is forgotten until nothing can fail. */
#include "world.h"

/* Few have changed if it is at most one in so many. */
#define FEW_CHANGED_RATIO 16

/* A buffer is oversized if it is above this size, and so many times what the last updates used. */
#define TOLERATED_BYTES 8192
#define OVERSIZE_RATIO 3
#define UPDATES_PER_REVIEW 8

static bool have_few_changed(const struct aoi_space *space)
{
    return space->changed_count <= space->alive_count / FEW_CHANGED_RATIO;
}

static void forget_pairs(struct aoi_world *world)
{
    world->pairs.count = 0;
    world->pairs.out_of_memory = false;
}

static bool is_oversized(const void *buffer, size_t used_bytes)
{
    return aoi_allocated_bytes(buffer) > OVERSIZE_RATIO * used_bytes + TOLERATED_BYTES;
}

/* A burst, such as a first update, can need a hundred times the usual room. */
static void release_burst_memory(struct aoi_world *world)
{
    /* A lone change has events and lists no pairs. */
    size_t pair_count = world->pairs.count > 0 ? world->pairs.count : world->event_count;
    if (pair_count > world->most_pairs)
        world->most_pairs = pair_count;
    if (++world->updates_since_review < UPDATES_PER_REVIEW)
        return;
    if (is_oversized(world->events, 2 * world->most_pairs * sizeof *world->events)) {
        aoi_free(&world->space.allocator, world->events);
        world->events = NULL;
    }
    if (is_oversized(world->pairs.keys, world->pairs.most_room * sizeof *world->pairs.keys)) {
        aoi_free(&world->space.allocator, world->pairs.keys);
        world->pairs.keys = NULL;
    }
    world->most_pairs = world->pairs.most_room = world->updates_since_review = 0;
}

static bool begin(struct aoi_world *world)
{
    release_burst_memory(world);
    world->event_count = 0;
    forget_pairs(world);
    aoi_view_stats_review(&world->space);
    return !world->index->type->prepare || world->index->type->prepare(world->index);
}

static void pair_changed(struct aoi_world *world)
{
    if (world->index->type->find_pairs)
        world->index->type->find_pairs(world->index, &world->pairs);
    else
        aoi_search_around_changed(world->index, &world->pairs);
}

static void pair_removed(struct aoi_world *world)
{
    const struct aoi_space *space = &world->space;
    for (uint32_t i = 0, left = world->removed_count; left > 0; i++) {
        if (space->marks[space->changed[i]] & AOI_REMOVED) {
            aoi_pairs_add_linked(&world->pairs, space, space->changed[i]);
            left--;
        }
    }
}

/* Those at the head of the queue missed some changes, so each has its whole view searched. */
static void pair_waiting(struct aoi_world *world, size_t count)
{
    for (uint32_t slot = 0; count-- > 0;) {
        slot = world->turns[slot].next;
        aoi_search_view(world->index, slot, &world->pairs);
    }
}

static bool order_pairs(struct aoi_world *world)
{
    aoi_pairs_order(&world->pairs, world->space.slot_count);
    return !world->pairs.out_of_memory;
}

static void finish(struct aoi_world *world, size_t served_count)
{
    struct aoi_space *space = &world->space;
    if (world->index->type->settle)
        world->index->type->settle(world->index);
    while (served_count-- > 0)
        aoi_queue_leave(world, world->turns[0].next);
    aoi_link_pool_tidy(&world->link_pool, space);

    uint8_t *marks = space->marks;
    const uint32_t *changed = space->changed;
    for (uint32_t i = 0, count = space->changed_count; i < count; i++) {
        uint32_t slot = changed[i];
        if (marks[slot] & AOI_REMOVED)
            aoi_free_slot(world, slot);
        marks[slot] &= AOI_ALIVE | AOI_WAITING | AOI_WATCHES;
    }
    space->last_changed_count = have_few_changed(space) ? 0 : space->changed_count;
    space->changed_count = 0;
    world->removed_count = 0;
    if (world->shrinks_to_fit)
        aoi_shrink_slots(world);
}

static bool apply_changes(struct aoi_world *world)
{
    pair_changed(world);
    pair_removed(world);
    pair_waiting(world, world->waiting_count);
    return order_pairs(world) && aoi_apply_pairs(world, false);
}

enum aoi_status aoi_update(struct aoi_world *world)
{
    if (!begin(world) || !(aoi_apply_lone_change(world) || apply_changes(world)))
        return AOI_NO_MEMORY;
    finish(world, world->waiting_count);
    return AOI_OK;
}

/* When much has changed, finding out who is affected would itself break the budget. */
static bool queue_affected(struct aoi_world *world, size_t max_watchers)
{
    const struct aoi_space *space = &world->space;
    if (!aoi_queue_reserve(world))
        return false;
    if (space->changed_count > max_watchers && !have_few_changed(space)) {
        aoi_queue_everyone(world);
        return true;
    }
    pair_changed(world);
    if (!order_pairs(world))
        return false;
    aoi_queue_outdated(world);
    forget_pairs(world);
    return true;
}

static void toggle_waiting_marks(struct aoi_world *world, size_t count)
{
    for (uint32_t slot = 0; count-- > 0;) {
        slot = world->turns[slot].next;
        world->space.marks[slot] ^= AOI_WAITING;
    }
}

static enum aoi_status update_longest_waiting(struct aoi_world *world, size_t max_watchers)
{
    if (!begin(world) || !queue_affected(world, max_watchers))
        return AOI_NO_MEMORY;
    size_t served_count = world->waiting_count < max_watchers ? world->waiting_count : max_watchers;
    pair_removed(world);
    pair_waiting(world, served_count);

    toggle_waiting_marks(world, served_count);
    bool is_applied = order_pairs(world) && aoi_apply_pairs(world, true);
    toggle_waiting_marks(world, served_count);
    if (!is_applied)
        return AOI_NO_MEMORY;
    finish(world, served_count);
    return AOI_OK;
}

enum aoi_status aoi_update_some(struct aoi_world *world, size_t max_watchers, size_t *waiting)
{
    enum aoi_status status = max_watchers >= world->space.alive_count
                                 ? aoi_update(world)
                                 : update_longest_waiting(world, max_watchers);
    if (waiting && status == AOI_OK)
        *waiting = world->waiting_count;
    return status;
}
