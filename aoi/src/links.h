/* Who sees whom. Two entities are linked while either sees the other, and each keeps the link in a
 * hash set of its own, so one set holds both its interests and its observers. A lookup nearly
 * always reads one cache line, in a crowd as in a desert. */
#pragma once

#include <stdlib.h>

#include <aoi/aoi.h>

#include "bucket.h"

/* A link is the other's slot, above two levels: the other's for the owner, and the owner's for the
 * other. */
#define AOI_LEVEL_BITS 2
#define AOI_INTEREST_MASK 3u
#define AOI_OBSERVER_MASK (AOI_INTEREST_MASK << AOI_LEVEL_BITS)
#define AOI_LEVELS_MASK (AOI_INTEREST_MASK | AOI_OBSERVER_MASK)
#define AOI_SLOT_SHIFT (2 * AOI_LEVEL_BITS)
#define AOI_SLOT_BITS (32 - AOI_SLOT_SHIFT)

#define AOI_GOLDEN_RATIO 0x9E3779B1u /* 2^32 over it: multiplying by this spreads bits well */
#define AOI_BUCKET_LOAD 12           /* links for each bucket, at which a set grows */

struct aoi_links {
    struct aoi_bucket *buckets;
    uint32_t bucket_count; /* a power of two */
    uint32_t count;
};

/* Hands out runs of buckets, and keeps those given back. Memory returns only at release. */
struct aoi_link_pool {
    struct aoi_bucket *free_runs[AOI_SLOT_BITS]; /* by the logarithm of their length */
    struct aoi_bucket **slabs;
    size_t slab_count, total_buckets;
    struct aoi_bucket *unused; /* the rest of the newest slab */
    size_t unused_count;
};

void aoi_link_pool_release(struct aoi_link_pool *pool, const struct aoi_allocator *allocator);

bool aoi_links_init(struct aoi_links *links, struct aoi_link_pool *pool,
                    const struct aoi_allocator *allocator);
bool aoi_links_grow(struct aoi_links *links, struct aoi_link_pool *pool,
                    const struct aoi_allocator *allocator);

/* Moves a set that is mostly empty to a shorter run, if the pool has one to spare. */
void aoi_links_trim(struct aoi_links *links, struct aoi_link_pool *pool);

/* The same two levels, as the other entity keeps them. */
static inline uint32_t aoi_levels_mirrored(uint32_t levels)
{
    return (levels >> AOI_LEVEL_BITS | levels << AOI_LEVEL_BITS) & AOI_LEVELS_MASK;
}

static inline uint32_t aoi_links_home(const struct aoi_links *links, uint32_t slot)
{
    uint32_t hash = slot * AOI_GOLDEN_RATIO;
    return (uint32_t)((uint64_t)hash * links->bucket_count >> 32);
}

static inline uint32_t aoi_links_after(const struct aoi_links *links, uint32_t bucket)
{
    return (bucket + 1) & (links->bucket_count - 1);
}

/* A bit for each link in the bucket that has a level among `levels_mask`. */
static inline uint32_t aoi_bucket_with_level(const struct aoi_bucket *bucket, uint32_t levels_mask)
{
    return aoi_bucket_match(bucket, levels_mask, 0) ^ AOI_BUCKET_LANES;
}

/* NULL if there is none. */
static inline uint32_t *aoi_links_find(const struct aoi_links *links, uint32_t slot)
{
    uint32_t home = aoi_links_home(links, slot), at = home;
    do {
        struct aoi_bucket *bucket = &links->buckets[at];
        uint32_t lanes = aoi_bucket_match(bucket, ~AOI_LEVELS_MASK, slot << AOI_SLOT_SHIFT);
        if (lanes)
            return &bucket->links[__builtin_ctz(lanes)];
        if (bucket->spill_count == 0)
            break;
        at = aoi_links_after(links, at);
    } while (at != home);
    return NULL;
}

/* The other end of a link that is known to exist. */
static inline uint32_t *aoi_links_twin(const struct aoi_links *links, uint32_t slot)
{
    uint32_t *link = aoi_links_find(links, slot);
    if (!link)
        abort();
    return link;
}

static inline uint32_t aoi_links_levels(const struct aoi_links *links, uint32_t slot)
{
    const uint32_t *link = aoi_links_find(links, slot);
    return link ? *link & AOI_LEVELS_MASK : 0;
}

static inline bool aoi_links_are_full(const struct aoi_links *links)
{
    return links->count >= links->bucket_count * AOI_BUCKET_LOAD;
}

/* The set must have room, and no link to that slot. */
static inline void aoi_links_insert(struct aoi_links *links, uint32_t link)
{
    uint32_t at = aoi_links_home(links, link >> AOI_SLOT_SHIFT), lanes;
    while (!(lanes = aoi_bucket_match(&links->buckets[at], UINT32_MAX, 0))) {
        links->buckets[at].spill_count++;
        at = aoi_links_after(links, at);
    }
    links->buckets[at].links[__builtin_ctz(lanes)] = link;
    links->count++;
}

/* Takes what aoi_links_find() gave. */
static inline void aoi_links_erase(struct aoi_links *links, uint32_t *link)
{
    size_t found_at = (size_t)((char *)link - (char *)links->buckets) / sizeof *links->buckets;
    uint32_t at = aoi_links_home(links, *link >> AOI_SLOT_SHIFT);
    for (; at != found_at; at = aoi_links_after(links, at))
        links->buckets[at].spill_count--;
    *link = 0;
    links->count--;
}

/* Walks the links that have a level among `levels_mask`. */
struct aoi_link_walk {
    const struct aoi_bucket *bucket, *last;
    uint32_t lanes, levels_mask;
};

static inline struct aoi_link_walk aoi_links_walk(const struct aoi_links *links,
                                                  uint32_t levels_mask)
{
    return (struct aoi_link_walk){links->buckets, links->buckets + links->bucket_count - 1,
                                  aoi_bucket_with_level(links->buckets, levels_mask), levels_mask};
}

/* 0 at the end. */
static inline uint32_t aoi_links_next(struct aoi_link_walk *walk)
{
    while (!walk->lanes) {
        if (walk->bucket == walk->last)
            return 0;
        walk->lanes = aoi_bucket_with_level(++walk->bucket, walk->levels_mask);
    }
    uint32_t link = walk->bucket->links[__builtin_ctz(walk->lanes)];
    walk->lanes &= walk->lanes - 1;
    return link;
}
