/* What a client asks for, checked and handed to the game. */
#pragma once

#include "state.h"

/* A player whose intent does nothing is told why. */
void intent_apply(struct world *world, struct entity *creature, const Sl__Intent *intent);
