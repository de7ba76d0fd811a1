#include "visitors.h"

#include <assert.h>

#include <event2/bufferevent.h>

#include <common/array.h>
#include <web/web.h>

struct visitors {
    struct evhttp_connection **connections; /* the longest silent first */
    struct bufferevent *newcomer;           /* accepted, and not yet among those */
    struct event *after_accepting;
};

void visitors_forget(struct visitors *visitors, const struct evhttp_connection *connection)
{
    for (size_t i = 0; i < arrlenu(visitors->connections); i++) {
        if (visitors->connections[i] == connection) {
            arrdel(visitors->connections, i);
            return;
        }
    }
}

void visitors_note(struct visitors *visitors, struct evhttp_connection *connection)
{
    visitors_forget(visitors, connection);
    arrput(visitors->connections, connection);
}

static void on_close(struct evhttp_connection *connection, void *visitors)
{
    visitors_forget(visitors, connection);
}

/* libevent 2.1 shows us a connection only with its first whole request. Until then, the one way
 * to it is that evhttp has made it the context of our bufferevent's callbacks. */
static void admit_newcomer(struct visitors *visitors)
{
    if (!visitors->newcomer)
        return;
    void *connection = NULL;
    bufferevent_getcb(visitors->newcomer, NULL, NULL, NULL, &connection);
    assert(connection && evhttp_connection_get_bufferevent(connection) == visitors->newcomer);
    visitors->newcomer = NULL;

    evhttp_connection_set_closecb(connection, on_close, visitors);
    visitors_note(visitors, connection);
    if (arrlenu(visitors->connections) > MAX_HTTP_CONNECTIONS) {
        struct evhttp_connection *silent = visitors->connections[0];
        visitors_forget(visitors, silent);
        evhttp_connection_free(silent);
    }
}

static void on_accepting_done(evutil_socket_t unused, short what, void *visitors)
{
    (void)unused;
    (void)what;
    admit_newcomer(visitors);
}

/* evhttp asks for this as it accepts. It reads nothing until the event loop's next turn. */
static struct bufferevent *make_bufferevent(struct event_base *events, void *context)
{
    struct visitors *visitors = context;
    admit_newcomer(visitors);
    visitors->newcomer = bufferevent_socket_new(events, -1, 0);
    /* While a reply waits to be read, evhttp would gather whatever else is sent, without end. */
    bufferevent_setwatermark(visitors->newcomer, EV_READ, 0, (size_t)2 * MAX_HTTP_HEADER_BYTES);
    event_active(visitors->after_accepting, EV_TIMEOUT, 0);
    return visitors->newcomer;
}

struct visitors *visitors_create(struct event_base *events, struct evhttp *http)
{
    struct visitors *visitors = allocate_zeroed(1, sizeof *visitors);
    visitors->after_accepting = event_new(events, -1, 0, on_accepting_done, visitors);
    evhttp_set_bevcb(http, make_bufferevent, visitors);
    return visitors;
}

void visitors_destroy(struct visitors *visitors)
{
    event_free(visitors->after_accepting);
    arrfree(visitors->connections);
    free(visitors);
}
