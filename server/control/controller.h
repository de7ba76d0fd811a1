/* The channel's state, and that of each connection to it. */
#pragma once

#include <common/log.h>
#include <control/control_options.h>
#include <proto/arena.h>
#include <proto/control.pb-c.h>

enum {
    MAX_CONTROLLERS = 16,
    MAX_TICK_SAMPLES = 4096,
};

/* One connection to the channel. */
struct controller {
    struct control *control;
    struct connection *connection;
    struct event *retry;
    uint8_t *replies; /* not yet written */

    /* Of the Await at the front of the input. */
    size_t awaited_count;
    uint64_t await_started_ns;

    uint32_t *unanswered_orders; /* growable: their places among the next tick's orders */
};

struct control {
    struct control_options options;
    struct evconnlistener *listener;
    struct connection_pool pool;
    struct arena arena;
    struct log_limit request_warning;
    struct controller **controllers;
    float tick_samples_ms[MAX_TICK_SAMPLES]; /* a ring */
    uint64_t tick_sample_count;

    /* The orders in the first `counted_bytes` of the next tick's commands, whoever queued them. */
    uint32_t order_count;
    size_t counted_bytes;
};

/* A reply with no body. `error` is NULL when all went well. */
static inline void reply_plainly(struct controller *controller, const char *error)
{
    Sl__ControlReply reply = SL__CONTROL_REPLY__INIT;
    if (error)
        reply.error = (char *)error;
    frame_append(&controller->replies, &reply.base);
}
