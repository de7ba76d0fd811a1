/* This node's players, with what a line of chat needs to find its listeners. Each keeps the node
 * subscribed to the topics of itself, its party and its guild. */
#pragma once

#include "state.h"

struct member {
    uint32_t id, party_id;
    char name[MAX_NAME_BYTES + 1];
    char *guild;
    uint32_t *friend_ids; /* a growable array */
};

/* NULL for one who is not on this node. */
struct member *members_find(const struct cluster *cluster, uint32_t player_id);

/* In place of any with that id. */
void members_add(struct cluster *cluster, const Sl__PlayerRecord *record);

void members_set_groups(struct cluster *cluster, struct member *member,
                        const Sl__ClusterEvent__Groups *groups);

/* Takes one who is absent too. */
void members_remove(struct cluster *cluster, uint32_t player_id);

void members_free(struct cluster *cluster);
