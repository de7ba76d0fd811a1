/* A dynamic bounding volume hierarchy: a binary tree of boxes, each around its two children's. It
 * divides the entities rather than the space, so it needs no map and no cell size.
 *
 * A leaf's box leaves its entity some room, and most steps change nothing. One that steps out is
 * taken out of the tree and put in again. Rotations keep the tree balanced. */
#include "index/index.h"

#define ROOM_IN_REACHES 0.1f

/* Slot n's leaf is node 2n, and it brings node 2n + 1 to the pool of branches. 0 is no node. */
struct node {
    struct aoi_box box;
    uint32_t parent; /* or the next unused branch */
    uint32_t children[2];
    uint32_t height; /* 0 for a leaf */
};

struct bvh {
    struct aoi_index index;
    struct node *nodes;
    uint32_t node_count, root, first_unused;
    float room; /* from an entity to the sides of a new leaf */
};

static struct aoi_box box_union(struct aoi_box a, struct aoi_box b)
{
    return (struct aoi_box){aoi_vec_min(a.lower, b.lower), aoi_vec_max(a.upper, b.upper)};
}

static bool boxes_meet(const struct aoi_box *a, const struct aoi_box *b)
{
    return (a->lower.x <= b->upper.x) & (b->lower.x <= a->upper.x) & (a->lower.y <= b->upper.y) &
           (b->lower.y <= a->upper.y) & (a->lower.z <= b->upper.z) & (b->lower.z <= a->upper.z);
}

/* Stands for how likely a search is to meet the box. */
static double girth(struct aoi_box box)
{
    return ((double)box.upper.x - box.lower.x) + ((double)box.upper.y - box.lower.y) +
           ((double)box.upper.z - box.lower.z);
}

/* Hangs `node` where `old` hangs. */
static void replace(struct bvh *bvh, uint32_t old, uint32_t node)
{
    uint32_t parent = bvh->nodes[node].parent = bvh->nodes[old].parent;
    if (parent)
        bvh->nodes[parent].children[bvh->nodes[parent].children[1] == old] = node;
    else
        bvh->root = node;
}

static void join(struct node *nodes, uint32_t branch, uint32_t a, uint32_t b)
{
    nodes[branch].children[0] = a;
    nodes[branch].children[1] = b;
    nodes[branch].box = box_union(nodes[a].box, nodes[b].box);
    nodes[branch].height = 1 + (nodes[a].height > nodes[b].height ? nodes[a] : nodes[b]).height;
    nodes[a].parent = nodes[b].parent = branch;
}

/* Brings a branch's box and height up to date. If one child is too tall, the short one changes
 * places with the tall one's taller child or, between equals, with the one farther from it. */
static void refit(struct node *nodes, uint32_t branch)
{
    const uint32_t *children = nodes[branch].children;
    bool second_is_taller = nodes[children[1]].height > nodes[children[0]].height;
    uint32_t tall = children[second_is_taller], other = children[!second_is_taller];
    if (nodes[tall].height > nodes[other].height + 1) {
        uint32_t a = nodes[tall].children[0], b = nodes[tall].children[1];
        bool a_rises = nodes[a].height != nodes[b].height
                           ? nodes[a].height > nodes[b].height
                           : girth(box_union(nodes[a].box, nodes[other].box)) >
                                 girth(box_union(nodes[b].box, nodes[other].box));
        join(nodes, tall, other, a_rises ? b : a);
        other = a_rises ? a : b;
    }
    join(nodes, branch, tall, other);
}

static void refit_upwards(struct node *nodes, uint32_t branch)
{
    for (; branch; branch = nodes[branch].parent)
        refit(nodes, branch);
}

/* The child that would grow less by taking the box or, failing that, the smaller. */
static uint32_t better_child(const struct node *nodes, uint32_t branch, struct aoi_box box)
{
    double girths[2], growths[2];
    for (int i = 0; i < 2; i++) {
        struct aoi_box child = nodes[nodes[branch].children[i]].box;
        girths[i] = girth(child);
        growths[i] = girth(box_union(child, box)) - girths[i];
    }
    bool second = growths[0] == growths[1] ? girths[1] < girths[0] : growths[1] < growths[0];
    return nodes[branch].children[second];
}

static void insert(struct bvh *bvh, uint32_t slot)
{
    struct node *nodes = bvh->nodes;
    uint32_t leaf = 2 * slot, sibling = bvh->root;
    struct aoi_vec position = aoi_position_of(bvh->index.space, slot);
    nodes[leaf] = (struct node){.box = aoi_box_around(position, aoi_vec_all(bvh->room))};
    if (!sibling) {
        bvh->root = leaf;
        return;
    }
    while (nodes[sibling].height > 0)
        sibling = better_child(nodes, sibling, nodes[leaf].box);

    uint32_t branch = bvh->first_unused;
    bvh->first_unused = nodes[branch].parent;
    replace(bvh, sibling, branch);
    join(nodes, branch, sibling, leaf);
    refit_upwards(nodes, nodes[branch].parent);
}

static void free_branch(struct bvh *bvh, uint32_t branch)
{
    bvh->nodes[branch].parent = bvh->first_unused;
    bvh->first_unused = branch;
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    struct bvh *bvh = (struct bvh *)index;
    struct node *nodes = bvh->nodes;
    uint32_t leaf = 2 * slot, branch = nodes[leaf].parent;
    if (!branch) {
        bvh->root = 0;
        return;
    }
    uint32_t sibling = nodes[branch].children[nodes[branch].children[0] == leaf];
    replace(bvh, branch, sibling);
    free_branch(bvh, branch);
    refit_upwards(nodes, nodes[sibling].parent);
}

static bool add(struct aoi_index *index, uint32_t slot)
{
    struct bvh *bvh = (struct bvh *)index;
    uint32_t node_count = 2 * index->space->slot_count;
    if (!AOI_RESERVE(&index->space->allocator, bvh->nodes, node_count))
        return false;
    for (; bvh->node_count < node_count; bvh->node_count += 2)
        free_branch(bvh, bvh->node_count + 1);
    insert(bvh, slot);
    return true;
}

static bool move(struct aoi_index *index, uint32_t slot, struct aoi_vec from)
{
    (void)from;
    struct bvh *bvh = (struct bvh *)index;
    uint32_t leaf = 2 * slot;
    if (!aoi_box_holds(&bvh->nodes[leaf].box, aoi_position_of(index->space, slot))) {
        remove_entity(index, slot);
        insert(bvh, slot);
    }
    return true;
}

/* Leaves start with no room, and get more as they are next inserted. But when views have shrunk,
 * roomy leaves might stay for ever and meet every search, so the tree is built again. */
static bool prepare(struct aoi_index *index)
{
    struct bvh *bvh = (struct bvh *)index;
    const struct aoi_space *space = index->space;
    float room = aoi_typical_reach(space) * ROOM_IN_REACHES;
    bool is_too_roomy = bvh->room > 2 * room;
    if (is_too_roomy || room > bvh->room)
        bvh->room = room;
    for (uint32_t slot = 1; is_too_roomy && slot < space->slot_count; slot++)
        if (aoi_is_alive(space, slot))
            remove_entity(index, slot);
    for (uint32_t slot = 1; is_too_roomy && slot < space->slot_count; slot++)
        if (aoi_is_alive(space, slot))
            insert(bvh, slot);
    return true;
}

static void search_node(const struct node *nodes, uint32_t node, const struct aoi_box *box,
                        struct aoi_visitor *visitor)
{
    if (nodes[node].height == 0) {
        aoi_visit(visitor, node / 2);
        return;
    }
    for (int i = 0; i < 2; i++)
        if (boxes_meet(&nodes[nodes[node].children[i]].box, box))
            search_node(nodes, nodes[node].children[i], box, visitor);
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct bvh *bvh = (const struct bvh *)index;
    if (bvh->root)
        search_node(bvh->nodes, bvh->root, box, visitor);
}

static void release(struct aoi_index *index)
{
    aoi_free(&index->space->allocator, ((struct bvh *)index)->nodes);
}

const struct aoi_index_type aoi_bvh_index = {
    .name = "bvh",
    .state_bytes = sizeof(struct bvh),
    .release = release,
    .add = add,
    .move = move,
    .remove = remove_entity,
    .search = search,
    .prepare = prepare,
};
