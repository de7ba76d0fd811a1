/* What the control channel needs of the server. */
#pragma once

#include <net/listener.h>
#include <session/sessions.h>
#include <world/world.h>

/* Every pointer outlives the channel. */
struct control_options {
    struct event_base *events;
    struct address address;
    struct evconnlistener *game_listener;
    struct sessions *sessions;
    struct world *world;
    uint8_t **commands; /* a growable array of framed Commands, for the next tick */
    void *context;
    void (*step)(void *context); /* runs one tick; NULL unless in lock-step */
    void (*report)(void *context, struct counter **counters);
};
