/* A region is known only by which side of each ancestor's centre it lies on. So the outer ones run
 * to infinity, and nothing is ever outside the tree. */
#include "index/parts/region_tree.h"

/* No split separates entities on one spot. */
#define MAX_DEPTH 24

static uint32_t child_count(const struct aoi_region_tree *tree)
{
    return 1u << tree->axis_count;
}

/* A bit for each axis on which the point is at or beyond the centre. */
static uint32_t side_of(const struct aoi_region_tree *tree, const struct aoi_region *region,
                        struct aoi_vec point)
{
    uint32_t bits = (uint32_t)(point.x >= region->centre.x) |
                    (uint32_t)(point.y >= region->centre.y) << 1 |
                    (uint32_t)(point.z >= region->centre.z) << 2;
    return bits & (child_count(tree) - 1);
}

static uint32_t child_at(const struct aoi_region_tree *tree, uint32_t parent, struct aoi_vec point)
{
    return tree->regions[parent].first_child + side_of(tree, &tree->regions[parent], point);
}

static void free_block(struct aoi_region_tree *tree, uint32_t block)
{
    tree->regions[block].first_child = tree->first_unused_block;
    tree->first_unused_block = block;
}

static void split(struct aoi_region_tree *tree, uint32_t leaf, int depth)
{
    struct aoi_region *regions = tree->regions;
    uint32_t block = regions[leaf].first_child = tree->first_unused_block;
    tree->first_unused_block = regions[block].first_child;

    float shift = ldexpf(tree->root_half_side, -depth - 1);
    for (uint32_t side = 0; side < child_count(tree); side++) {
        struct aoi_vec offset = {side & 1 ? shift : -shift, side & 2 ? shift : -shift,
                                 side & 4 ? shift : -shift};
        regions[block + side] =
            (struct aoi_region){.centre = aoi_vec_add(regions[leaf].centre, offset)};
    }
    struct aoi_cells *cells = &tree->celled.cells;
    for (uint32_t slot; (slot = cells->firsts[leaf]);) {
        uint32_t child = child_at(tree, leaf, tree->filed_at[slot]);
        aoi_cells_put(cells, slot, child);
        regions[child].population++;
    }
}

/* Moves everybody in and below `region` up into `leaf`. */
static void fold(struct aoi_region_tree *tree, uint32_t region, uint32_t leaf)
{
    struct aoi_cells *cells = &tree->celled.cells;
    uint32_t block = tree->regions[region].first_child;
    if (!block) {
        while (cells->firsts[region])
            aoi_cells_put(cells, cells->firsts[region], leaf);
        return;
    }
    for (uint32_t side = 0; side < child_count(tree); side++)
        fold(tree, block + side, leaf);
    tree->regions[region].first_child = 0;
    free_block(tree, block);
}

/* With no unused block left, a leaf just stays crowded. */
static void insert(struct aoi_region_tree *tree, uint32_t slot)
{
    uint32_t at = 0;
    for (int depth = 0;; depth++) {
        struct aoi_region *region = &tree->regions[at];
        if (region->population++ >= tree->leaf_capacity && !region->first_child &&
            depth < MAX_DEPTH && tree->first_unused_block)
            split(tree, at, depth);
        if (!region->first_child)
            break;
        at = child_at(tree, at, tree->filed_at[slot]);
    }
    aoi_cells_put(&tree->celled.cells, slot, at);
}

void aoi_region_tree_remove(struct aoi_index *index, uint32_t slot)
{
    struct aoi_region_tree *tree = (struct aoi_region_tree *)index;
    aoi_celled_remove(index, slot);
    for (uint32_t at = 0;; at = child_at(tree, at, tree->filed_at[slot])) {
        struct aoi_region *region = &tree->regions[at];
        if (--region->population <= tree->leaf_capacity / 2 && region->first_child)
            fold(tree, at, at);
        if (!region->first_child)
            break;
    }
}

static uint32_t leaf_at(const struct aoi_region_tree *tree, struct aoi_vec point)
{
    uint32_t at = 0;
    while (tree->regions[at].first_child)
        at = child_at(tree, at, point);
    return at;
}

static void file(struct aoi_index *index, uint32_t slot)
{
    struct aoi_region_tree *tree = (struct aoi_region_tree *)index;
    struct aoi_vec position = aoi_position_of(index->space, slot);
    uint32_t old_leaf = tree->celled.cells.members[slot].cell;
    bool stays = old_leaf == leaf_at(tree, position);
    if (!stays && old_leaf != AOI_NO_CELL)
        aoi_region_tree_remove(index, slot);
    tree->filed_at[slot] = position;
    if (!stays)
        insert(tree, slot);
}

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    struct aoi_region_tree *tree = (struct aoi_region_tree *)index;
    const struct aoi_allocator *allocator = &index->space->allocator;
    uint32_t region_count = survey->slot_capacity;
    if (!AOI_RESERVE(allocator, tree->regions, region_count) ||
        !AOI_RESERVE(allocator, tree->filed_at, survey->slot_capacity) ||
        !aoi_celled_reset(&tree->celled, survey, region_count))
        return false;

    struct aoi_vec lower = survey->area.lower, upper = survey->area.upper;
    struct aoi_vec half = {upper.x / 2 - lower.x / 2, upper.y / 2 - lower.y / 2,
                           tree->axis_count == 3 ? upper.z / 2 - lower.z / 2 : 0};
    tree->root_half_side = aoi_vec_largest(half);
    tree->regions[0] = (struct aoi_region){.centre = aoi_vec_add(lower, half)};
    tree->first_unused_block = 0;
    for (uint32_t block = (region_count - 1) / child_count(tree); block-- > 0;)
        free_block(tree, 1 + block * child_count(tree));
    return true;
}

bool aoi_region_tree_init(struct aoi_index *index, uint32_t axis_count, uint32_t leaf_capacity)
{
    static const struct aoi_layout layout = {NULL, lay_out, file};
    struct aoi_region_tree *tree = (struct aoi_region_tree *)index;
    tree->axis_count = axis_count;
    tree->leaf_capacity = leaf_capacity;
    return aoi_surveyed_init(index, &layout);
}

void aoi_region_tree_release(struct aoi_index *index)
{
    struct aoi_region_tree *tree = (struct aoi_region_tree *)index;
    aoi_free(&index->space->allocator, tree->regions);
    aoi_free(&index->space->allocator, tree->filed_at);
    aoi_celled_release(index);
}

static void search_region(const struct aoi_region_tree *tree, uint32_t at,
                          const struct aoi_box *box, struct aoi_visitor *visitor)
{
    const struct aoi_region *region = &tree->regions[at];
    if (!region->first_child) {
        aoi_cells_visit(&tree->celled.cells, at, visitor);
        return;
    }
    /* The box meets the children whose side lies between its corners' sides, on every axis. */
    uint32_t least = side_of(tree, region, box->lower), most = side_of(tree, region, box->upper);
    for (uint32_t side = least; side <= most; side++)
        if ((side & least) == least && (side | most) == most)
            search_region(tree, region->first_child + side, box, visitor);
}

void aoi_region_tree_search(const struct aoi_index *index, const struct aoi_box *box,
                            struct aoi_visitor *visitor)
{
    search_region((const struct aoi_region_tree *)index, 0, box, visitor);
}
