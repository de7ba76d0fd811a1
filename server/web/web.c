/* The HTTP server, its limits and its routes. */
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <net/listener.h>

#include "routes.h"

struct web {
    struct web_options options;
    struct evhttp *http;
    struct evconnlistener *listener; /* owned by `http` */
    bool stopped;
};

static const struct {
    const char *path;
    void (*serve)(const struct web_options *, struct evhttp_request *);
} routes[] = {
    {"/metrics", serve_metrics},
    {"/healthz", serve_health},
    {"/ws", serve_game_socket},
};

void web_reply(struct evhttp_request *request, int status, const char *content_type)
{
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", content_type);
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    evhttp_add_header(headers, "Cache-Control", "no-cache");
    /* evhttp would send the body of a HEAD reply too. */
    if (evhttp_request_get_command(request) == EVHTTP_REQ_HEAD)
        evbuffer_drain(evhttp_request_get_output_buffer(request), EV_SIZE_MAX);
    evhttp_send_reply(request, status, NULL, NULL);
}

void web_reply_text(struct evhttp_request *request, int status, const char *line)
{
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", line);
    web_reply(request, status, "text/plain; charset=utf-8");
}

static void route(struct evhttp_request *request, void *context)
{
    const struct web *web = context;
    if (web->stopped) {
        web_reply_text(request, HTTP_SERVUNAVAIL, "the server is stopping");
        return;
    }
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    for (size_t i = 0; path && i < COUNT_OF(routes); i++) {
        if (strcmp(path, routes[i].path) == 0) {
            routes[i].serve(&web->options, request);
            return;
        }
    }
    web_reply_text(request, HTTP_NOTFOUND, "not found");
}

struct web *web_open(const struct web_options *options, struct failure *failure)
{
    struct evconnlistener *listener =
        listener_open(options->events, &options->address, NULL, NULL, failure);
    if (!listener)
        return NULL;
    struct web *web = allocate_zeroed(1, sizeof *web);
    *web = (struct web){*options, evhttp_new(options->events), listener, false};
    evhttp_set_allowed_methods(web->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(web->http, MAX_HTTP_HEADER_BYTES);
    evhttp_set_max_body_size(web->http, 0);
    evhttp_set_timeout(web->http, HTTP_TIMEOUT_S);
    evhttp_set_gencb(web->http, route, web);
    evhttp_bind_listener(web->http, listener);
    return web;
}

void web_stop(struct web *web)
{
    web->stopped = true;
}

void web_free(struct web *web)
{
    evhttp_free(web->http);
    free(web);
}

struct address web_address(const struct web *web)
{
    return listener_address(web->listener);
}
