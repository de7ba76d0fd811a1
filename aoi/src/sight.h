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
    struct aoi_vec reach; /* nothing farther along any axis is ever seen */
    struct aoi_border enter[AOI_MAX_LEVELS];
    struct aoi_border leave[AOI_MAX_LEVELS]; /* with the margin */
};

/* The levels that a target at some offset may have. One past the sight's last means unseen. */
struct aoi_level_range {
    uint32_t nearest;  /* if it was that near before, and the margin holds it there */
    uint32_t farthest; /* if it comes from outside */
};

/* Reads only the fields that `valid` uses. */
bool aoi_view_equals(const struct aoi_view *valid, const struct aoi_view *other);

/* False if the view is not valid. */
bool aoi_sight_from_view(const struct aoi_view *view, uint32_t dimensions, struct aoi_sight *sight);

static inline struct aoi_level_range aoi_sight_range(const struct aoi_sight *sight,
                                                     struct aoi_vec offset)
{
    struct aoi_level_range range = {1, 1};
    if (sight->shape == AOI_CIRCLE) {
        float distance_squared = aoi_length_squared(offset);
        for (uint32_t i = 0; i < sight->level_count; i++) {
            range.nearest += !(distance_squared <= sight->leave[i].radius_squared);
            range.farthest += !(distance_squared <= sight->enter[i].radius_squared);
        }
    } else {
        for (uint32_t i = 0; i < sight->level_count; i++) {
            range.nearest += !aoi_within_extents(offset, sight->leave[i].half_extents);
            range.farthest += !aoi_within_extents(offset, sight->enter[i].half_extents);
        }
    }
    return range;
}

/* A target keeps its level if that is in the range, and otherwise takes the closest that is. */
static inline uint32_t aoi_sight_level(const struct aoi_sight *sight, struct aoi_level_range range,
                                       uint32_t old_level)
{
    uint32_t last = sight->level_count;
    uint32_t level = old_level - 1 < last ? old_level : last + (old_level == 0);
    level = level < range.nearest ? range.nearest : level;
    level = level > range.farthest ? range.farthest : level;
    return level > last ? 0 : level;
}
