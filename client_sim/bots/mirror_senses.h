/* A real-time bot, which knows only what its mirror shows. */
#pragma once

#include <bots/swarm_types.h>

/* Lets the mind decide from the mirror as of `tick`, and sends its intents. */
void think_from_mirror(struct mind *mind, const struct swarm_options *options,
                       struct client *client, uint32_t tick);

/* Sends the moves and pings that the client library has due. One that rests stops steering. */
void update_library(struct client *client, bool is_resting);
