/* For indexes that find their own pairs, by following who is in whose view now. */
#pragma once

#include "index/index.h"

/* All that an entity might see is in this box. */
static inline struct aoi_box aoi_view_box(const struct aoi_space *space, uint32_t slot)
{
    return aoi_box_around(aoi_position_of(space, slot), aoi_sight_of(space, slot)->reach);
}

/* Adds the outdated pairs among those whom the entity saw, or was seen by, at the last update, and
 * who are outside its view's box. That is how such an index learns of those who have gone. */
static inline void aoi_pairs_add_departed(struct aoi_pairs *pairs, const struct aoi_space *space,
                                          uint32_t slot)
{
    struct aoi_box view = aoi_view_box(space, slot);
    bool is_blind = !aoi_watches(space, slot);
    struct aoi_link_walk walk = aoi_links_walk(&space->entities[slot].links, AOI_LEVELS_MASK);
    for (uint32_t other; (other = aoi_links_next(&walk));) {
        if (is_blind || !aoi_box_holds(&view, aoi_position_of(space, other)))
            aoi_pairs_add_if_outdated(pairs, space, slot, other);
    }
}
