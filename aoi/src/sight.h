/* A view, checked and made ready to test against, and the rule that gives a target its level. */
#pragma once

#include "geometry.h"

/* The border of one level: a squared radius for a circle, half-extents for a box. */
struct aoi_border {
    float radius_squared;
    struct aoi_vec half_extents;
};

/* Unused fields are 0, so equal views have equal bytes. All 0 is the sight of the blind. */
struct aoi_sight {
    uint32_t shape, level_count;
    /* A depth is how many levels a target is inside: 0 when unseen, and greatest at level 1. */
    uint8_t depth_of_level[AOI_MAX_LEVELS + 1], level_of_depth[AOI_MAX_LEVELS + 1];
    struct aoi_vec reach; /* nothing farther along any axis is ever seen */
    struct aoi_border enter[AOI_MAX_LEVELS];
    struct aoi_border leave[AOI_MAX_LEVELS]; /* with the margin */
};

/* The depths that a target at some offset may have. */
struct aoi_depths {
    uint32_t least; /* if it comes from outside */
    uint32_t most;  /* if it was that deep before, and the margin holds it there */
};

/* Reads only the fields that `valid` uses. */
bool aoi_view_equals(const struct aoi_view *valid, const struct aoi_view *other);

/* False if the view is not valid. */
bool aoi_sight_from_view(const struct aoi_view *view, uint32_t dimensions, struct aoi_sight *sight);

static AOI_INLINE struct aoi_depths aoi_sight_depths(const struct aoi_sight *sight,
                                                     struct aoi_vec offset)
{
    struct aoi_depths depths = {0, 0};
    if (sight->shape == AOI_CIRCLE) {
        float distance_squared = aoi_length_squared(offset);
        for (uint32_t i = 0; i < sight->level_count; i++) {
            depths.least += distance_squared <= sight->enter[i].radius_squared;
            depths.most += distance_squared <= sight->leave[i].radius_squared;
        }
    } else {
        for (uint32_t i = 0; i < sight->level_count; i++) {
            depths.least += aoi_within_extents(offset, sight->enter[i].half_extents);
            depths.most += aoi_within_extents(offset, sight->leave[i].half_extents);
        }
    }
    return depths;
}

/* A target keeps its depth if it may, and otherwise takes the closest that it may have. */
static inline uint32_t aoi_sight_level(const struct aoi_sight *sight, struct aoi_depths depths,
                                       uint32_t old_level)
{
    uint32_t depth = sight->depth_of_level[old_level];
    depth = depth < depths.least ? depths.least : depth;
    depth = depth > depths.most ? depths.most : depth;
    return sight->level_of_depth[depth];
}
