/* Players' coming and going. */
#pragma once

#include <game/player_record.h>
#include <game/types.h>

/* The record may be older than what the game knows, so it is ignored for a player who is still
 * here (a second login takes the entity over) or who left in this same tick. */
void player_join(struct game *game, const struct player_record *record);

/* Its connection has ended. It leaves now, or after its scene's `logout_ms`. */
void player_disconnect(struct entity *player);
void player_end_lingering(struct entity *player);
void player_leave(struct entity *player);

/* Those who belong on another node leave. See hand_off.h. */
void players_hand_off(struct game *game);

/* Destroys those who left in the last tick and did not come back in it. */
void players_forget_departed(struct game *game);
void player_release(struct entity *player);

void player_respawn(struct entity *player);

/* In place of its scene's, wherever it goes, until it logs out. */
void player_set_view(struct entity *player, struct view_radii view);
