/* What a hand-off keeps of a player, beyond what a logout does. */
#pragma once

#include "state.h"

/* All but the properties, which are saved and loaded with the rest. The result lasts as long as
 * what `allocator` gives. */
Sl__Carried *carried_save(const struct entity *player, ProtobufCAllocator *allocator);

/* Onto a player who has just joined. */
void carried_restore(struct entity *player, const Sl__Carried *carried);
