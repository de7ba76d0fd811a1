#include "links.h"

#include <string.h>

static struct aoi_bucket *bucket_after(const struct aoi_links *links, struct aoi_bucket *bucket)
{
    return bucket + 1 < links->buckets + links->bucket_count ? bucket + 1 : links->buckets;
}

uint32_t aoi_links_levels_spilled(const struct aoi_links *links, uint32_t slot)
{
    struct aoi_bucket *bucket = aoi_links_home(links, slot);
    for (uint32_t left = links->bucket_count; left > 0 && bucket->spill_count; left--) {
        bucket = bucket_after(links, bucket);
        uint32_t lanes = aoi_bucket_find(bucket, ~AOI_LEVELS_MASK, slot << AOI_SLOT_SHIFT);
        if (lanes)
            return bucket->links[aoi_lowest_bit(lanes)] & AOI_LEVELS_MASK;
    }
    return 0;
}

void aoi_links_replace_spilled(struct aoi_links *links, struct aoi_bucket *home, uint32_t old_link,
                               uint32_t link)
{
    struct aoi_bucket *bucket = home;
    uint32_t lanes;
    while (!(lanes = aoi_bucket_find(bucket, UINT32_MAX, old_link))) {
        bucket->spill_count += (uint32_t)(link != 0) - (old_link != 0);
        bucket = bucket_after(links, bucket);
    }
    bucket->links[aoi_lowest_bit(lanes)] = link;
}

static void clear_buckets(const struct aoi_links *links)
{
    for (uint32_t i = 0; i < links->bucket_count; i++)
        links->buckets[i] = (struct aoi_bucket){0};
}

/* While a set is first filled, each bucket counts its links where it will count its spills.
 * Searching for a free lane would have to wait for the store that took the last one. False if the
 * link's home is full. */
static AOI_INLINE bool deal(const struct aoi_links *to, uint32_t link)
{
    struct aoi_bucket *home = aoi_links_home(to, link >> AOI_SLOT_SHIFT);
    uint32_t lane = home->spill_count++;
    if (lane < AOI_BUCKET_LINKS)
        home->links[lane] = link;
    return lane < AOI_BUCKET_LINKS;
}

static void end_dealing(const struct aoi_links *links)
{
    for (uint32_t i = 0; i < links->bucket_count; i++)
        links->buckets[i].spill_count = 0;
}

static void spill_unless_dealt(struct aoi_links *to, uint32_t link)
{
    struct aoi_bucket *home = aoi_links_home(to, link >> AOI_SLOT_SHIFT);
    if (!aoi_bucket_find(home, UINT32_MAX, link))
        aoi_links_replace_spilled(to, home, 0, link);
}

struct aoi_links aoi_links_copy(const struct aoi_links *links, struct aoi_bucket *buckets,
                                uint32_t bucket_count)
{
    uint32_t count = aoi_links_count(links);
    struct aoi_links copy = {buckets, bucket_count, bucket_count * AOI_BUCKET_LOAD - count,
                             links->tally};
    if (bucket_count == links->bucket_count) {
        memcpy(buckets, links->buckets, bucket_count * sizeof *buckets);
        return copy;
    }
    clear_buckets(&copy);
    bool all_fit = true;
    struct aoi_link_walk walk = aoi_links_walk(links, AOI_LEVELS_MASK), again = walk;
    for (uint32_t slot; (slot = aoi_links_next(&walk));)
        all_fit &= deal(&copy, slot << AOI_SLOT_SHIFT | walk.levels);
    end_dealing(&copy);
    for (uint32_t slot; !all_fit && (slot = aoi_links_next(&again));)
        spill_unless_dealt(&copy, slot << AOI_SLOT_SHIFT | again.levels);
    return copy;
}

void aoi_links_refill(struct aoi_links *links, const uint32_t *list, uint32_t count)
{
    struct aoi_links fresh = {links->buckets, links->bucket_count,
                              links->bucket_count * AOI_BUCKET_LOAD - count, 0};
    clear_buckets(&fresh);
    bool all_fit = true;
    for (uint32_t i = 0; i < count; i++) {
        all_fit &= deal(&fresh, list[i]);
        fresh.tally += aoi_link_effects[list[i] & AOI_LEVELS_MASK].tally;
    }
    end_dealing(&fresh);
    *links = fresh;
    for (uint32_t i = 0; !all_fit && i < count; i++)
        spill_unless_dealt(links, list[i]);
}
