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

    const struct aoi_label *labels = space->labels;
    const struct aoi_bucket *bucket = owner->links.buckets;
    for (uint32_t i = 1; i < owner->links.bucket_count && i < BUCKETS_TO_PREFETCH; i++)
        AOI_PREFETCH(&bucket[i]);

    /* It ends by the count, so it need not watch for the last bucket. */
    uint32_t lanes = aoi_bucket_with_level(bucket, level_mask);
    for (struct aoi_neighbour *item = items; item < items + wanted; item++, lanes &= lanes - 1) {
        while (lanes == 0)
            lanes = aoi_bucket_with_level(++bucket, level_mask);
        uint32_t link = bucket->links[aoi_lowest_bit(lanes)], other = link >> AOI_SLOT_SHIFT;
        struct aoi_label label = labels[other];
        item->handle = aoi_handle_from(label.generation, other);
        item->user = label.user;
        item->level = (uint8_t)((link & level_mask) >> aoi_lowest_bit(level_mask));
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
