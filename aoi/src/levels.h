/* The one place that decides what two entities are to each other. */
#pragma once

#include "space.h"

static inline uint32_t aoi_level_if_allowed(const struct aoi_space *space,
                                            const struct aoi_entity *watcher,
                                            const struct aoi_entity *target, uint32_t level)
{
    level = watcher->sees & target->categories ? level : 0;
    if (space->filter && level &&
        !space->filter(space->filter_context, watcher->user, target->user))
        return 0;
    return level;
}

/* Takes and gives both levels, as `a` keeps them in its link. */
static inline uint32_t aoi_levels_now(const struct aoi_space *space, const struct aoi_entity *a,
                                      const struct aoi_entity *b, uint32_t old_levels)
{
    const struct aoi_sight *a_sight = &space->views.sights[a->sight].sight;
    const struct aoi_sight *b_sight = &space->views.sights[b->sight].sight;
    struct aoi_vec offset = aoi_vec_subtract(b->position, a->position);
    struct aoi_level_range a_range = aoi_sight_range(a_sight, offset);
    struct aoi_level_range b_range =
        a_sight == b_sight ? a_range : aoi_sight_range(b_sight, offset);

    uint32_t a_level = aoi_sight_level(a_sight, a_range, old_levels & AOI_INTEREST_MASK);
    uint32_t b_level = aoi_sight_level(b_sight, b_range, old_levels >> AOI_LEVEL_BITS);
    return aoi_level_if_allowed(space, a, b, a_level) | aoi_level_if_allowed(space, b, a, b_level)
                                                            << AOI_LEVEL_BITS;
}

/* The bits of the link from `a` to `b` that an update would flip. */
static inline uint32_t aoi_levels_outdated(const struct aoi_space *space, uint32_t a, uint32_t b)
{
    uint32_t levels = aoi_links_levels(&space->entities[a].links, b);
    return levels ^ aoi_levels_now(space, &space->entities[a], &space->entities[b], levels);
}
