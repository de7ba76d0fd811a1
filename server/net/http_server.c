#include <net/http_server.h>

#include <assert.h>

#include <event2/bufferevent.h>

#include <common/array.h>
#include <net/listener.h>

struct http_server {
    struct http_server_options options;
    struct evhttp *http;
    struct evconnlistener *listener;        /* owned by `http` */
    struct evhttp_connection **connections; /* the longest silent first */
    struct bufferevent *accepted;           /* not yet among those */
    struct event *after_accepting;
};

void http_server_disown(struct http_server *server, const struct evhttp_connection *connection)
{
    for (size_t i = 0; i < arrlenu(server->connections); i++) {
        if (server->connections[i] == connection) {
            arrdel(server->connections, i);
            return;
        }
    }
}

static void mark_active(struct http_server *server, struct evhttp_connection *connection)
{
    http_server_disown(server, connection);
    arrput(server->connections, connection);
}

static void on_close(struct evhttp_connection *connection, void *server)
{
    http_server_disown(server, connection);
}

/* libevent 2.1 shows us a connection only with its first whole request. Until then, the one way
 * to it is that evhttp has made it the context of our bufferevent's callbacks. */
static void track_accepted(struct http_server *server)
{
    if (!server->accepted)
        return;
    void *connection = NULL;
    bufferevent_getcb(server->accepted, NULL, NULL, NULL, &connection);
    assert(connection && evhttp_connection_get_bufferevent(connection) == server->accepted);
    server->accepted = NULL;

    evhttp_connection_set_closecb(connection, on_close, server);
    mark_active(server, connection);
    if (arrlenu(server->connections) > MAX_HTTP_CONNECTIONS) {
        struct evhttp_connection *silent = server->connections[0];
        http_server_disown(server, silent);
        evhttp_connection_free(silent);
    }
}

static void on_accepting_done(evutil_socket_t unused, short what, void *server)
{
    (void)unused;
    (void)what;
    track_accepted(server);
}

/* evhttp asks for this as it accepts. It reads nothing until the event loop's next turn. */
static struct bufferevent *make_bufferevent(struct event_base *events, void *context)
{
    struct http_server *server = context;
    track_accepted(server);
    /* libevent 2.2 leaves closing the socket to the bufferevent. 2.1 allows either. */
    server->accepted = bufferevent_socket_new(events, -1, BEV_OPT_CLOSE_ON_FREE);
    /* While a reply waits to be read, evhttp would gather whatever else is sent, without end. */
    bufferevent_setwatermark(server->accepted, EV_READ, 0, (size_t)2 * MAX_HTTP_HEADER_BYTES);
    event_active(server->after_accepting, EV_TIMEOUT, 0);
    return server->accepted;
}

static void on_request(struct evhttp_request *request, void *context)
{
    struct http_server *server = context;
    mark_active(server, evhttp_request_get_connection(request));
    server->options.on_request(request, server->options.context);
}

struct http_server *http_server_open(const struct http_server_options *options,
                                     struct failure *failure)
{
    struct evconnlistener *listener =
        listener_open(options->events, &options->address, NULL, NULL, failure);
    if (!listener)
        return NULL;
    struct http_server *server = allocate_zeroed(1, sizeof *server);
    *server = (struct http_server){
        .options = *options,
        .http = evhttp_new(options->events),
        .listener = listener,
        .after_accepting = event_new(options->events, -1, 0, on_accepting_done, server),
    };
    evhttp_set_bevcb(server->http, make_bufferevent, server);
    evhttp_set_allowed_methods(server->http, options->methods);
    evhttp_set_max_headers_size(server->http, MAX_HTTP_HEADER_BYTES);
    evhttp_set_max_body_size(server->http, (ev_ssize_t)options->max_body_bytes);
    evhttp_set_timeout(server->http, HTTP_TIMEOUT_S);
    evhttp_set_gencb(server->http, on_request, server);
    evhttp_bind_listener(server->http, listener);
    return server;
}

void http_server_free(struct http_server *server)
{
    evhttp_free(server->http);
    event_free(server->after_accepting);
    arrfree(server->connections);
    free(server);
}

struct address http_server_address(const struct http_server *server)
{
    return listener_address(server->listener);
}

struct host http_peer(struct evhttp_request *request)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    struct address peer =
        address_of_peer(bufferevent_getfd(evhttp_connection_get_bufferevent(connection)));
    return host_of_address(&peer);
}

const char *http_header(struct evhttp_request *request, const char *name)
{
    return evhttp_find_header(evhttp_request_get_input_headers(request), name);
}
