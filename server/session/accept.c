/* New connections, over TCP or WebSocket: who they are, and whether there is room. */
#include <sys/queue.h>

#include <event2/keyvalq_struct.h>

#include <common/array.h>
#include <net/proxy.h>
#include <net/websocket.h>
#include <session/sessions.h>

#include "messages.h"
#include "peer.h"
#include "pings.h"
#include "session.h"

static bool is_over_capacity(const struct sessions *sessions)
{
    size_t open_count = arrlenu(sessions->all) - sessions->state_counts[SESSION_ENDED];
    return open_count > (size_t)sessions->options.max_clients + SPARE_CONNECTIONS;
}

/* Connections that never log in must not keep out one that will, so the one that has had longest
 * makes way. Its login may be waiting unread, and that gets a last look first. */
static void make_room(struct sessions *sessions, struct session *newcomer)
{
    while (is_over_capacity(sessions)) {
        struct session *oldest = sessions->anonymous;
        if (oldest == newcomer) {
            session_end(sessions, newcomer, SL__REASON__REASON_SERVER_FULL);
            return;
        }
        connection_poll(oldest->connection);
        messages_read(sessions, oldest);
        if (sessions->anonymous == oldest)
            session_end_with_note(sessions, oldest, SL__REASON__REASON_LOGIN_TIMEOUT,
                                  "newer connections need the room");
    }
}

static void on_input(void *context)
{
    struct session *session = context;
    pings_answer(session->sessions, session);
}

static void admit(struct sessions *sessions, struct session *session)
{
    connection_on_change(session->connection, on_input, session);
    if (sessions->stopping)
        session_end(sessions, session, SL__REASON__REASON_SHUTDOWN);
    else if (session->awaits_proxy_header || peer_admit_host(sessions, session))
        make_room(sessions, session);
}

void sessions_accept_socket(struct sessions *sessions, int socket)
{
    struct session *session = session_create(sessions, connection_open(&sessions->pool, socket));
    struct address peer = connection_peer(session->connection);
    session->host = host_of_address(&peer);
    session->awaits_proxy_header = sessions->options.behind_proxy;
    if (address_is_loopback(&peer)) {
        session->port = address_port(&peer);
        sessions->by_port[session->port] = session;
    }
    admit(sessions, session);
}

/* A proxy may add a header of its own after the client's. */
static const char *last_forwarded_for(struct evhttp_request *request)
{
    const char *list = "";
    const struct evkeyval *header;
    TAILQ_FOREACH(header, evhttp_request_get_input_headers(request), next)
    if (evutil_ascii_strcasecmp(header->key, "X-Forwarded-For") == 0)
        list = header->value;
    return list;
}

bool sessions_accept_websocket(struct sessions *sessions, struct evhttp_request *request)
{
    struct connection *connection = websocket_accept(&sessions->pool, request);
    if (!connection)
        return false;
    struct session *session = session_create(sessions, connection);
    struct address peer = connection_peer(connection);
    session->host = host_of_address(&peer);
    if (sessions->options.behind_proxy &&
        !proxy_parse_forwarded_for(last_forwarded_for(request), &session->host))
        peer_warn_unnamed(sessions, session, "an X-Forwarded-For header");
    admit(sessions, session);
    return true;
}
