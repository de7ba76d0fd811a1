/* One bot of a swarm: it logs in, plays, follows redirects, and perhaps comes back after a loss. */
#pragma once

#include "swarm_state.h"

/* The bot has its swarm, name and mind. A failure is left in the swarm. */
void bot_start(struct bot *bot);

/* Once a tick. */
void bot_take_turn(struct bot *bot);

/* Adds what its present connection has counted. */
void bot_add_counts(const struct bot *bot, struct swarm_tally *tally);

void bot_free(struct bot *bot);
