#include "link_pool.h"

#include <string.h>

#define MIN_SLAB_BUCKETS 16
#define SLAB_GROWTH_DIVISOR 8

/* Compacting gives a set a bucket for each so many links, or up to half as much again. */
#define COMPACT_LOAD 10
#define SPARE_DIVISOR 16

/* The pool is wasteful when it has more than a bucket for each set, one for each so many links,
 * and a few more. Compacting always brings it below that. */
#define WASTEFUL_LOAD 6
#define TOLERATED_BUCKETS 128
#define PATIENCE_UPDATES 3

#define COMPACTION_UPDATES 8
#define MIN_SETS_IN_STEP 1024

/* One set is checked for each so many changes, and halved if it is under a quarter full. */
#define CHANGES_PER_TRIM 32
#define TRIM_LOAD (AOI_BUCKET_LOAD / 4)

/* The shortest length of a run that is at least this. */
static uint32_t round_up_length(uint32_t length)
{
    uint32_t step = length > 4 ? 1u << (aoi_highest_bit(length) - 1) : 1;
    return (length + step - 1) / step * step;
}

static struct aoi_bucket **free_list(struct aoi_link_pool *pool, uint32_t length)
{
    bool is_power_of_two = (length & (length - 1)) == 0;
    return &pool->free_runs[2 * aoi_highest_bit(length) + !is_power_of_two];
}

static bool is_in_old_slab(const struct aoi_link_pool *pool, const struct aoi_bucket *run)
{
    if (pool->old_slab_count == 0)
        return false;
    for (size_t i = pool->old_slab_count; i < pool->slab_count; i++)
        if ((uintptr_t)run - (uintptr_t)pool->slabs[i] < aoi_allocated_bytes(pool->slabs[i]))
            return false;
    return true;
}

/* A free run's first bytes point to the next. */
static void give_back(struct aoi_link_pool *pool, const struct aoi_links *links)
{
    if (links->bucket_count == 0 || is_in_old_slab(pool, links->buckets))
        return;
    struct aoi_bucket **first = free_list(pool, links->bucket_count);
    memcpy(links->buckets->links, first, sizeof(void *));
    *first = links->buckets;
}

static struct aoi_bucket *take_free(struct aoi_link_pool *pool, uint32_t length)
{
    struct aoi_bucket **first = free_list(pool, length);
    struct aoi_bucket *run = *first;
    if (run)
        memcpy(first, run->links, sizeof(void *));
    return run;
}

static bool add_slab(struct aoi_link_pool *pool, size_t length)
{
    struct aoi_bucket *slab = NULL;
    length += MIN_SLAB_BUCKETS;
    if (!AOI_RESERVE(pool->allocator, pool->slabs, pool->slab_count + 1) ||
        !AOI_RESIZE(pool->allocator, slab, length))
        return false;
    pool->unused = pool->slabs[pool->slab_count++] = slab;
    pool->unused_count = length;
    pool->total_buckets += length;
    return true;
}

static struct aoi_bucket *take(struct aoi_link_pool *pool, uint32_t length)
{
    struct aoi_bucket *run = take_free(pool, length);
    if (run)
        return run;
    if (pool->unused_count < length &&
        !add_slab(pool, length + pool->total_buckets / SLAB_GROWTH_DIVISOR))
        return NULL;
    pool->unused_count -= length;
    pool->unused += length;
    return pool->unused - length;
}

/* False if there is no run. */
static bool move_set(struct aoi_links *links, struct aoi_link_pool *pool, struct aoi_bucket *run,
                     uint32_t length)
{
    if (!run)
        return false;
    struct aoi_links moved = aoi_links_copy(links, run, length);
    give_back(pool, links);
    *links = moved;
    return true;
}

bool aoi_links_make_room(struct aoi_links *links, struct aoi_link_pool *pool)
{
    if (links->room > 0)
        return true;
    if (links->bucket_count > 0)
        return move_set(links, pool, take(pool, 2 * links->bucket_count), 2 * links->bucket_count);

    struct aoi_bucket *first = take(pool, 1);
    if (!first)
        return false;
    *first = (struct aoi_bucket){0};
    *links = (struct aoi_links){.buckets = first, .bucket_count = 1, .room = AOI_BUCKET_LOAD};
    return true;
}

void aoi_links_free(struct aoi_links *links, struct aoi_link_pool *pool)
{
    give_back(pool, links);
    *links = aoi_links_none();
}

bool aoi_link_pool_expect(struct aoi_link_pool *pool, uint32_t set_count)
{
    if (!add_slab(pool, set_count))
        return false;
    aoi_touch_pages(pool->unused, set_count * sizeof *pool->unused);
    return true;
}

static void free_first_slabs(struct aoi_link_pool *pool, size_t count)
{
    for (size_t i = 0; i < count; i++)
        aoi_free(pool->allocator, pool->slabs[i]);
    pool->slab_count -= count;
    for (size_t i = 0; i < pool->slab_count; i++)
        pool->slabs[i] = pool->slabs[count + i];
}

void aoi_link_pool_release(struct aoi_link_pool *pool)
{
    free_first_slabs(pool, pool->slab_count);
    aoi_free(pool->allocator, pool->slabs);
}

/* ---- Giving memory back ---- */

static bool is_wasteful(const struct aoi_link_pool *pool, const struct aoi_space *space)
{
    size_t sets = space->views.stats.watcher_count + space->link_count;
    sets = space->alive_count < sets ? space->alive_count : sets;
    size_t expected = space->expected_count > space->alive_count ? space->expected_count : 0;
    return pool->total_buckets > space->link_count / WASTEFUL_LOAD + sets + sets / SPARE_DIVISOR +
                                     expected + TOLERATED_BUCKETS;
}

static uint32_t compact_length(const struct aoi_links *links)
{
    return round_up_length((aoi_links_count(links) + COMPACT_LOAD - 1) / COMPACT_LOAD);
}

static void begin_compacting(struct aoi_link_pool *pool, const struct aoi_space *space)
{
    size_t length = 0;
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        length += compact_length(&space->entities[slot].links);
    pool->wasteful_streak = 0;
    if (!add_slab(pool, length + length / SPARE_DIVISOR))
        return;
    memset(pool->free_runs, 0, sizeof pool->free_runs);
    pool->total_buckets = pool->unused_count;
    pool->old_slab_count = pool->slab_count - 1;
    pool->next_slot = 1;
}

/* If memory runs out, the next update goes on from the same set. */
static void compact_some(struct aoi_link_pool *pool, struct aoi_space *space)
{
    uint32_t end = pool->next_slot + space->slot_count / COMPACTION_UPDATES + MIN_SETS_IN_STEP;
    for (; pool->next_slot < space->slot_count; pool->next_slot++) {
        struct aoi_links *links = &space->entities[pool->next_slot].links;
        uint32_t length = compact_length(links);
        if (pool->next_slot == end)
            return;
        if (length == 0)
            aoi_links_free(links, pool);
        else if (is_in_old_slab(pool, links->buckets) &&
                 !move_set(links, pool, take(pool, length), length))
            return;
    }
    free_first_slabs(pool, pool->old_slab_count);
    pool->old_slab_count = 0;
}

/* So that a crowd that has gone doesn't slow a few lists for ever. It takes no new memory. */
static void trim_some(struct aoi_link_pool *pool, struct aoi_space *space)
{
    for (uint32_t left = space->changed_count / CHANGES_PER_TRIM; left > 0; left--) {
        if (++pool->next_slot >= space->slot_count)
            pool->next_slot = 1;
        struct aoi_links *links = &space->entities[pool->next_slot].links;
        uint32_t length = links->bucket_count / 2;
        if (length > 0 && aoi_links_count(links) < links->bucket_count * TRIM_LOAD)
            move_set(links, pool, take_free(pool, length), length);
    }
}

void aoi_link_pool_tidy(struct aoi_link_pool *pool, struct aoi_space *space)
{
    if (pool->old_slab_count == 0) {
        pool->wasteful_streak = is_wasteful(pool, space) ? pool->wasteful_streak + 1 : 0;
        if (pool->wasteful_streak == PATIENCE_UPDATES)
            begin_compacting(pool, space);
    }
    if (pool->old_slab_count > 0)
        compact_some(pool, space);
    else
        trim_some(pool, space);
}
