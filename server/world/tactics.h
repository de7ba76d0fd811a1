/* One tick of a monster's fight: use a skill, or get near enough to. */
#pragma once

#include "entity.h"

void tactics_engage(struct entity *entity, struct entity *target);
