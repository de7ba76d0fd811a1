/* How a monster fights one target: which skill it uses, and where it walks. */
#pragma once

#include <game/types.h>

void tactics_engage(struct entity *monster, struct entity *target);

/* Whether it can walk to the enemy, or to ground from which one of its skills reaches that. */
bool tactics_has_way_to(const struct entity *monster, const struct entity *enemy);
