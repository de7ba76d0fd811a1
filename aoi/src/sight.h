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
    uint32_t shape, level_count, has_margin;
    /* A depth is how many levels a target is inside: 0 when unseen, and greatest at level 1. */
    uint8_t depth_of_level[AOI_MAX_LEVELS + 1], level_of_depth[AOI_MAX_LEVELS + 1];
    struct aoi_vec reach; /* nothing farther along any axis is ever seen */
    struct aoi_border enter[AOI_MAX_LEVELS];
    struct aoi_border leave[AOI_MAX_LEVELS]; /* with the margin */
};

/* Reads only the fields that `valid` uses. */
bool aoi_view_equals(const struct aoi_view *valid, const struct aoi_view *other);

/* False if the view is not valid. */
bool aoi_sight_from_view(const struct aoi_view *view, uint32_t dimensions, struct aoi_sight *sight);

static AOI_INLINE uint32_t aoi_sight_depth(const struct aoi_sight *sight,
                                           const struct aoi_border *borders, struct aoi_vec offset)
{
    uint32_t depth = 0;
    if (sight->shape == AOI_CIRCLE) {
        float distance_squared = aoi_length_squared(offset);
        for (uint32_t i = 0; i < sight->level_count; i++)
            depth += distance_squared <= borders[i].radius_squared;
    } else {
        for (uint32_t i = 0; i < sight->level_count; i++)
            depth += aoi_within_extents(offset, borders[i].half_extents);
    }
    return depth;
}

/* A target is as deep as the enter borders put it, or as deep as it was, so far as the leave
 * borders still hold it. */
static AOI_INLINE uint32_t aoi_sight_level(const struct aoi_sight *sight, struct aoi_vec offset,
                                           uint32_t old_level)
{
    uint32_t depth = aoi_sight_depth(sight, sight->enter, offset);
    if (sight->has_margin) {
        uint32_t held = aoi_sight_depth(sight, sight->leave, offset);
        uint32_t old_depth = sight->depth_of_level[old_level];
        held = old_depth < held ? old_depth : held;
        depth = held > depth ? held : depth;
    }
    return sight->level_of_depth[depth];
}
