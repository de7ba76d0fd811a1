/* The fields of a Frame that are about the client itself: its welcome, scene and view, and for a
 * player that asked for them its skills, cooldowns, acknowledgement and walls. */
#pragma once

#include "state.h"

/* Marks what has changed of a player's own entity as owed. `is_new_stay` after a login or a portal.
 */
void own_fields_follow(struct worker *worker, struct sync_client *client,
                       const struct entity_state *entity, bool is_new_stay);

/* `entity` is NULL for a spectator with no focus, and `observer_ids` is a growable array. */
void own_fields_set_view(const struct sync *sync, struct sync_client *client,
                         const struct entity_state *entity, uint32_t *observer_ids);

/* Fills `worker->own_fields` with what is owed. */
void own_fields_encode(struct worker *worker, const struct sync_client *client);

/* Once those have gone into a frame. */
void own_fields_mark_sent(struct worker *worker, struct sync_client *client);
