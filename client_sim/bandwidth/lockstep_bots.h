/* Bots in lock-step. They decide from the server's truth and never from their mirrors, so they
 * move alike whatever the mode tells them. */
#pragma once

#include "trial_server.h"

/* Logs in the run's bots. They enter the world in the next tick. */
bool lockstep_bots_join(struct trial_server *server, struct failure *failure);

/* Adds the run's monsters, and spreads the bots evenly if the scene is a bare map. That takes a few
 * ticks, and anything else one. In the user's own world they start at its spawns. */
bool lockstep_bots_place(struct trial_server *server, struct failure *failure);

/* Sends each bot's intents for the next tick. */
void lockstep_bots_think(struct trial_server *server);
