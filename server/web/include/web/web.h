/* The web port: the other modules' counters for Prometheus, health, the page and its WebSocket. */
#pragma once

#include <web/options.h>

struct web;

struct web *web_open(const struct web_options *options, struct failure *failure);

/* Answers no more requests. */
void web_stop(struct web *web);

/* After the sessions are destroyed, since their WebSockets came from here. */
void web_free(struct web *web);

struct address web_address(const struct web *web);
