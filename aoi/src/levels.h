/* The one place that decides what two entities are to each other. */
#pragma once

#include "space.h"

_Static_assert(offsetof(struct aoi_entity, position) == 0, "an entity is read as its position");

static inline uint32_t aoi_levels_filtered(const struct aoi_space *space,
                                           const struct aoi_entity *a, const struct aoi_entity *b,
                                           uint32_t levels)
{
    if (levels & AOI_INTEREST_MASK &&
        !space->filter(space->filter_context, a->label.user, b->label.user))
        levels &= ~AOI_INTEREST_MASK;
    if (levels & AOI_OBSERVER_MASK &&
        !space->filter(space->filter_context, b->label.user, a->label.user))
        levels &= ~AOI_OBSERVER_MASK;
    return levels;
}

/* Takes and gives both levels, as `a` keeps them in its link. */
static AOI_INLINE uint32_t aoi_levels_now(const struct aoi_space *space, const struct aoi_entity *a,
                                          const struct aoi_entity *b, uint32_t old_levels)
{
    const struct aoi_shared_sight *sights = space->views.sights;
    struct aoi_quad gaps = aoi_quad_gaps(aoi_quad_at(b), aoi_quad_at(a));
    uint32_t a_old = old_levels & AOI_INTEREST_MASK, b_old = old_levels >> AOI_LEVEL_BITS;
    const struct aoi_sight *a_sight = &sights[a->sight].sight, *b_sight = &sights[b->sight].sight;
    uint32_t kinds = a_sight->kind | b_sight->kind, a_level, b_level;
    if (kinds == AOI_CIRCLES) {
        struct aoi_quad distance_squared = aoi_quad_length_squared(gaps);
        a_level = aoi_circle_level(a_sight, distance_squared, a_old);
        b_level = aoi_circle_level(b_sight, distance_squared, b_old);
    } else if (kinds == AOI_ONE_BOX) {
        a_level = aoi_one_box_level(a_sight, gaps, a_old);
        b_level = aoi_one_box_level(b_sight, gaps, b_old);
    } else {
        a_level = aoi_sight_level(a_sight, gaps, a_old);
        b_level = aoi_sight_level(b_sight, gaps, b_old);
    }

    uint32_t levels = (a->sees & b->categories ? a_level : 0) |
                      (b->sees & a->categories ? b_level : 0) << AOI_LEVEL_BITS;
    return space->filter ? aoi_levels_filtered(space, a, b, levels) : levels;
}

/* The bits of the link from `a` to `b` that an update would flip. */
static inline uint32_t aoi_levels_outdated(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    uint32_t levels = aoi_links_levels(&space->entities[a].links, b);
    return levels ^ aoi_levels_now(space, &space->entities[a], &space->entities[b], levels);
}
