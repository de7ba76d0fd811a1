/* A view, checked and made ready to test against, and the rule that gives a target its level. */
#pragma once

#include "geometry.h"

/* The border of one level: a squared radius for a circle, half-extents for a box. */
struct aoi_border {
    float radius_squared;
    struct aoi_vec half_extents;
};

enum aoi_border_kind {
    AOI_ENTER,
    AOI_LEAVE, /* with the margin */
};

/* Equal views have equal bytes. All 0 is the sight of the blind. */
struct aoi_sight {
    uint8_t shape, level_count;
    /* A depth is how many levels a target is inside: 0 when unseen, and greatest at level 1. */
    uint8_t level_of_depth[AOI_MAX_LEVELS + 1];
    uint8_t has_margin, unused;
    /* Of a circle: for each level that a target had, the squared radii that apply to it now. */
    float limits[AOI_MAX_LEVELS + 1][AOI_MAX_LEVELS + 1];
    struct aoi_border borders[AOI_MAX_LEVELS][2]; /* by level and kind */
    struct aoi_vec reach;                         /* nothing farther along any axis is ever seen */

    /* Of a circle: the squared distance half way from each level's margin to the next level, and
     * how far the nearest border is from any of those. */
    float halfway_squared[AOI_MAX_LEVELS - 1];
    float halfway_clearance;
};

/* Reads only the fields that `valid` uses. */
bool aoi_view_equals(const struct aoi_view *valid, const struct aoi_view *other);

/* False if the view is not valid. */
bool aoi_sight_from_view(const struct aoi_view *view, uint32_t dimensions, struct aoi_sight *sight);

/* A target keeps the levels that it was inside until it passes their leave borders, and gains the
 * others at their enter borders. A level from an earlier view that this one lacks counts as the
 * last. `ring` is a level less 1. */
static inline const struct aoi_border *aoi_border_for(const struct aoi_sight *sight, uint32_t ring,
                                                      uint32_t old_level)
{
    bool was_inside =
        (old_level != 0) & ((old_level <= ring + 1) | (ring + 1 == sight->level_count));
    return &sight->borders[ring][was_inside ? AOI_LEAVE : AOI_ENTER];
}

static AOI_INLINE uint32_t aoi_circle_level(const struct aoi_sight *sight, float distance_squared,
                                            size_t old_level)
{
    size_t depth = 0;
    AOI_UNROLL
    for (uint32_t ring = 0; ring < AOI_MAX_LEVELS; ring++)
        depth += distance_squared <= sight->limits[old_level][ring];
    return sight->level_of_depth[depth];
}

static AOI_INLINE uint32_t aoi_sight_level(const struct aoi_sight *sight, struct aoi_vec offset,
                                           uint32_t old_level)
{
    if (sight->shape == AOI_CIRCLE)
        return aoi_circle_level(sight, aoi_length_squared(offset), old_level);
    if (sight->level_count == 1)
        return aoi_within_extents(offset, sight->borders[0][old_level != 0].half_extents);
    uint32_t depth = 0;
    for (uint32_t ring = 0; ring < sight->level_count; ring++)
        depth += aoi_within_extents(offset, aoi_border_for(sight, ring, old_level)->half_extents);
    return sight->level_of_depth[depth];
}
