/* Every index. The first is the default. */
#include <string.h>

#include "index/index.h"

/* clang-format off */
#define EACH_INDEX(row) \
    row(aoi_grid_index) \
    row(aoi_brute_index) \
    row(aoi_nine_grid_index) \
    row(aoi_hash_grid_index) \
    row(aoi_tower_index) \
    row(aoi_hex_index) \
    row(aoi_cross_list_index) \
    row(aoi_cross_list_segment_index) \
    row(aoi_skip_list_index) \
    row(aoi_quadtree_index) \
    row(aoi_octree_index) \
    row(aoi_bvh_index)
/* clang-format on */

#define DECLARE(type) extern const struct aoi_index_type type;
#define ADDRESS(type) &(type),

EACH_INDEX(DECLARE)

static const struct aoi_index_type *const types[] = {EACH_INDEX(ADDRESS)};

#define TYPE_COUNT (sizeof types / sizeof *types)

const char *aoi_index_name(size_t position)
{
    return position < TYPE_COUNT ? types[position]->name : NULL;
}

const struct aoi_index_type *aoi_index_type_named(const char *name)
{
    for (size_t i = 0; i < TYPE_COUNT; i++)
        if (strcmp(types[i]->name, name) == 0)
            return types[i];
    return NULL;
}
