/* A skill's `view` and `look`: a wider view, or another appearance, for a while. */
#pragma once

#include <game/types.h>

void buff_start_flight(struct entity *creature, const struct skill *skill);
void buff_end_flight(struct entity *creature);

void buff_start_disguise(struct entity *creature, const struct skill *skill);
void buff_end_disguise(struct entity *creature);

void buffs_end(struct entity *creature);

/* Works out its look and view from its own, its scene's and its buffs. */
void buffs_refresh(struct entity *creature);
