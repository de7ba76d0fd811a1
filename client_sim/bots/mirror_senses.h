/* A real-time bot, which knows only what its mirror shows. */
#pragma once

#include <bots/behaviour.h>
#include <client/client.h>

/* Lets the mind decide from the mirror as of `tick`, and sends its intents. */
void think_from_mirror(struct mind *mind, const struct behaviour *behaviour, struct client *client,
                       uint32_t tick);

/* Sends the moves and pings that the client library has due. One that rests stops steering. */
void update_library(struct client *client, bool is_resting);
