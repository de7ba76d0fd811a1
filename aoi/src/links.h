/* Who sees whom. Two entities are linked while either sees the other, and each keeps the link in a
 * hash set of its own, so one set holds both its interests and its observers. A lookup nearly
 * always reads one cache line, in a crowd as in a desert.
 *
 * A link is 32 bits:  | the other's slot: 28 | it sees the owner at: 2 | the owner sees it at: 2 |
 * Its two levels are never both 0. */
#pragma once

#include <aoi/aoi.h>

#include "bucket.h"
#include "geometry.h"

#define AOI_LEVEL_BITS 2
#define AOI_INTEREST_MASK 3u
#define AOI_OBSERVER_MASK (AOI_INTEREST_MASK << AOI_LEVEL_BITS)
#define AOI_LEVELS_MASK (AOI_INTEREST_MASK | AOI_OBSERVER_MASK)
#define AOI_SLOT_SHIFT (2 * AOI_LEVEL_BITS)
#define AOI_SLOT_BITS (32 - AOI_SLOT_SHIFT)

#define AOI_BUCKET_LOAD 12 /* links for each bucket, at which a set grows */

struct aoi_links {
    struct aoi_bucket *buckets;
    uint32_t bucket_count; /* 0 in a set that has taken no memory; see aoi_links_none() */
    uint32_t room;         /* for links, before it must grow */
    uint64_t tally;        /* of interests in the low half, and of observers in the high */
};

/* An empty set with no room. Lookups read its one bucket, and nothing writes it. */
static inline struct aoi_links aoi_links_none(void)
{
    static const struct aoi_bucket empty = {0};
    return (struct aoi_links){.buckets = (struct aoi_bucket *)&empty};
}

/* The same links, in other buckets that can hold them. */
struct aoi_links aoi_links_copy(const struct aoi_links *links, struct aoi_bucket *buckets,
                                uint32_t bucket_count);

/* Makes the set hold just these links, for which its buckets must be enough. */
void aoi_links_refill(struct aoi_links *links, const uint32_t *list, uint32_t count);

/* What a link's two levels come to, in the set of its owner and in that of the other entity. */
struct aoi_link_effect {
    uint32_t mask;     /* of the link's bits: none if it has no levels, as a free lane has none */
    uint32_t mirrored; /* the same levels, as the other keeps them */
    uint64_t tally, mirrored_tally;
};

#define AOI_EFFECT(sees, seen)                                                                     \
    {                                                                                              \
        (sees) || (seen) ? UINT32_MAX : 0, (sees) << AOI_LEVEL_BITS | (seen),                      \
            (uint64_t)((seen) > 0) << 32 | ((sees) > 0),                                           \
            (uint64_t)((sees) > 0) << 32 | ((seen) > 0)                                            \
    }
#define AOI_EFFECTS(seen)                                                                          \
    AOI_EFFECT(0, seen), AOI_EFFECT(1, seen), AOI_EFFECT(2, seen), AOI_EFFECT(3, seen)

/* By levels. */
static const struct aoi_link_effect aoi_link_effects[] = {AOI_EFFECTS(0), AOI_EFFECTS(1),
                                                          AOI_EFFECTS(2), AOI_EFFECTS(3)};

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

/* The rare halves of the two functions below, for when the home bucket has spilled. */
uint32_t aoi_links_levels_spilled(const struct aoi_links *links, uint32_t slot);
void aoi_links_replace_spilled(struct aoi_links *links, struct aoi_bucket *home, uint32_t old_link,
                               uint32_t link);

/* Where a link is, or where a new one would go. */
struct aoi_link_spot {
    struct aoi_bucket *home;
    uint32_t lanes;  /* none if it spills */
    uint32_t levels; /* 0 if there is no link */
};

/* Whether there is a link is a coin toss, so nothing here branches on it. */
static AOI_INLINE struct aoi_link_spot aoi_links_find(const struct aoi_links *links, uint32_t slot)
{
    struct aoi_bucket *home = aoi_links_home(links, slot);
    uint32_t lanes = aoi_bucket_find(home, ~AOI_LEVELS_MASK, slot << AOI_SLOT_SHIFT);
    if (AOI_UNLIKELY(home->spill_count != 0) && lanes == 0)
        return (struct aoi_link_spot){home, 0, aoi_links_levels_spilled(links, slot)};
    uint32_t free_lanes = aoi_bucket_find(home, ~AOI_LEVELS_MASK, 0);
    lanes |= free_lanes & (0 - (uint32_t)(lanes == 0));
    /* With no lane at all, this reads the spill count, which is 0 here. */
    uint32_t link = home->words[aoi_lowest_bit(lanes | 1u << AOI_BUCKET_LINKS)];
    return (struct aoi_link_spot){home, lanes, link & AOI_LEVELS_MASK};
}

static AOI_INLINE uint32_t aoi_links_levels(const struct aoi_links *links, uint32_t slot)
{
    const struct aoi_bucket *home = aoi_links_home(links, slot);
    uint32_t lanes = aoi_bucket_find(home, ~AOI_LEVELS_MASK, slot << AOI_SLOT_SHIFT);
    if (AOI_UNLIKELY(home->spill_count != 0) && lanes == 0)
        return aoi_links_levels_spilled(links, slot);
    return home->words[aoi_lowest_bit(lanes | 1u << AOI_BUCKET_LINKS)] & AOI_LEVELS_MASK;
}

/* Puts one link in place of another, either of which may be 0. A new link must have room. */
static AOI_INLINE void aoi_links_replace(struct aoi_links *links, struct aoi_bucket *home,
                                         uint32_t lanes, uint32_t old_link, uint32_t link)
{
    if (AOI_UNLIKELY(lanes == 0))
        aoi_links_replace_spilled(links, home, old_link, link);
    else
        home->links[aoi_lowest_bit(lanes)] = link;
}

/* Adds, changes or removes the link to `a` in the set of `b`. The levels are as `a` keeps them. */
static AOI_INLINE void aoi_links_put_mirrored(struct aoi_links *of_b, uint32_t a,
                                              uint32_t old_levels, uint32_t levels)
{
    const struct aoi_link_effect *old = &aoi_link_effects[old_levels],
                                 *new = &aoi_link_effects[levels];
    struct aoi_bucket *home = aoi_links_home(of_b, a);
    uint32_t to_a = a << AOI_SLOT_SHIFT, old_link = (to_a | old->mirrored) & old->mask;
    aoi_links_replace(of_b, home, aoi_bucket_find(home, UINT32_MAX, old_link), old_link,
                      (to_a | new->mirrored) & new->mask);
    of_b->room += new->mask - old->mask;
    of_b->tally += new->mirrored_tally - old->mirrored_tally;
}

/* The same in both sets. The spot is in the set of `a`. Gives how many links each set gains. */
static AOI_INLINE int32_t aoi_links_put(struct aoi_links *of_a, uint32_t a, struct aoi_links *of_b,
                                        uint32_t b, struct aoi_link_spot spot, uint32_t levels)
{
    const struct aoi_link_effect *old = &aoi_link_effects[spot.levels],
                                 *new = &aoi_link_effects[levels];
    uint32_t to_b = b << AOI_SLOT_SHIFT, lost = new->mask - old->mask;
    aoi_links_replace(of_a, spot.home, spot.lanes, (to_b | spot.levels) & old->mask,
                      (to_b | levels) & new->mask);
    of_a->room += lost;
    of_a->tally += new->tally - old->tally;
    aoi_links_put_mirrored(of_b, a, spot.levels, levels);
    return -(int32_t)lost;
}

static AOI_INLINE uint32_t aoi_bucket_with_level(const struct aoi_bucket *bucket,
                                                 uint32_t levels_mask)
{
    return aoi_bucket_find(bucket, levels_mask, 0) ^ AOI_BUCKET_LANES;
}

/* Walks the links that have a level among `levels_mask`. */
struct aoi_link_walk {
    const struct aoi_bucket *bucket, *end;
    uint32_t lanes, levels_mask;
    uint32_t levels; /* of the link that it is at */
};

static inline struct aoi_link_walk aoi_links_walk(const struct aoi_links *links,
                                                  uint32_t levels_mask)
{
    return (struct aoi_link_walk){.bucket = links->buckets,
                                  .end = links->buckets + links->bucket_count,
                                  .lanes = aoi_bucket_with_level(links->buckets, levels_mask),
                                  .levels_mask = levels_mask};
}

/* Gives the next link's slot, or 0 at the end. */
static inline uint32_t aoi_links_next(struct aoi_link_walk *walk)
{
    while (!walk->lanes) {
        if (walk->bucket + 1 >= walk->end)
            return 0;
        walk->lanes = aoi_bucket_with_level(++walk->bucket, walk->levels_mask);
    }
    uint32_t link = walk->bucket->links[aoi_lowest_bit(walk->lanes)];
    walk->lanes &= walk->lanes - 1;
    walk->levels = link & AOI_LEVELS_MASK;
    return link >> AOI_SLOT_SHIFT;
}
