/* Nodes that wait to be looked at, in a growable array that keeps the lowest estimate first. */
#pragma once

#include <stdint.h>

struct candidate {
    float estimate_m;
    uint32_t node;
};

void node_heap_push(struct candidate **heap, struct candidate candidate);

/* The heap is not empty. */
uint32_t node_heap_pop(struct candidate *heap);
