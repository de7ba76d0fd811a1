/* All that players and the store could learn of a tick, as text. It uses only what the release's
 * world also offers, so the same file built against the release gives the text to compare with. */
#pragma once

#include <stdio.h>

#include <world/world.h>

void print_observation(const struct world *world, FILE *out);
