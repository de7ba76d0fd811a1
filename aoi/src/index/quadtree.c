/* A quadtree: a square of the map splits into four wherever it holds too many, so cells are small
 * in a town and vast in the wilds, whatever the views are. It ignores height. */
#include "index/parts/region_tree.h"

#define AXES 2
#define LEAF_CAPACITY 16

static bool init(struct aoi_index *index)
{
    return aoi_region_tree_init(index, AXES, LEAF_CAPACITY);
}

const struct aoi_index_type aoi_quadtree_index = {
    .name = "quadtree",
    .state_bytes = sizeof(struct aoi_region_tree),
    .init = init,
    AOI_REGION_TREE_HOOKS,
};
