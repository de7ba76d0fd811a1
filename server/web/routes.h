/* The web port's state, and the routes whose answers change. */
#pragma once

#include <common/log.h>
#include <web/options.h>

#include "replies.h"

struct web {
    struct web_options options;
    struct http_server *http;
    struct document *documents;
    bool stopped;
    struct log_limit origin_warning;
};

/* metrics.c */
void serve_metrics(struct web *web, struct evhttp_request *request);
void serve_metrics_json(struct web *web, struct evhttp_request *request);
void serve_cluster(struct web *web, struct evhttp_request *request);
void serve_health(struct web *web, struct evhttp_request *request);

/* game_socket.c */
void serve_game_socket(struct web *web, struct evhttp_request *request);
