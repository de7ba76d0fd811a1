/* Bots in lock-step. They decide from the server's truth and never from their mirrors, so they
 * move alike whatever the mode tells them. */
#pragma once

#include "venue.h"

/* Logs in the run's bots. They enter the world in the next tick. */
bool troupe_join(struct venue *venue, struct failure *failure);

/* Spreads the bots, if it is a map, and the run's monsters evenly over the free ground.
 * Takes one tick on an open scene, and a few more on a map. */
bool troupe_spread(struct venue *venue, struct failure *failure);

/* Sends each bot's intents for the next tick. */
void troupe_think(struct venue *venue);
