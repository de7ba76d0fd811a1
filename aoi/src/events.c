/* Turns ordered pairs into changed links and events. */
#include "events.h"

#include "levels.h"
#include "world.h"

/* Pairs lie all over memory, so each is fetched ahead in two steps: its entities, and then the
 * buckets that they point to. */
#define ENTITY_LOOKAHEAD 32
#define BUCKET_LOOKAHEAD 16

/* A judged pair keeps its old levels in the spare top bits of its key, in case of undoing. */
#define UNDO_SHIFT (32 + AOI_SLOT_BITS)

static AOI_INLINE void fetch_entities(const struct aoi_entity *entities, uint64_t key)
{
    AOI_PREFETCH(&entities[aoi_pair_lower(key)]);
    AOI_PREFETCH(&entities[aoi_pair_higher(key)]);
}

static AOI_INLINE void fetch_buckets(const struct aoi_entity *entities, uint64_t key)
{
    uint32_t a = aoi_pair_lower(key), b = aoi_pair_higher(key);
    AOI_PREFETCH(aoi_links_home(&entities[a].links, b));
    AOI_PREFETCH(aoi_links_home(&entities[b].links, a));
}

/* The bits of the link that must stay, because their watcher waits. */
static uint32_t levels_put_off(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    if (!aoi_is_alive(space, a) || !aoi_is_alive(space, b))
        return 0;
    return (space->marks[a] & AOI_WAITING ? AOI_INTEREST_MASK : 0) |
           (space->marks[b] & AOI_WAITING ? AOI_OBSERVER_MASK : 0);
}

/* Sets never shrink during an update, so going back needs no memory. */
static void undo(struct aoi_world *world, const uint64_t *judged_end)
{
    struct aoi_entity *entities = world->space.entities;
    while (judged_end > world->pairs.keys) {
        uint64_t key = *--judged_end;
        uint32_t wanted = (uint32_t)(key >> UNDO_SHIFT);
        uint32_t a = aoi_pair_lower(key ^ (uint64_t)wanted << UNDO_SHIFT), b = aoi_pair_higher(key);
        struct aoi_link_spot spot = aoi_links_find(&entities[a].links, b);
        if (spot.levels != wanted)
            aoi_links_put(&entities[a].links, a, &entities[b].links, b, spot, wanted);
    }
}

static AOI_INLINE bool apply(struct aoi_world *world, bool spare_waiting)
{
    const struct aoi_space *space = &world->space;
    struct aoi_entity *entities = space->entities;
    struct aoi_event *event = world->events;
    ptrdiff_t gained = 0;
    for (uint64_t *key = world->pairs.keys, *end = key + world->pairs.count; key < end; key++) {
        if (end - key > ENTITY_LOOKAHEAD) {
            fetch_entities(entities, key[ENTITY_LOOKAHEAD]);
            fetch_buckets(entities, key[BUCKET_LOOKAHEAD]);
        }
        uint32_t a = aoi_pair_lower(*key), b = aoi_pair_higher(*key);
        struct aoi_links *of_a = &entities[a].links, *of_b = &entities[b].links;
        struct aoi_link_spot spot = aoi_links_find(of_a, b);
        uint32_t old_levels = spot.levels;
        *key |= (uint64_t)old_levels << UNDO_SHIFT;
        uint32_t levels = aoi_levels_now(space, &entities[a], &entities[b], old_levels);
        if (spare_waiting)
            levels ^= (levels ^ old_levels) & levels_put_off(space, a, b);
        if (levels == old_levels)
            continue;

        if (AOI_UNLIKELY(of_a->room == 0 || of_b->room == 0) && old_levels == 0) {
            if (!aoi_links_make_room(of_a, &world->link_pool) ||
                !aoi_links_make_room(of_b, &world->link_pool)) {
                undo(world, key);
                return false;
            }
            spot = aoi_links_find(of_a, b);
        }
        gained += aoi_links_put(of_a, a, of_b, b, spot, levels);
        event = aoi_write_events(entities, space->marks, a, b, old_levels, levels, event);
    }
    world->space.link_count += (size_t)(2 * gained);
    world->event_count = (size_t)(event - world->events);
    return true;
}

bool aoi_apply_pairs(struct aoi_world *world, bool spare_waiting)
{
    const struct aoi_pairs *pairs = &world->pairs;
    if (pairs->count == 0)
        return true;
    if (!AOI_RESERVE(&world->space.allocator, world->events, 2 * pairs->count + 1))
        return false;
    for (size_t i = 0; i < pairs->count && i < BUCKET_LOOKAHEAD; i++)
        fetch_buckets(world->space.entities, pairs->keys[i]);
    return spare_waiting ? apply(world, true) : apply(world, false);
}

const struct aoi_event *aoi_events(const struct aoi_world *world, size_t *count)
{
    /* Never NULL, so that a caller may add the count to it. */
    static const struct aoi_event none = {0};
    *count = world->event_count;
    return world->events ? world->events : &none;
}
