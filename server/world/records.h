/* Players as the store holds them: from a PlayerRecord into the game, and out again in a Save. */
#pragma once

#include "state.h"

void records_join(struct world *world, const Sl__PlayerRecord *record);

/* Fills `world.save` with those whom the game wants saved, as the tick has left them. */
void records_build_save(struct world *world);
void records_clear_save(struct world *world);
