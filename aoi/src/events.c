/* Turns ordered pairs into changed links and events. */
#include "levels.h"
#include "world.h"

/* Pairs lie all over memory, so each is fetched ahead in two steps: its entities, and then the
 * buckets that they point to. */
#define ENTITY_LOOKAHEAD 16
#define BUCKET_LOOKAHEAD 8

/* An applied pair keeps its old levels in the spare top bits of its key, in case of undoing. */
#define UNDO_SHIFT (32 + AOI_SLOT_BITS)

static inline void count_levels(struct aoi_entity *a, struct aoi_entity *b, uint32_t old_levels,
                                uint32_t levels)
{
    uint32_t a_gain = (uint32_t)(!(old_levels & AOI_INTEREST_MASK) - !(levels & AOI_INTEREST_MASK));
    uint32_t b_gain = (uint32_t)(!(old_levels & AOI_OBSERVER_MASK) - !(levels & AOI_OBSERVER_MASK));
    a->interest_count += a_gain;
    b->observer_count += a_gain;
    b->interest_count += b_gain;
    a->observer_count += b_gain;
}

static inline bool make_room(struct aoi_world *world, struct aoi_links *links)
{
    return !aoi_links_are_full(links) ||
           aoi_links_grow(links, &world->link_pool, &world->space.allocator);
}

/* `link` is the one from `a` to `b`, or NULL, and holds other levels than these. */
static inline bool relink(struct aoi_world *world, uint32_t a, uint32_t b, uint32_t *link,
                          uint32_t levels)
{
    struct aoi_entity *first = &world->space.entities[a], *second = &world->space.entities[b];
    uint32_t old_levels = link ? *link & AOI_LEVELS_MASK : 0;
    uint32_t forward = b << AOI_SLOT_SHIFT | levels;
    uint32_t backward = a << AOI_SLOT_SHIFT | aoi_levels_mirrored(levels);
    if (!link) {
        if (!make_room(world, &first->links) || !make_room(world, &second->links))
            return false;
        aoi_links_insert(&first->links, forward);
        aoi_links_insert(&second->links, backward);
    } else if (levels == 0) {
        aoi_links_erase(&first->links, link);
        aoi_links_erase(&second->links, aoi_links_twin(&second->links, a));
    } else {
        *link = forward;
        *aoi_links_twin(&second->links, a) = backward;
    }
    count_levels(first, second, old_levels, levels);
    return true;
}

/* Sets never shrink during an update, so going back needs no memory. */
static void undo(struct aoi_world *world, size_t applied_count)
{
    while (applied_count-- > 0) {
        uint64_t key = world->pairs.keys[applied_count];
        uint32_t levels = (uint32_t)(key >> UNDO_SHIFT);
        key -= (uint64_t)levels << UNDO_SHIFT;
        uint32_t a = aoi_pair_lower(key), b = aoi_pair_higher(key);
        const struct aoi_links *links = &world->space.entities[a].links;
        if (aoi_links_levels(links, b) != levels)
            relink(world, a, b, aoi_links_find(links, b), levels);
    }
}

/* The bits of the link from `a` to `b` that must stay, because their watcher waits. */
static uint32_t levels_put_off(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    if (!aoi_is_alive(space, a) || !aoi_is_alive(space, b))
        return 0;
    return (space->marks[a] & AOI_WAITING ? AOI_INTEREST_MASK : 0) |
           (space->marks[b] & AOI_WAITING ? AOI_OBSERVER_MASK : 0);
}

/* Always writes, and keeps the event only if it is one: that is cheaper than a branch. */
static inline struct aoi_event *write_event(struct aoi_event *event, const struct aoi_space *space,
                                            uint32_t watcher, uint32_t target, uint32_t old_level,
                                            uint32_t level)
{
    bool is_event = (old_level != level) & aoi_is_alive(space, watcher);
    event->watcher = aoi_handle_of(space, watcher);
    event->target = aoi_handle_of(space, target);
    event->watcher_user = space->entities[watcher].user;
    event->target_user = space->entities[target].user;
    event->old_level = (uint8_t)old_level;
    event->new_level = (uint8_t)level;
    return event + is_event;
}

static inline const void *home_bucket(const struct aoi_entity *entity, uint32_t other)
{
    return &entity->links.buckets[aoi_links_home(&entity->links, other)];
}

bool aoi_apply_pairs(struct aoi_world *world, bool spare_waiting)
{
    const struct aoi_space *space = &world->space;
    const struct aoi_entity *entities = space->entities;
    uint64_t *keys = world->pairs.keys;
    size_t count = world->pairs.count;
    if (!AOI_RESERVE(&space->allocator, world->events, 2 * count + 1))
        return false;

    struct aoi_event *event = world->events;
    for (size_t i = 0; i < count; i++) {
        if (i + ENTITY_LOOKAHEAD < count) {
            uint64_t far = keys[i + ENTITY_LOOKAHEAD], near = keys[i + BUCKET_LOOKAHEAD];
            __builtin_prefetch(&entities[aoi_pair_lower(far)]);
            __builtin_prefetch(&entities[aoi_pair_higher(far)]);
            __builtin_prefetch(home_bucket(&entities[aoi_pair_lower(near)], aoi_pair_higher(near)));
            __builtin_prefetch(home_bucket(&entities[aoi_pair_higher(near)], aoi_pair_lower(near)));
        }

        uint32_t a = aoi_pair_lower(keys[i]), b = aoi_pair_higher(keys[i]);
        uint32_t *link = aoi_links_find(&entities[a].links, b);
        uint32_t old = link ? *link & AOI_LEVELS_MASK : 0;
        uint32_t now = aoi_levels_now(space, &entities[a], &entities[b], old);
        if (spare_waiting)
            now ^= (now ^ old) & levels_put_off(space, a, b);
        keys[i] |= (uint64_t)old << UNDO_SHIFT;
        if (now == old)
            continue;
        if (!relink(world, a, b, link, now)) {
            undo(world, i);
            return false;
        }
        event = write_event(event, space, a, b, old & AOI_INTEREST_MASK, now & AOI_INTEREST_MASK);
        event = write_event(event, space, b, a, old >> AOI_LEVEL_BITS, now >> AOI_LEVEL_BITS);
    }
    world->event_count = (size_t)(event - world->events);
    return true;
}

const struct aoi_event *aoi_events(const struct aoi_world *world, size_t *count)
{
    *count = world->event_count;
    return world->events;
}
