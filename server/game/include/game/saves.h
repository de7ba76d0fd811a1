/* Decides who is saved in which tick. A player is saved as the tick leaves it. */
#pragma once

#include <game/types.h>

/* From now on it is saved every few seconds if it has changed, at a tick of its own. */
void saves_start_autosave(struct entity *player);
void saves_autosave(struct entity *player);

/* Each adds to this tick's save, and gives its id. */
uint64_t saves_include(struct entity *player);
uint64_t saves_include_friendship(struct game *game, struct friendship_change change);

void saves_clear(struct game *game);
void saves_finish(struct game *game);

/* Every save up to this one is on disk. */
void saves_note_on_disk(struct game *game, uint64_t save_id);
