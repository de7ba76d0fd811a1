/* What the web module's files share. */
#pragma once

#include <event2/buffer.h>

#include <net/http_server.h>
#include <web/web.h>

struct web {
    struct web_options options;
    struct http_server *http;
    struct document *documents;
    bool stopped;
};

/* web.c: sends what is in the request's output buffer. */
void web_reply(struct evhttp_request *request, enum http_status status, const char *content_type);
void web_reply_text(struct evhttp_request *request, enum http_status status, const char *line);

/* metrics.c */
void serve_metrics(struct web *web, struct evhttp_request *request);
void serve_metrics_json(struct web *web, struct evhttp_request *request);
void serve_health(struct web *web, struct evhttp_request *request);

/* game_socket.c */
void serve_game_socket(struct web *web, struct evhttp_request *request);
