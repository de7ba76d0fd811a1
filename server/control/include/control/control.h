/* The test channel: steps the server, queues orders and reads the truth (see control.proto).
 * It trusts whoever connects, so it listens on loopback only. */
#pragma once

#include <net/listener.h>
#include <session/sessions.h>
#include <world/world.h>

struct control;

/* Every pointer outlives the channel. */
struct control_options {
    struct event_base *events;
    struct address address;
    struct evconnlistener *game_listener;
    struct sessions *sessions;
    const struct world *world;
    uint8_t **commands; /* a growable array of framed Commands, for the next tick */
    void *context;
    void (*step)(void *context); /* runs one tick; NULL unless in lock-step */
    void (*report)(void *context, struct counter **counters);
};

struct control *control_open(const struct control_options *options, struct failure *failure);

/* Takes no more requests. */
void control_stop(struct control *control);

/* After control_stop(), and the event loop's last turn. */
void control_free(struct control *control);

struct address control_address(const struct control *control);

/* Keeps a tick's length for the next request for figures. */
void control_record_tick(struct control *control, double tick_ms);
