/* What holds after every tick, whatever the commands were. */
#pragma once

#include <world/view.h>

/* NULL when all is well. */
const char *find_broken_invariant(const struct world *world);

/* Runs one whole tick. */
void run_tick(struct world *world, struct bytes commands);
