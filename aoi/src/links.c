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

/* While a set is first filled, each bucket counts its links where it will count its spills.
 * Searching for a free lane would have to wait for the store that took the last one. */
static bool deal_out(const struct aoi_links *from, const struct aoi_links *to)
{
    struct aoi_link_walk walk = aoi_links_walk(from, AOI_LEVELS_MASK);
    bool has_overflowed = false;
    for (uint32_t slot; (slot = aoi_links_next(&walk));) {
        struct aoi_bucket *home = aoi_links_home(to, slot);
        uint32_t lane = home->spill_count++;
        if (lane < AOI_BUCKET_LINKS)
            home->links[lane] = slot << AOI_SLOT_SHIFT | walk.levels;
        else
            has_overflowed = true;
    }
    for (uint32_t i = 0; i < to->bucket_count; i++)
        to->buckets[i].spill_count = 0;
    return has_overflowed;
}

static void spill_the_rest(const struct aoi_links *from, struct aoi_links *to)
{
    struct aoi_link_walk walk = aoi_links_walk(from, AOI_LEVELS_MASK);
    for (uint32_t slot; (slot = aoi_links_next(&walk));) {
        struct aoi_bucket *home = aoi_links_home(to, slot);
        uint32_t link = slot << AOI_SLOT_SHIFT | walk.levels;
        if (!aoi_bucket_find(home, UINT32_MAX, link))
            aoi_links_replace_spilled(to, home, 0, link);
    }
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
    for (uint32_t i = 0; i < bucket_count; i++)
        buckets[i] = (struct aoi_bucket){0};
    if (deal_out(links, &copy))
        spill_the_rest(links, &copy);
    return copy;
}
