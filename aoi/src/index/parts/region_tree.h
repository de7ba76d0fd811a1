/* A tree of regions that halve along every one of its axes: a quadtree with two, an octree with
 * three. A leaf splits when it grows crowded, and a branch folds up when it has nearly emptied. */
#pragma once

#include "index/parts/celled.h"

struct aoi_region {
    struct aoi_vec centre;
    uint32_t first_child; /* of a block of them; 0 for a leaf. An unused block's names the next. */
    uint32_t population;  /* with all below it */
};

struct aoi_region_tree {
    struct aoi_celled celled; /* a leaf's entities are in the cell of the same number */
    uint32_t axis_count, leaf_capacity;
    float root_half_side;
    struct aoi_region *regions; /* the root is the first */
    uint32_t first_unused_block;
    struct aoi_vec *filed_at; /* by slot */
};

bool aoi_region_tree_init(struct aoi_index *index, uint32_t axis_count, uint32_t leaf_capacity);

/* Ready for a struct aoi_index_type. */
void aoi_region_tree_release(struct aoi_index *index);
void aoi_region_tree_remove(struct aoi_index *index, uint32_t slot);
void aoi_region_tree_search(const struct aoi_index *index, const struct aoi_box *box,
                            struct aoi_visitor *visitor);

#define AOI_REGION_TREE_HOOKS                                                                      \
    AOI_SURVEYED_HOOKS, .remove = aoi_region_tree_remove, .release = aoi_region_tree_release,      \
                        .search = aoi_region_tree_search
