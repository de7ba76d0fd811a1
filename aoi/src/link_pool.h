/* The memory of the link sets: runs of buckets, cut from large slabs.
 *
 * A run that is given back waits for the next set of its size. When too much of the slabs is idle,
 * as after a crowd has gone, the pool is compacted: every set moves to one new slab, and the old
 * slabs are freed. That is spread over a few updates, so that none of them stalls. */
#pragma once

#include "space.h"

/* Runs are 1, 2, 3, 4, 6, 8, 12, 16... buckets long. */
#define AOI_RUN_CLASSES (2 * AOI_SLOT_BITS)

struct aoi_link_pool {
    const struct aoi_allocator *allocator;
    struct aoi_bucket *free_runs[AOI_RUN_CLASSES];
    struct aoi_bucket **slabs;
    size_t slab_count, total_buckets;
    struct aoi_bucket *unused; /* the rest of the newest slab */
    size_t unused_count;

    uint32_t wasteful_streak; /* of updates */
    size_t old_slab_count;    /* the first so many are being emptied */
    uint32_t next_slot;       /* whose set moves next, to be compacted or trimmed */
};

/* Makes ready the first bucket of each of so many sets. */
bool aoi_link_pool_expect(struct aoi_link_pool *pool, uint32_t set_count);
void aoi_link_pool_release(struct aoi_link_pool *pool);

/* Doubles the set if it has no room. */
bool aoi_links_make_room(struct aoi_links *links, struct aoi_link_pool *pool);

/* The set must be empty. */
void aoi_links_free(struct aoi_links *links, struct aoi_link_pool *pool);

/* Gives idle memory back. Call it after each update, before the changes are forgotten. */
void aoi_link_pool_tidy(struct aoi_link_pool *pool, struct aoi_space *space);
