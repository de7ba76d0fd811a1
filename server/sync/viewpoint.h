/* Where each client looks from: a player from its entity, and a spectator at a whole scene. */
#pragma once

#include "state.h"

/* Follows the client into another scene, if need be, and gives the changes of level that it sees in
 * this tick. They last until the worker's next client. */
struct level_changes viewpoint_update(struct worker *worker, struct sync_client *client);

/* Asks for the memory that a player's update will soon need. */
void viewpoint_prefetch(const struct sync *sync, const struct sync_client *client);
