/* When each skill can next be cast. A player's cooldowns run on while it is logged out. */
#pragma once

#include <game/types.h>

bool cooldown_is_over(const struct entity *caster, const struct skill *skill);
void cooldown_start(struct entity *caster, const struct skill *skill);

/* From a player's entity that is about to be freed, and back to its next one. */
void cooldowns_put_aside(struct entity *player);
void cooldowns_take_back(struct entity *player);

void cooldowns_forget_offline(struct game *game);
