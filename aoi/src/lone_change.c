/* A short cut for servers that update after each change.
 *
 * When just one entity has come, gone, jumped or been refreshed, its pairs are with those that it
 * is linked to and those that one search finds. It is one end of them all, so their order is that
 * of the other ends, and its own set can be written once. The events are those of the usual way. */
#include "events.h"
#include "levels.h"
#include "world.h"

/* Sorting them takes the square of this. */
#define MAX_OTHERS 128
#define RANKED_AT_ONCE 8

/* The other ends, each as a link with its old levels. One that was found has none, so if it is also
 * linked, it comes just before its link once they are sorted. */
struct others {
    struct aoi_visitor visitor;
    const struct aoi_entity *entities;
    uint32_t own;   /* the slot that changed */
    uint32_t count; /* above MAX_OTHERS if they didn't fit */
    uint32_t links[MAX_OTHERS + RANKED_AT_ONCE];
};

struct verdicts {
    uint32_t change_count, link_count;
    struct change {
        uint32_t slot;
        uint16_t old_levels, levels;
    } changes[MAX_OTHERS];
    uint32_t links[MAX_OTHERS]; /* all that the entity will have */
};

/* Then whoever comes to see it is within its own reach. */
static bool sees_as_all_watchers_do(const struct aoi_space *space, uint32_t slot)
{
    const struct aoi_views *views = &space->views;
    return aoi_watches(space, slot) &&
           views->sights[space->entities[slot].sight].holder_count == views->stats.watcher_count;
}

/* After a short step most pairs stay as they were, and an index may be able to leave those out. */
static bool seems_to_have_jumped(const struct aoi_space *space, uint32_t slot)
{
    struct aoi_link_walk walk = aoi_links_walk(&space->entities[slot].links, AOI_LEVELS_MASK);
    uint32_t other = aoi_links_next(&walk);
    if (!other)
        return true;
    struct aoi_vec reach = aoi_sight_of(space, slot)->reach;
    struct aoi_vec offset =
        aoi_vec_subtract(aoi_position_of(space, other), aoi_position_of(space, slot));
    return !aoi_within_extents(offset, aoi_vec_add(reach, reach));
}

static bool suits(const struct aoi_space *space, uint32_t slot)
{
    if (aoi_links_count(&space->entities[slot].links) > MAX_OTHERS)
        return false;
    return space->marks[slot] & AOI_REMOVED ||
           (sees_as_all_watchers_do(space, slot) &&
            (space->marks[slot] & AOI_RENEWED || seems_to_have_jumped(space, slot)));
}

static void list_linked(struct others *others, const struct aoi_links *links)
{
    uint32_t count = others->count = aoi_links_count(links);
    struct aoi_link_walk walk = aoi_links_walk(links, AOI_LEVELS_MASK);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = aoi_links_next(&walk);
        AOI_PREFETCH(&others->entities[other]);
        others->links[i] = other << AOI_SLOT_SHIFT | walk.levels;
    }
}

static void take_found(struct aoi_visitor *visitor)
{
    struct others *others = (struct others *)visitor;
    size_t count = others->count, more = visitor->count;
    if (count + more > MAX_OTHERS) {
        others->count = MAX_OTHERS + 1;
        return;
    }
    for (size_t i = 0, own = others->own; i < more; i++) {
        uint32_t other = visitor->slots[i];
        AOI_PREFETCH(&others->entities[other]);
        others->links[count] = other << AOI_SLOT_SHIFT;
        count += other != own;
    }
    others->count = (uint32_t)count;
}

static void list_in_view(struct others *others, const struct aoi_index *index, uint32_t slot)
{
    struct aoi_box box = aoi_box_around(aoi_position_of(index->space, slot),
                                        aoi_sight_of(index->space, slot)->reach);
    aoi_search(index, &box, &others->visitor, take_found);
}

/* Puts each after as many as are smaller, with no branch to mispredict. A 0 follows the last. */
static void sort_others(struct others *others, uint32_t sorted[MAX_OTHERS + 1])
{
    uint32_t *links = others->links;
    size_t count = others->count;
    for (size_t lane = 0; lane < RANKED_AT_ONCE; lane++)
        links[count + lane] = UINT32_MAX;
    for (size_t first = 0; first < count; first += RANKED_AT_ONCE) {
        uint32_t ranks[RANKED_AT_ONCE] = {0};
        for (size_t i = 0; i < count; i++)
            for (size_t lane = 0; lane < RANKED_AT_ONCE; lane++)
                ranks[lane] += links[i] < links[first + lane];
        AOI_UNROLL
        for (size_t lane = 0; lane < RANKED_AT_ONCE; lane++)
            sorted[ranks[lane]] = links[first + lane];
    }
    sorted[count] = 0;
}

/* Also makes room in the sets that will gain a link. False if there is no memory for that. */
static bool judge(struct aoi_world *world, uint32_t slot, const uint32_t *sorted,
                  struct verdicts *verdicts)
{
    const struct aoi_space *space = &world->space;
    const struct aoi_entity *own = &space->entities[slot];
    struct change *change = verdicts->changes;
    uint32_t *link = verdicts->links;
    bool is_alive = aoi_is_alive(space, slot);
    for (; *sorted; sorted++) {
        uint32_t other = *sorted >> AOI_SLOT_SHIFT, old_levels = *sorted & AOI_LEVELS_MASK;
        if (other == sorted[1] >> AOI_SLOT_SHIFT)
            continue;
        struct aoi_entity *entity = &space->entities[other];
        AOI_PREFETCH(aoi_links_home(&entity->links, slot));
        uint32_t levels = is_alive ? aoi_levels_now(space, own, entity, old_levels) : 0;
        if (AOI_UNLIKELY(entity->links.room == 0) && old_levels == 0 && levels != 0 &&
            !aoi_links_make_room(&entity->links, &world->link_pool))
            return false;
        *change = (struct change){other, (uint16_t)old_levels, (uint16_t)levels};
        change += levels != old_levels;
        *link = other << AOI_SLOT_SHIFT | levels;
        link += levels != 0;
    }
    verdicts->change_count = (uint32_t)(change - verdicts->changes);
    verdicts->link_count = (uint32_t)(link - verdicts->links);
    return true;
}

static void apply(struct aoi_world *world, uint32_t slot, const struct verdicts *verdicts)
{
    struct aoi_entity *entities = world->space.entities;
    const uint8_t *marks = world->space.marks;
    struct aoi_event *event = world->events;
    const struct change *end = verdicts->changes + verdicts->change_count;
    for (const struct change *at = verdicts->changes; at < end; at++) {
        struct change change = *at;
        aoi_links_put_mirrored(&entities[change.slot].links, slot, change.old_levels,
                               change.levels);
        if (slot < change.slot)
            event = aoi_write_events(entities, marks, slot, change.slot, change.old_levels,
                                     change.levels, event);
        else
            event = aoi_write_events(entities, marks, change.slot, slot,
                                     aoi_link_effects[change.old_levels].mirrored,
                                     aoi_link_effects[change.levels].mirrored, event);
    }
    world->event_count = (size_t)(event - world->events);

    struct aoi_links *links = &entities[slot].links;
    world->space.link_count += 2 * ((size_t)verdicts->link_count - aoi_links_count(links));
    aoi_links_refill(links, verdicts->links, verdicts->link_count);
}

bool aoi_apply_lone_change(struct aoi_world *world)
{
    const struct aoi_space *space = &world->space;
    if (space->changed_count != 1 || world->waiting_count > 0 || !suits(space, space->changed[0]))
        return false;
    uint32_t slot = space->changed[0];
    struct others others; /* no initialiser, which would clear it all */
    others.entities = space->entities;
    others.own = slot;
    list_linked(&others, &space->entities[slot].links);
    if (aoi_is_alive(space, slot))
        list_in_view(&others, world->index, slot);
    if (others.count > MAX_OTHERS)
        return false;

    uint32_t sorted[MAX_OTHERS + 1];
    struct verdicts verdicts;
    sort_others(&others, sorted);
    if (!judge(world, slot, sorted, &verdicts) ||
        verdicts.link_count > space->entities[slot].links.bucket_count * AOI_BUCKET_LOAD ||
        !AOI_RESERVE(&space->allocator, world->events, 2 * (size_t)verdicts.change_count + 1))
        return false;
    apply(world, slot, &verdicts);
    return true;
}
