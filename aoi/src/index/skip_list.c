/* One sorted list along x, with fixed index nodes at equal spacing among the entities. Arithmetic
 * finds the index node before any x, so an add, a jump or a search skips straight to its part of
 * the list. The other axes are left to be tested one entity at a time. */
#include "index/parts/lattice.h"
#include "index/parts/sorted_list.h"

#define SLOTS_PER_INDEX_NODE 8

struct skip_list {
    struct aoi_surveyed surveyed;
    struct aoi_sorted_list list; /* the slots, then the index nodes */
    struct aoi_ruler ruler;      /* a mark for each index node */
    uint32_t first_index_node;
};

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    struct skip_list *skip = (struct skip_list *)index;
    uint32_t gap_count = survey->slot_capacity / SLOTS_PER_INDEX_NODE;
    double spacing = ((double)survey->area.upper.x - survey->area.lower.x + FLT_MIN) / gap_count;
    struct aoi_ruler ruler = {survey->area.lower.x, 1 / spacing, gap_count + 1};
    if (!aoi_list_reserve(&skip->list, index->space, survey->slot_capacity + ruler.mark_count))
        return false;

    skip->ruler = ruler;
    skip->first_index_node = survey->slot_capacity;
    aoi_list_clear(&skip->list);
    for (uint32_t mark = ruler.mark_count; mark-- > 0;)
        aoi_list_put(&skip->list, skip->first_index_node + mark, ruler.origin + mark * spacing, 0);
    return true;
}

static uint32_t index_node_before(const struct skip_list *skip, float x)
{
    return skip->first_index_node + (uint32_t)aoi_ruler_read(&skip->ruler, x);
}

static void file(struct aoi_index *index, uint32_t slot)
{
    struct skip_list *skip = (struct skip_list *)index;
    float x = aoi_position_of(index->space, slot).x;
    uint32_t start = index_node_before(skip, x);
    if (fabs(skip->list.nodes[slot].key - x) < fabs(skip->list.nodes[start].key - x))
        start = slot;
    aoi_list_put(&skip->list, slot, x, start);
}

static bool init(struct aoi_index *index)
{
    static const struct aoi_layout layout = {NULL, lay_out, file};
    return aoi_surveyed_init(index, &layout);
}

static void release(struct aoi_index *index)
{
    aoi_free(&index->space->allocator, ((struct skip_list *)index)->list.nodes);
}

static void remove_entity(struct aoi_index *index, uint32_t slot)
{
    aoi_list_remove(&((struct skip_list *)index)->list, slot);
}

static void search(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor)
{
    const struct skip_list *skip = (const struct skip_list *)index;
    const struct aoi_list_node *nodes = skip->list.nodes;
    uint32_t node = aoi_list_seek(&skip->list, box->lower.x, index_node_before(skip, box->lower.x));
    for (; nodes[node].key <= box->upper.x; node = nodes[node].next)
        if (node < skip->first_index_node)
            aoi_visit(visitor, node);
}

const struct aoi_index_type aoi_skip_list_index = {
    .name = "skip-list",
    .state_bytes = sizeof(struct skip_list),
    .init = init,
    .release = release,
    .remove = remove_entity,
    .search = search,
    AOI_SURVEYED_HOOKS,
};
