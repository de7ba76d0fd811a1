#include "index/parts/sorted_list.h"

static const struct aoi_list_node unlisted = {.key = NAN};

bool aoi_list_reserve(struct aoi_sorted_list *list, const struct aoi_space *space,
                      uint32_t node_count)
{
    if (!AOI_RESERVE(&space->allocator, list->nodes, node_count))
        return false;
    while (list->node_count < node_count)
        list->nodes[list->node_count++] = unlisted;
    return true;
}

void aoi_list_clear(struct aoi_sorted_list *list)
{
    for (uint32_t node = 0; node < list->node_count; node++)
        list->nodes[node] = unlisted;
}

void aoi_list_remove(struct aoi_sorted_list *list, uint32_t node)
{
    struct aoi_list_node *nodes = list->nodes;
    if (!aoi_list_has(list, node))
        return;
    nodes[nodes[node].previous].next = nodes[node].next;
    nodes[nodes[node].next].previous = nodes[node].previous;
    nodes[node] = unlisted;
}

void aoi_list_put(struct aoi_sorted_list *list, uint32_t node, double key, uint32_t start)
{
    struct aoi_list_node *nodes = list->nodes;
    uint32_t previous = start == node ? nodes[node].previous : start;
    aoi_list_remove(list, node);
    while (nodes[previous].key > key)
        previous = nodes[previous].previous;
    while (nodes[nodes[previous].next].key < key)
        previous = nodes[previous].next;

    nodes[node] = (struct aoi_list_node){key, previous, nodes[previous].next};
    nodes[nodes[previous].next].previous = node;
    nodes[previous].next = node;
}

uint32_t aoi_list_seek(const struct aoi_sorted_list *list, double key, uint32_t start)
{
    const struct aoi_list_node *nodes = list->nodes;
    /* Across a corridor, a box takes in the whole list, and the walk to its head would be long. */
    if (nodes[nodes[0].next].key >= key)
        return nodes[0].next;
    while (nodes[start].key >= key)
        start = nodes[start].previous;
    while (nodes[nodes[start].next].key < key)
        start = nodes[start].next;
    return nodes[start].next;
}

uint32_t aoi_list_guess(const struct aoi_sorted_list *list, double key)
{
    uint32_t nearest = 0, stride = (uint32_t)sqrtf((float)list->node_count);
    double least_gap = INFINITY;
    for (uint32_t node = 0; node < list->node_count; node += stride) {
        double gap = fabs(list->nodes[node].key - key);
        if (gap < least_gap) {
            least_gap = gap;
            nearest = node;
        }
    }
    return nearest;
}
