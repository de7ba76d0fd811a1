#include "node_heap.h"

#include <common/array.h>

void node_heap_push(struct candidate **heap, struct candidate candidate)
{
    size_t at = arrlenu(*heap);
    arrput(*heap, candidate);
    struct candidate *items = *heap;
    for (; at > 0 && items[(at - 1) / 2].estimate_m > candidate.estimate_m; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = candidate;
}

uint32_t node_heap_pop(struct candidate *heap)
{
    uint32_t node = heap[0].node;
    struct candidate last = arrpop(heap);
    size_t count = arrlenu(heap), at = 0;
    for (size_t child = 1; child < count; at = child, child = child * 2 + 1) {
        if (child + 1 < count && heap[child + 1].estimate_m < heap[child].estimate_m)
            child++;
        if (last.estimate_m <= heap[child].estimate_m)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return node;
}
