/* In a cluster, each scene is hosted by one node. The others have it open too, with no player in
 * it: one who is there, or sets off for it, is handed off when the tick ends. So is one who sets
 * off for an instanced scene, since only the database knows which node has its party's copy. */
#pragma once

#include <game/types.h>

/* Makes the game a node's. The indexes are of plans. */
void hand_off_set_elsewhere(struct game *game, const uint32_t *indexes, size_t count);

/* False when the player can travel there on this node. With a NULL position, to a spawn. */
bool hand_off_set_out(struct entity *player, const struct scene_plan *plan,
                      const struct vec2 *position);
