/* A view, checked and made ready to test against, and the rule that gives a target its level. */
#pragma once

#include "quad.h"

/* The border of one level: half-extents for a box, or a squared radius for a circle. The other is
 * 0. */
struct aoi_border {
    struct aoi_vec half_extents;
    float radius_squared;
};

enum aoi_border_kind {
    AOI_ENTER,
    AOI_LEAVE, /* with the margin */
};

/* Bits, so that the kinds of two sights can be joined. The blind have none, and pass for any. */
enum aoi_sight_kind {
    AOI_CIRCLES = 1 << 0,
    AOI_ONE_BOX = 1 << 1,
    AOI_NESTED_BOXES = 1 << 2,
};

/* Equal views have equal bytes. All 0 is the sight of the blind. */
struct aoi_sight {
    uint8_t shape, level_count;
    uint8_t has_margin, kind; /* an aoi_sight_kind */
    /* A ring is a level less 1. This is by a bit for each ring that a target is inside. */
    uint8_t level_of_rings[AOI_ALL_QUAD_LANES + 1];
    /* Of a circle: for each level that a target had, the squared radii that apply to it now. */
    float limits[AOI_MAX_LEVELS + 1][AOI_QUAD_LANES];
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
 * last. */
static inline const struct aoi_border *aoi_border_for(const struct aoi_sight *sight, uint32_t ring,
                                                      uint32_t old_level)
{
    bool was_inside =
        (old_level != 0) & ((old_level <= ring + 1) | (ring + 1 == sight->level_count));
    return &sight->borders[ring][was_inside ? AOI_LEAVE : AOI_ENTER];
}

static AOI_INLINE uint32_t aoi_circle_level(const struct aoi_sight *sight,
                                            struct aoi_quad distance_squared, size_t old_level)
{
    return sight
        ->level_of_rings[aoi_quad_at_most(distance_squared, aoi_quad_at(sight->limits[old_level]))];
}

static AOI_INLINE uint32_t aoi_is_in_box(struct aoi_quad gaps, const struct aoi_border *border)
{
    return aoi_quad_at_most(gaps, aoi_quad_at(border)) == AOI_ALL_QUAD_LANES;
}

static AOI_INLINE uint32_t aoi_one_box_level(const struct aoi_sight *sight, struct aoi_quad gaps,
                                             uint32_t old_level)
{
    return aoi_is_in_box(gaps, &sight->borders[0][old_level != 0]) & sight->level_count;
}

static inline uint32_t aoi_sight_level(const struct aoi_sight *sight, struct aoi_quad gaps,
                                       uint32_t old_level)
{
    if (sight->shape == AOI_CIRCLE)
        return aoi_circle_level(sight, aoi_quad_length_squared(gaps), old_level);
    uint32_t rings = 0;
    for (uint32_t ring = 0; ring < sight->level_count; ring++)
        rings |= aoi_is_in_box(gaps, aoi_border_for(sight, ring, old_level)) << ring;
    return sight->level_of_rings[rings];
}
