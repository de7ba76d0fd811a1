/* A real-time bot, which knows only what its mirror shows. */
#pragma once

#include <bots/behaviour.h>
#include <client/client.h>

/* Lets the mind decide from the mirror as of `tick`, and sends its intents. */
void think_from_mirror(struct mind *mind, const struct behaviour *behaviour, struct client *client,
                       uint32_t tick);
