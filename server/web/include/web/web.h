/* The web port: the other modules' counters for Prometheus, health, the page and its WebSocket. */
#pragma once

#include <common/address.h>
#include <session/sessions.h>

struct web;

/* Every pointer outlives the web port. */
struct web_options {
    struct event_base *events;
    struct address address;
    struct sessions *sessions;
    const struct content *content;
    const char *allowed_origins; /* besides our own: with commas between, or "*"; may be NULL */
    void *context;
    void (*report)(void *context, struct counter **counters);
    bool (*is_healthy)(void *context, struct failure *failure);
};

struct web *web_open(const struct web_options *options, struct failure *failure);

/* Answers no more requests. */
void web_stop(struct web *web);

/* After the sessions are destroyed, since their WebSockets came from here. */
void web_free(struct web *web);

struct address web_address(const struct web *web);
