/* libevent's HTTP server, with limits. Beyond MAX_HTTP_CONNECTIONS, the connection whose last
 * request is oldest is closed: evhttp has no such limit, and players need the descriptors. */
#pragma once

#include <event2/http.h>

#include <net/host.h>

enum {
    MAX_HTTP_CONNECTIONS = 256, /* a WebSocket counts as a client instead */
    MAX_HTTP_HEADER_BYTES = 16 << 10,
    HTTP_TIMEOUT_S = 10
};

/* libevent 2.1 lacks several of these and 2.2 defines them as macros, hence our own prefix. */
enum http_status {
    STATUS_OK = 200,
    STATUS_ACCEPTED = 202,
    STATUS_BAD_REQUEST = 400,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_BAD_METHOD = 405,
    STATUS_UNPROCESSABLE = 422,
    STATUS_UNAVAILABLE = 503,
};

struct http_server;

struct http_server_options {
    struct event_base *events;
    struct address address;
    uint16_t methods; /* EVHTTP_REQ_GET and the like */
    size_t max_body_bytes;
    void (*on_request)(struct evhttp_request *request, void *context);
    void *context;
};

struct http_server *http_server_open(const struct http_server_options *options,
                                     struct failure *failure);

/* After the event loop's last turn. */
void http_server_free(struct http_server *server);

/* With the port that it really got. */
struct address http_server_address(const struct http_server *server);

/* The connection is not counted or closed until its next request, as when it has become a
 * WebSocket. It may be freed already. */
void http_server_disown(struct http_server *server, const struct evhttp_connection *connection);

struct host http_peer(struct evhttp_request *request);

/* NULL when the request has no such header. */
const char *http_header(struct evhttp_request *request, const char *name);
