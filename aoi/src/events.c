/* Turns ordered pairs into changed links and events.
 *
 * Pairs go through in runs, one stage at a time: judge, relink, write. No verdict then waits for
 * the stores of the pair before it. */
#include "levels.h"
#include "world.h"

#define RUN_PAIRS 16

/* Pairs lie all over memory, so each is fetched ahead in two steps: its entities, and then the
 * buckets that they point to. */
#define ENTITY_LOOKAHEAD 32
#define BUCKET_LOOKAHEAD 16

/* A judged pair keeps its old levels in the spare top bits of its key, in case of undoing. */
#define UNDO_SHIFT (32 + AOI_SLOT_BITS)

/* Compiled apart, each stage has the registers to itself. */
#define STAGE __attribute__((noinline))

/* Levels are as `a` keeps them. */
struct verdict {
    uint32_t a, b;
    uint32_t old_levels, levels;
};

static AOI_INLINE void fetch_entities(const struct aoi_entity *entities, uint64_t key)
{
    __builtin_prefetch(&entities[aoi_pair_lower(key)]);
    __builtin_prefetch(&entities[aoi_pair_higher(key)]);
}

static AOI_INLINE void fetch_buckets(const struct aoi_entity *entities, uint64_t key)
{
    uint32_t a = aoi_pair_lower(key), b = aoi_pair_higher(key);
    __builtin_prefetch(aoi_links_home(&entities[a].links, b));
    __builtin_prefetch(aoi_links_home(&entities[b].links, a));
}

/* The bits of the link that must stay, because their watcher waits. */
static uint32_t levels_put_off(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    if (!aoi_is_alive(space, a) || !aoi_is_alive(space, b))
        return 0;
    return (space->marks[a] & AOI_WAITING ? AOI_INTEREST_MASK : 0) |
           (space->marks[b] & AOI_WAITING ? AOI_OBSERVER_MASK : 0);
}

/* Gives a verdict for each pair that changes. */
static STAGE size_t judge(const struct aoi_space *space, const struct aoi_pairs *pairs,
                          size_t start, size_t end, bool spare_waiting, struct verdict *verdicts)
{
    const struct aoi_entity *entities = space->entities;
    const uint64_t *run_end = pairs->keys + end, *keys_end = pairs->keys + pairs->count;
    struct verdict *verdict = verdicts;
    for (uint64_t *key = pairs->keys + start; key < run_end; key++) {
        if (keys_end - key > ENTITY_LOOKAHEAD) {
            fetch_entities(entities, key[ENTITY_LOOKAHEAD]);
            fetch_buckets(entities, key[BUCKET_LOOKAHEAD]);
        }
        uint32_t a = aoi_pair_lower(*key), b = aoi_pair_higher(*key);
        uint32_t old_levels = aoi_links_levels(&entities[a].links, b);
        uint32_t levels = aoi_levels_now(space, &entities[a], &entities[b], old_levels);
        if (spare_waiting)
            levels ^= (levels ^ old_levels) & levels_put_off(space, a, b);
        *key |= (uint64_t)old_levels << UNDO_SHIFT;
        if (levels != old_levels)
            *verdict++ = (struct verdict){a, b, old_levels, levels};
    }
    return (size_t)(verdict - verdicts);
}

static AOI_INLINE void relink(struct aoi_entity *entities, struct verdict verdict)
{
    struct aoi_links *a = &entities[verdict.a].links, *b = &entities[verdict.b].links;
    /* Both are found before either is written, so that the two searches overlap. */
    struct aoi_link_spot in_a = aoi_links_spot(a, verdict.b, verdict.old_levels);
    struct aoi_link_spot in_b = aoi_links_spot(b, verdict.a, verdict.old_levels);
    aoi_links_put_at(a, in_a, verdict.old_levels, verdict.levels);
    aoi_links_put_at(b, in_b, aoi_levels_mirrored(verdict.old_levels),
                     aoi_levels_mirrored(verdict.levels));
}

static STAGE bool relink_all(struct aoi_world *world, const struct verdict *verdicts, size_t count)
{
    struct aoi_entity *entities = world->space.entities;
    for (const struct verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        struct aoi_links *a = &entities[verdict->a].links, *b = &entities[verdict->b].links;
        if ((a->room == 0 || b->room == 0) && verdict->old_levels == 0 &&
            !(aoi_links_make_room(a, &world->link_pool, &world->space.allocator) &&
              aoi_links_make_room(b, &world->link_pool, &world->space.allocator)))
            return false;
        relink(entities, *verdict);
    }
    return true;
}

/* Sets never shrink during an update, so going back needs no memory. */
static void undo(struct aoi_world *world, size_t judged_count)
{
    struct aoi_entity *entities = world->space.entities;
    while (judged_count-- > 0) {
        uint64_t key = world->pairs.keys[judged_count];
        uint32_t wanted = (uint32_t)(key >> UNDO_SHIFT);
        uint32_t a = aoi_pair_lower(key ^ (uint64_t)wanted << UNDO_SHIFT), b = aoi_pair_higher(key);
        uint32_t levels = aoi_links_levels(&entities[a].links, b);
        if (levels != wanted)
            relink(entities, (struct verdict){a, b, levels, wanted});
    }
}

/* Writes an event each way, and keeps those that are real: that is cheaper than a branch. */
static STAGE struct aoi_event *write_events(const struct aoi_space *space,
                                            const struct verdict *verdicts, size_t count,
                                            struct aoi_event *event)
{
    const struct aoi_entity *entities = space->entities;
    const uint8_t *marks = space->marks;
    for (size_t i = 0; i < count; i++) {
        struct verdict v = verdicts[i];
        aoi_handle a = aoi_handle_from(entities[v.a].generation, v.a);
        aoi_handle b = aoi_handle_from(entities[v.b].generation, v.b);
        uint64_t a_user = entities[v.a].user, b_user = entities[v.b].user;
        uint32_t changes = v.old_levels ^ v.levels;

        *event = (struct aoi_event){
            a, b, a_user, b_user, v.old_levels & AOI_INTEREST_MASK, v.levels & AOI_INTEREST_MASK};
        event += ((changes & AOI_INTEREST_MASK) != 0) & (marks[v.a] & AOI_ALIVE);
        *event = (struct aoi_event){b,
                                    a,
                                    b_user,
                                    a_user,
                                    (uint8_t)(v.old_levels >> AOI_LEVEL_BITS),
                                    (uint8_t)(v.levels >> AOI_LEVEL_BITS)};
        event += ((changes & AOI_OBSERVER_MASK) != 0) & (marks[v.b] & AOI_ALIVE);
    }
    return event;
}

bool aoi_apply_pairs(struct aoi_world *world, bool spare_waiting)
{
    const struct aoi_space *space = &world->space;
    struct aoi_pairs *pairs = &world->pairs;
    if (!AOI_RESERVE(&space->allocator, world->events, 2 * pairs->count + 1))
        return false;

    for (size_t i = 0; i < pairs->count && i < BUCKET_LOOKAHEAD; i++)
        fetch_buckets(space->entities, pairs->keys[i]);
    struct aoi_event *event = world->events;
    for (size_t start = 0, end; start < pairs->count; start = end) {
        end = pairs->count - start < RUN_PAIRS ? pairs->count : start + RUN_PAIRS;
        struct verdict verdicts[RUN_PAIRS];
        size_t count = judge(space, pairs, start, end, spare_waiting, verdicts);
        if (!relink_all(world, verdicts, count)) {
            undo(world, end);
            return false;
        }
        event = write_events(space, verdicts, count, event);
    }
    world->event_count = (size_t)(event - world->events);
    return true;
}

const struct aoi_event *aoi_events(const struct aoi_world *world, size_t *count)
{
    *count = world->event_count;
    return world->events;
}
