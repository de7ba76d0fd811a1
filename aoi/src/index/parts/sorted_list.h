/* A doubly linked list of numbered nodes, kept in order of their keys.
 *
 * It is a ring through node 0, whose key is NaN. That is neither less nor more than any key, so a
 * walk that compares keys stops at either end with no test of its own. */
#pragma once

#include "index/index.h"

struct aoi_list_node {
    double key; /* NaN while the node is out of the list */
    uint32_t previous, next;
};

struct aoi_sorted_list {
    struct aoi_list_node *nodes;
    uint32_t node_count;
};

/* Makes the nodes below `node_count`. New ones are out of the list. */
bool aoi_list_reserve(struct aoi_sorted_list *list, const struct aoi_space *space,
                      uint32_t node_count);

void aoi_list_clear(struct aoi_sorted_list *list);

/* Does nothing to a node that is out of the list. */
void aoi_list_remove(struct aoi_sorted_list *list, uint32_t node);

/* Gives a node a key and its place, which it finds by walking from `start`: any node of the list,
 * the node itself included, or 0. */
void aoi_list_put(struct aoi_sorted_list *list, uint32_t node, double key, uint32_t start);

/* The first node whose key is not less, or 0, by walking from `start`. */
uint32_t aoi_list_seek(const struct aoi_sorted_list *list, double key, uint32_t start);

/* Somewhere to start from for those who have nowhere: the nearest of about sqrt(n) nodes, which is
 * about sqrt(n) steps away, where the head of the list would be n/2. */
uint32_t aoi_list_guess(const struct aoi_sorted_list *list, double key);

static inline bool aoi_list_has(const struct aoi_sorted_list *list, uint32_t node)
{
    return !isnan(list->nodes[node].key);
}

/* Whether a move is short enough for walking from the old place to beat a guess. */
static inline bool aoi_is_short_step(const struct aoi_space *space, uint32_t slot,
                                     struct aoi_vec from)
{
    struct aoi_vec step = aoi_vec_subtract(aoi_position_of(space, slot), from);
    return aoi_within_extents(step, aoi_vec_all(aoi_typical_reach(space) / 4));
}
