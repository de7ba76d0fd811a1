/* The views in use. Equal views share one sight, and statistics of the watchers let searches assume
 * the usual case: nearly all have the same view, and one giant need not slow the rest. */
#pragma once

#include "memory.h"
#include "sight.h"

#define AOI_BLIND 0 /* the sight of an entity with no view */
#define AOI_MAX_UNUSUAL 16

struct aoi_shared_sight {
    struct aoi_sight sight;
    uint32_t holder_count;
    uint32_t next; /* with the same hash, or among the free */
};

/* Each watcher is common, unusual or assorted. */
struct aoi_view_stats {
    uint32_t watcher_count;
    uint32_t common_sight;
    uint32_t unusual[AOI_MAX_UNUSUAL]; /* slots of the widest watchers with another sight */
    uint32_t unusual_count;
    float unusual_width;     /* none of them is narrower */
    uint32_t assorted_count; /* the others with another sight */
    struct aoi_vec reach;    /* covers every watcher but the unusual */
    float typical_reach;     /* 0 until there has been a watcher */
};

struct aoi_views {
    const struct aoi_allocator *allocator;
    uint32_t dimensions;
    struct aoi_shared_sight *sights;
    uint32_t sight_count, first_free;
    uint32_t *chains; /* the first sight with each hash */
    uint32_t chain_count;
    struct aoi_view last_view; /* the next is likely to be the same */
    uint32_t last_sight;
    struct aoi_view_stats stats;
    bool stats_are_rough; /* they are still true, but a recount might be tighter */
    size_t changes_since_recount;
};

bool aoi_views_init(struct aoi_views *views, uint32_t dimensions,
                    const struct aoi_allocator *allocator);
void aoi_views_release(struct aoi_views *views);

/* Finds or makes the shared sight for a view, which may be NULL. Pair it with aoi_views_drop(). */
enum aoi_status aoi_views_hold(struct aoi_views *views, const struct aoi_view *view,
                               uint32_t *sight);
void aoi_views_drop(struct aoi_views *views, uint32_t sight);
