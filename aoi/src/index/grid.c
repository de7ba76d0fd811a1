/* The default index. For now it searches as brute does. */
#include "index/index.h"

extern const struct aoi_index_type aoi_brute_index;

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    aoi_brute_index.search(index, box, visitor);
}

const struct aoi_index_type aoi_grid_index = {
    .name = "grid",
    .state_bytes = sizeof(struct aoi_index),
    .search = search,
};
