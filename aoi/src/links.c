#include "links.h"

#include <assert.h>
#include <string.h>

#include "memory.h"

#define MIN_SLAB_BUCKETS 64

/* Slabs grow quickly, because only the middle of a large one gets huge pages. */
#define SLAB_GROWTH_DIVISOR 2

/* A set is halved when it is this many times larger than it need be. */
#define TRIM_FACTOR 4

static struct aoi_bucket *bucket_after(const struct aoi_links *links, struct aoi_bucket *bucket)
{
    return bucket + 1 < links->buckets + links->bucket_count ? bucket + 1 : links->buckets;
}

uint32_t aoi_links_levels_spilled(const struct aoi_links *links, uint32_t slot)
{
    struct aoi_bucket *bucket = aoi_links_home(links, slot);
    for (uint32_t left = links->bucket_count; left > 0 && bucket->spill_count; left--) {
        bucket = bucket_after(links, bucket);
        uint32_t lanes = aoi_bucket_with_slot(bucket, slot);
        if (lanes)
            return bucket->levels[__builtin_ctz(lanes)];
    }
    return 0;
}

void aoi_links_replace_spilled(struct aoi_links *links, uint32_t slot, bool was_linked,
                               uint32_t levels)
{
    struct aoi_bucket *bucket = aoi_links_home(links, slot);
    uint32_t lanes;
    while (!(lanes = aoi_bucket_with_slot(bucket, was_linked ? slot : 0))) {
        bucket->spill_count = (uint16_t)(bucket->spill_count + (levels != 0) - was_linked);
        bucket = bucket_after(links, bucket);
    }
    bucket->slots[__builtin_ctz(lanes)] = levels ? slot : 0;
    bucket->levels[__builtin_ctz(lanes)] = (uint8_t)levels;
}

/* ---- The pool ---- */

/* A free run's first bytes point to the next. */
static void give_back(struct aoi_link_pool *pool, struct aoi_bucket *run, uint32_t length)
{
    struct aoi_bucket **first = &pool->free_runs[__builtin_ctz(length)];
    memcpy(run->slots, first, sizeof(void *));
    *first = run;
}

static struct aoi_bucket *take_free(struct aoi_link_pool *pool, uint32_t length)
{
    struct aoi_bucket **first = &pool->free_runs[__builtin_ctz(length)];
    struct aoi_bucket *run = *first;
    if (run)
        memcpy(first, run->slots, sizeof(void *));
    return run;
}

static bool add_slab(struct aoi_link_pool *pool, const struct aoi_allocator *allocator,
                     uint32_t length)
{
    struct aoi_bucket *slab = NULL;
    if (!AOI_RESERVE(allocator, pool->slabs, pool->slab_count + 1) ||
        !AOI_RESERVE(allocator, slab,
                     MIN_SLAB_BUCKETS + length + pool->total_buckets / SLAB_GROWTH_DIVISOR))
        return false;
    assert(slab);
    pool->slabs[pool->slab_count++] = slab;
    pool->unused = slab;
    pool->unused_count = AOI_CAPACITY(slab);
    pool->total_buckets += pool->unused_count;
    return true;
}

static struct aoi_bucket *take(struct aoi_link_pool *pool, const struct aoi_allocator *allocator,
                               uint32_t length)
{
    struct aoi_bucket *run = take_free(pool, length);
    if (run)
        return run;
    if (pool->unused_count < length && !add_slab(pool, allocator, length))
        return NULL;
    pool->unused_count -= length;
    pool->unused += length;
    return pool->unused - length;
}

bool aoi_link_pool_expect(struct aoi_link_pool *pool, const struct aoi_allocator *allocator,
                          uint32_t set_count)
{
    if (!add_slab(pool, allocator, set_count))
        return false;
    aoi_touch_pages(pool->unused, set_count * sizeof *pool->unused);
    return true;
}

void aoi_link_pool_release(struct aoi_link_pool *pool, const struct aoi_allocator *allocator)
{
    for (size_t i = 0; i < pool->slab_count; i++)
        aoi_free(allocator, pool->slabs[i]);
    aoi_free(allocator, pool->slabs);
}

/* ---- Resizing ---- */

static void begin_empty(struct aoi_links *links, struct aoi_bucket *run, uint32_t length)
{
    links->buckets = memset(run, 0, length * sizeof *run);
    links->bucket_count = length;
    links->room = length * AOI_BUCKET_LOAD;
    links->tally = 0;
}

static void move_to(struct aoi_links *links, struct aoi_link_pool *pool, struct aoi_bucket *run,
                    uint32_t length)
{
    struct aoi_links moved;
    begin_empty(&moved, run, length);
    struct aoi_link_walk walk = aoi_links_walk(links, AOI_LEVELS_MASK);
    for (uint32_t slot; (slot = aoi_links_next(&walk));)
        aoi_links_put(&moved, slot, 0, walk.levels);
    give_back(pool, links->buckets, links->bucket_count);
    *links = moved;
}

bool aoi_links_init(struct aoi_links *links, struct aoi_link_pool *pool,
                    const struct aoi_allocator *allocator)
{
    struct aoi_bucket *run = take(pool, allocator, 1);
    if (run)
        begin_empty(links, run, 1);
    return run != NULL;
}

bool aoi_links_make_room(struct aoi_links *links, struct aoi_link_pool *pool,
                         const struct aoi_allocator *allocator)
{
    if (links->room > 0)
        return true;
    struct aoi_bucket *run = take(pool, allocator, 2 * links->bucket_count);
    if (run)
        move_to(links, pool, run, 2 * links->bucket_count);
    return run != NULL;
}

void aoi_links_trim(struct aoi_links *links, struct aoi_link_pool *pool)
{
    uint32_t length = links->bucket_count / 2;
    if (length == 0 || aoi_links_count(links) > links->bucket_count * AOI_BUCKET_LOAD / TRIM_FACTOR)
        return;
    struct aoi_bucket *run = take_free(pool, length);
    if (run)
        move_to(links, pool, run, length);
}
