/* Groups, chat and an operator's orders between this node's players and the rest of the cluster.
 * It takes what must not be decided in one world alone out of the sessions' commands, and turns
 * what comes back into commands. */
#pragma once

#include "state.h"

/* False for a command that should go to the world as it is. */
bool relay_take_command(struct cluster *cluster, const Sl__Command *command);

/* A player has left for another node, and so is still online. */
void relay_forget_player(struct cluster *cluster, uint32_t player_id);

/* Queues what has come from the database and from the bus. */
void relay_gather_commands(struct cluster *cluster);

void relay_share_event(struct cluster *cluster, Sl__ClusterEvent *event);
void relay_free(struct cluster *cluster);

/* Of the scripts that a node starts with, as a reload to the same would give. */
uint64_t relay_hash_scripts(const struct script *scripts, size_t count);
