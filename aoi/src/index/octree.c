/* An octree: a cube splits into eight wherever it holds too many, so it prunes by height too. On a
 * flat map, half of every split stays empty. */
#include "index/parts/region_tree.h"

#define AXES 3
#define LEAF_CAPACITY 24

static bool init(struct aoi_index *index)
{
    return aoi_region_tree_init(index, AXES, LEAF_CAPACITY);
}

const struct aoi_index_type aoi_octree_index = {
    .name = "octree",
    .state_bytes = sizeof(struct aoi_region_tree),
    .init = init,
    AOI_REGION_TREE_HOOKS,
};
