/* What the control module's files share. */
#pragma once

#include <common/log.h>
#include <control/control.h>
#include <proto/arena.h>
#include <proto/control.pb-c.h>

enum {
    MAX_CONTROLLERS = 16,
    MAX_QUEUED_COMMAND_BYTES = 32 << 20,
    MAX_TICK_SAMPLES = 4096,
    AWAIT_TIMEOUT_S = 30,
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
};

/* requests.c: appends the reply, or returns false when the request must be tried again later. */
bool answer_request(struct controller *controller, const Sl__ControlRequest *request);

/* requests.c: a reply with no body. `error` is NULL when all went well. */
void reply_plainly(struct controller *controller, const char *error);

/* truth.c */
void answer_truth(struct controller *controller, const Sl__TruthQuery *query);
