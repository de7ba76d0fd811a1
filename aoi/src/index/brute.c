/* No index at all: every search looks at every entity. */
#include "index/index.h"

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct aoi_space *space = index->space;
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        if (aoi_is_alive(space, slot) && aoi_box_holds(box, aoi_position_of(space, slot)))
            aoi_visit(visitor, slot);
}

const struct aoi_index_type aoi_brute_index = {
    .name = "brute",
    .state_bytes = sizeof(struct aoi_index),
    .search = search,
};
