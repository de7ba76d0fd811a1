/* Decides who is saved in which tick, and builds the tick's Save. */
#pragma once

#include "players.h"

/* From now on it is saved every few seconds if it has changed, at a tick of its own. */
void saves_start_autosave(struct player *player);

/* Each adds to this tick's Save, and gives its id. A player is saved as the tick leaves it. */
uint64_t saves_include(struct player *player);
uint64_t saves_include_friendship(struct world *world, uint32_t player_id, uint32_t friend_id,
                                  bool ended);

void saves_clear(struct saves *saves);
void saves_finish(struct saves *saves);
void saves_free(struct saves *saves);
