/* An entity's interests and observers, read from its links. */
#include <string.h>

#include "world.h"

/* Beyond these, the processor has seen where the walk is going. */
#define BUCKETS_TO_PREFETCH 32

_Static_assert(offsetof(struct aoi_neighbour, user) == offsetof(struct aoi_label, user),
               "a neighbour begins as a label does");

static AOI_INLINE void write_item(const struct aoi_label *labels, uint32_t link,
                                  uint32_t level_mask, struct aoi_neighbour *item)
{
    memcpy(item, &labels[link >> AOI_SLOT_SHIFT], sizeof *labels);
    item->level = (uint8_t)((link & level_mask) >> aoi_lowest_bit(level_mask));
}

/* It ends by the count, so it need not watch for the last bucket. It is kept out of line, and gives
 * the status, so that listing a small set saves no registers for it. */
static AOI_NEVER_INLINE enum aoi_status write_some(const struct aoi_label *labels,
                                                   const struct aoi_links *links,
                                                   struct aoi_neighbour *items, size_t wanted,
                                                   uint32_t level_mask)
{
    const struct aoi_bucket *bucket = links->buckets;
    for (uint32_t i = 1; wanted > 0 && i < links->bucket_count && i < BUCKETS_TO_PREFETCH; i++)
        AOI_PREFETCH(&bucket[i]);

    uint32_t lanes = wanted > 0 ? aoi_bucket_with_level(bucket, level_mask) : 0;
    for (size_t i = 0; i < wanted; i++, lanes &= lanes - 1) {
        while (lanes == 0)
            lanes = aoi_bucket_with_level(++bucket, level_mask);
        write_item(labels, bucket->links[aoi_lowest_bit(lanes)], level_mask, &items[i]);
    }
    return AOI_OK;
}

static AOI_INLINE enum aoi_status list(const struct aoi_world *world, aoi_handle entity,
                                       uint32_t level_mask, struct aoi_neighbour *items,
                                       size_t capacity, size_t *count)
{
    const struct aoi_space *space = &world->space;
    uint32_t slot = aoi_slot_of(world, entity);
    if (AOI_UNLIKELY(!slot))
        return AOI_STALE_HANDLE;
    if (AOI_UNLIKELY(!count || (!items && capacity > 0)))
        return AOI_BAD_ARGUMENT;

    const struct aoi_links *links = &space->entities[slot].links;
    size_t total = *count = level_mask == AOI_INTEREST_MASK ? aoi_links_interest_count(links)
                                                            : aoi_links_observer_count(links);
    if (links->bucket_count > 1 || total > capacity)
        return write_some(space->labels, links, items, total < capacity ? total : capacity,
                          level_mask);

    /* All of one bucket. Ending by the count settles the branch before the bucket has been read. */
    const struct aoi_label *labels = space->labels;
    const struct aoi_bucket *bucket = links->buckets;
    uint64_t lanes = aoi_bucket_with_level(bucket, level_mask);
    for (size_t i = 0; i < total; i++, lanes &= lanes - 1)
        write_item(labels, bucket->links[aoi_lowest_bit(lanes)], level_mask, &items[i]);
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
