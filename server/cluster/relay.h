/* Groups, chat and an operator's orders between this node's players and the rest of the cluster.
 * It takes what must not be decided in one world alone out of the sessions' commands, and turns
 * what comes back into commands. */
#pragma once

#include "state.h"

/* False for a command that should go to the world as it is. */
bool relay_take_command(struct cluster *cluster, const Sl__Command *command);

/* Queues what has come from the database and from the bus. */
void relay_gather_commands(struct cluster *cluster);

/* Has the other nodes look at the database now, and not in their next round. */
void relay_send_hint(struct cluster *cluster, bool has_new_events, bool has_moved_scenes);

void relay_share_order(struct cluster *cluster, const Sl__Order *order);

/* Of the scripts that a node starts with, as a reload to the same would give. */
uint64_t relay_hash_scripts(const struct script *scripts, size_t count);
