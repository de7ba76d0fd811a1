/* An entity's interests and observers, read from its links. */
#include "world.h"

/* Beyond these, the processor has seen where the walk is going. */
#define BUCKETS_TO_PREFETCH 32

static AOI_INLINE enum aoi_status list(const struct aoi_world *world, aoi_handle entity,
                                       uint32_t level_mask, struct aoi_neighbour *items,
                                       size_t capacity, size_t *count)
{
    const struct aoi_space *space = &world->space;
    uint32_t slot = aoi_slot_of(world, entity);
    if (!slot)
        return AOI_STALE_HANDLE;
    if (!count || (!items && capacity > 0))
        return AOI_BAD_ARGUMENT;

    const struct aoi_entity *owner = &space->entities[slot];
    *count = level_mask == AOI_INTEREST_MASK ? aoi_links_interest_count(&owner->links)
                                             : aoi_links_observer_count(&owner->links);
    size_t wanted = *count < capacity ? *count : capacity;
    if (wanted == 0)
        return AOI_OK;

    for (uint32_t i = 1; i < owner->links.bucket_count && i < BUCKETS_TO_PREFETCH; i++)
        __builtin_prefetch(&owner->links.buckets[i]);

    const struct aoi_label *labels = space->labels;
    int level_shift = __builtin_ctz(level_mask);
    struct aoi_link_walk walk = aoi_links_walk(&owner->links, level_mask);
    for (struct aoi_neighbour *item = items; item < items + wanted; item++) {
        uint32_t other = aoi_links_next(&walk);
        item->handle = aoi_handle_from(labels[other].generation, other);
        item->user = labels[other].user;
        item->level = (uint8_t)((walk.levels & level_mask) >> level_shift);
    }
    return AOI_OK;
}

enum aoi_status aoi_interests(const struct aoi_world *world, aoi_handle watcher,
                              struct aoi_neighbour *items, size_t capacity, size_t *count)
{
    return list(world, watcher, AOI_INTEREST_MASK, items, capacity, count);
}

enum aoi_status aoi_observers(const struct aoi_world *world, aoi_handle target,
                              struct aoi_neighbour *items, size_t capacity, size_t *count)
{
    return list(world, target, AOI_OBSERVER_MASK, items, capacity, count);
}
