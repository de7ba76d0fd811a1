/* Who sees whom. Two entities are linked while either sees the other, and each keeps the link in a
 * hash set of its own, so one set holds both its interests and its observers. A lookup nearly
 * always reads one cache line, in a crowd as in a desert. */
#pragma once

#include <aoi/aoi.h>

#include "bucket.h"

/* A link has two levels: the one at which its owner sees the other and, above that, the one at
 * which the other sees its owner. They are never both 0. */
#define AOI_LEVEL_BITS 2
#define AOI_INTEREST_MASK 3u
#define AOI_OBSERVER_MASK (AOI_INTEREST_MASK << AOI_LEVEL_BITS)
#define AOI_LEVELS_MASK (AOI_INTEREST_MASK | AOI_OBSERVER_MASK)

#define AOI_SLOT_BITS 28
#define AOI_GOLDEN_RATIO 0x9E3779B1u /* 2^32 over it: multiplying by this spreads bits well */
#define AOI_BUCKET_LOAD 10           /* links for each bucket, at which a set grows */

struct aoi_links {
    struct aoi_bucket *buckets;
    uint32_t bucket_count; /* a power of two */
    uint32_t room;         /* for links, before it must grow */
    uint64_t tally;        /* of interests in the low half, and of observers in the high */
};

/* Hands out runs of buckets, and keeps those given back. Memory returns only at release. */
struct aoi_link_pool {
    struct aoi_bucket *free_runs[AOI_SLOT_BITS]; /* by the logarithm of their length */
    struct aoi_bucket **slabs;
    size_t slab_count, total_buckets;
    struct aoi_bucket *unused; /* the rest of the newest slab */
    size_t unused_count;
};

/* Makes ready the first bucket of each of so many sets. */
bool aoi_link_pool_expect(struct aoi_link_pool *pool, const struct aoi_allocator *allocator,
                          uint32_t set_count);
void aoi_link_pool_release(struct aoi_link_pool *pool, const struct aoi_allocator *allocator);

bool aoi_links_init(struct aoi_links *links, struct aoi_link_pool *pool,
                    const struct aoi_allocator *allocator);

/* Doubles the set if it has no room. */
bool aoi_links_make_room(struct aoi_links *links, struct aoi_link_pool *pool,
                         const struct aoi_allocator *allocator);

/* Moves a set that is mostly empty to a shorter run, if the pool has one to spare. */
void aoi_links_trim(struct aoi_links *links, struct aoi_link_pool *pool);

/* The same two levels, as the other entity keeps them. */
static inline uint32_t aoi_levels_mirrored(uint32_t levels)
{
    static const uint8_t mirrored[] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    return mirrored[levels];
}

static inline struct aoi_bucket *aoi_links_home(const struct aoi_links *links, uint32_t slot)
{
    uint32_t hash = slot * AOI_GOLDEN_RATIO;
    return &links->buckets[(uint64_t)hash * links->bucket_count >> 32];
}

static inline uint32_t aoi_links_count(const struct aoi_links *links)
{
    return links->bucket_count * AOI_BUCKET_LOAD - links->room;
}

static inline uint32_t aoi_links_interest_count(const struct aoi_links *links)
{
    return (uint32_t)links->tally;
}

static inline uint32_t aoi_links_observer_count(const struct aoi_links *links)
{
    return (uint32_t)(links->tally >> 32);
}

/* What a link adds to the tally. */
static inline uint64_t aoi_levels_tally(uint32_t levels)
{
#define ROW(observer) (observer), (observer) + 1, (observer) + 1, (observer) + 1
    static const uint64_t tallies[] = {ROW(0), ROW(1ull << 32), ROW(1ull << 32), ROW(1ull << 32)};
#undef ROW
    return tallies[levels];
}

/* The rare halves of the two functions below, for when the home bucket has spilled. */
uint32_t aoi_links_levels_spilled(const struct aoi_links *links, uint32_t slot);
void aoi_links_replace_spilled(struct aoi_links *links, uint32_t slot, bool was_linked,
                               uint32_t levels);

/* 0 if there is no link. Whether there is one is a coin toss, so nothing here branches on it. */
static inline uint32_t aoi_links_levels(const struct aoi_links *links, uint32_t slot)
{
    const struct aoi_bucket *home = aoi_links_home(links, slot);
    uint32_t lanes = aoi_bucket_with_slot(home, slot);
    if (__builtin_expect((home->spill_count != 0) > lanes, false))
        return aoi_links_levels_spilled(links, slot);
    return home->levels[(uint32_t)__builtin_ctz(lanes | 1u << AOI_BUCKET_LINKS)];
}

/* Where a link is in its home bucket, or where a new one would go. */
struct aoi_link_spot {
    struct aoi_bucket *home;
    uint32_t slot;
    uint32_t lanes; /* none if it spills */
};

static inline struct aoi_link_spot aoi_links_spot(const struct aoi_links *links, uint32_t slot,
                                                  uint32_t old_levels)
{
    struct aoi_bucket *home = aoi_links_home(links, slot);
    /* A new link takes the place of slot 0, which is what a free lane holds. */
    uint32_t was_linked = -(uint32_t)(old_levels != 0);
    return (struct aoi_link_spot){home, slot, aoi_bucket_with_slot(home, slot & was_linked)};
}

/* Adds, changes or removes a link. The levels differ, and a new link has room. */
static inline void aoi_links_put_at(struct aoi_links *links, struct aoi_link_spot spot,
                                    uint32_t old_levels, uint32_t levels)
{
    uint32_t was_linked = -(uint32_t)(old_levels != 0), is_linked = -(uint32_t)(levels != 0);
    links->room += is_linked - was_linked;
    links->tally += aoi_levels_tally(levels) - aoi_levels_tally(old_levels);
    if (__builtin_expect(spot.lanes == 0, false)) {
        aoi_links_replace_spilled(links, spot.slot, was_linked, levels);
        return;
    }
    uint32_t lane = (uint32_t)__builtin_ctz(spot.lanes);
    spot.home->slots[lane] = spot.slot & is_linked;
    spot.home->levels[lane] = (uint8_t)levels;
}

static inline void aoi_links_put(struct aoi_links *links, uint32_t slot, uint32_t old_levels,
                                 uint32_t levels)
{
    aoi_links_put_at(links, aoi_links_spot(links, slot, old_levels), old_levels, levels);
}

/* Walks the links that have a level among `levels_mask`. */
struct aoi_link_walk {
    const struct aoi_bucket *bucket, *last;
    uint32_t lanes, levels_mask;
    uint32_t levels; /* of the link that it is at */
};

static inline struct aoi_link_walk aoi_links_walk(const struct aoi_links *links,
                                                  uint32_t levels_mask)
{
    return (struct aoi_link_walk){.bucket = links->buckets,
                                  .last = links->buckets + links->bucket_count - 1,
                                  .lanes = aoi_bucket_with_level(links->buckets, levels_mask),
                                  .levels_mask = levels_mask};
}

/* Gives the next link's slot, or 0 at the end. */
static inline uint32_t aoi_links_next(struct aoi_link_walk *walk)
{
    while (!walk->lanes) {
        if (walk->bucket == walk->last)
            return 0;
        walk->lanes = aoi_bucket_with_level(++walk->bucket, walk->levels_mask);
    }
    uint32_t lane = (uint32_t)__builtin_ctz(walk->lanes);
    walk->lanes &= walk->lanes - 1;
    walk->levels = walk->bucket->levels[lane];
    return walk->bucket->slots[lane];
}
