/* Turns ordered pairs into changed links and events. */
#include "levels.h"
#include "world.h"

/* Pairs lie all over memory, so each is fetched ahead in two steps: its entities, and then the
 * buckets that they point to. */
#define ENTITY_LOOKAHEAD 16
#define BUCKET_LOOKAHEAD 8

/* An applied pair keeps its old levels in the spare top bits of its key, in case of undoing. */
#define UNDO_SHIFT (32 + AOI_SLOT_BITS)

#define ALWAYS_INLINE __attribute__((always_inline)) inline

struct pair {
    uint32_t a_slot, b_slot;
    struct aoi_entity *a, *b;
};

static ALWAYS_INLINE struct pair pair_of(struct aoi_entity *entities, uint64_t key)
{
    uint32_t a = aoi_pair_lower(key), b = aoi_pair_higher(key);
    return (struct pair){a, b, &entities[a], &entities[b]};
}

static ALWAYS_INLINE void prefetch_entities(struct pair pair)
{
    __builtin_prefetch(pair.a);
    __builtin_prefetch(pair.b);
}

static ALWAYS_INLINE void prefetch_buckets(struct pair pair)
{
    __builtin_prefetch(aoi_links_home(&pair.a->links, pair.b_slot));
    __builtin_prefetch(aoi_links_home(&pair.b->links, pair.a_slot));
}

static ALWAYS_INLINE bool make_room(struct aoi_world *world, struct pair pair, uint32_t old_levels)
{
    bool is_full = aoi_links_are_full(&pair.a->links) || aoi_links_are_full(&pair.b->links);
    if (__builtin_expect(!is_full, true) || old_levels != 0)
        return true;
    return aoi_links_make_room(&pair.a->links, &world->link_pool, &world->space.allocator) &&
           aoi_links_make_room(&pair.b->links, &world->link_pool, &world->space.allocator);
}

/* The levels differ, and are as `a` keeps them. */
static ALWAYS_INLINE void relink(struct pair pair, uint32_t old_levels, uint32_t levels)
{
    aoi_links_put(&pair.a->links, pair.b_slot, old_levels, levels);
    aoi_links_put(&pair.b->links, pair.a_slot, old_levels, aoi_levels_mirrored(levels));

    uint32_t a_gain = (uint32_t)(!(old_levels & AOI_INTEREST_MASK) - !(levels & AOI_INTEREST_MASK));
    uint32_t b_gain = (uint32_t)(!(old_levels & AOI_OBSERVER_MASK) - !(levels & AOI_OBSERVER_MASK));
    pair.a->interest_count += a_gain;
    pair.b->observer_count += a_gain;
    pair.b->interest_count += b_gain;
    pair.a->observer_count += b_gain;
}

/* Sets never shrink during an update, so going back needs no memory. */
static void undo(struct aoi_world *world, size_t applied_count)
{
    while (applied_count-- > 0) {
        uint64_t key = world->pairs.keys[applied_count];
        uint32_t old_levels = (uint32_t)(key >> UNDO_SHIFT);
        struct pair pair = pair_of(world->space.entities, key ^ (uint64_t)old_levels << UNDO_SHIFT);
        uint32_t levels = aoi_links_levels(&pair.a->links, pair.b_slot);
        if (levels != old_levels)
            relink(pair, levels, old_levels);
    }
}

/* The bits of the link that must stay, because their watcher waits. */
static uint32_t levels_put_off(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    if (!aoi_is_alive(space, a) || !aoi_is_alive(space, b))
        return 0;
    return (space->marks[a] & AOI_WAITING ? AOI_INTEREST_MASK : 0) |
           (space->marks[b] & AOI_WAITING ? AOI_OBSERVER_MASK : 0);
}

/* Writes an event each way, and keeps those that are real: that is cheaper than a branch. */
static ALWAYS_INLINE struct aoi_event *write_events(struct aoi_event *restrict event,
                                                    const struct aoi_space *space, struct pair pair,
                                                    uint32_t old_levels, uint32_t levels)
{
    aoi_handle a = aoi_handle_from(pair.a, pair.a_slot), b = aoi_handle_from(pair.b, pair.b_slot);
    uint64_t a_user = pair.a->user, b_user = pair.b->user;
    uint32_t changes = old_levels ^ levels;
    bool is_for_a = ((changes & AOI_INTEREST_MASK) != 0) & aoi_is_alive(space, pair.a_slot);
    bool is_for_b = ((changes & AOI_OBSERVER_MASK) != 0) & aoi_is_alive(space, pair.b_slot);

    *event = (struct aoi_event){
        a, b, a_user, b_user, old_levels & AOI_INTEREST_MASK, levels & AOI_INTEREST_MASK};
    event += is_for_a;
    *event = (struct aoi_event){b,
                                a,
                                b_user,
                                a_user,
                                (uint8_t)(old_levels >> AOI_LEVEL_BITS),
                                (uint8_t)(levels >> AOI_LEVEL_BITS)};
    return event + is_for_b;
}

bool aoi_apply_pairs(struct aoi_world *world, bool spare_waiting)
{
    const struct aoi_space *space = &world->space;
    struct aoi_entity *entities = space->entities;
    uint64_t *keys = world->pairs.keys;
    size_t count = world->pairs.count;
    if (!AOI_RESERVE(&space->allocator, world->events, 2 * count + 1))
        return false;

    for (size_t i = 0; i < count && i < BUCKET_LOOKAHEAD; i++)
        prefetch_buckets(pair_of(entities, keys[i]));
    struct aoi_event *event = world->events;
    for (size_t i = 0; i < count; i++) {
        if (i + ENTITY_LOOKAHEAD < count)
            prefetch_entities(pair_of(entities, keys[i + ENTITY_LOOKAHEAD]));
        if (i + BUCKET_LOOKAHEAD < count)
            prefetch_buckets(pair_of(entities, keys[i + BUCKET_LOOKAHEAD]));

        struct pair pair = pair_of(entities, keys[i]);
        uint32_t old_levels = aoi_links_levels(&pair.a->links, pair.b_slot);
        uint32_t levels = aoi_levels_now(space, pair.a, pair.b, old_levels);
        if (spare_waiting)
            levels ^= (levels ^ old_levels) & levels_put_off(space, pair.a_slot, pair.b_slot);
        keys[i] |= (uint64_t)old_levels << UNDO_SHIFT;
        if (levels == old_levels)
            continue;
        if (!make_room(world, pair, old_levels)) {
            undo(world, i);
            return false;
        }
        relink(pair, old_levels, levels);
        event = write_events(event, space, pair, old_levels, levels);
    }
    world->event_count = (size_t)(event - world->events);
    return true;
}

const struct aoi_event *aoi_events(const struct aoi_world *world, size_t *count)
{
    *count = world->event_count;
    return world->events;
}
