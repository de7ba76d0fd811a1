#include "peer.h"

#include <net/proxy.h>

#include "session.h"

bool peer_admit_host(struct sessions *sessions, struct session *session)
{
    session->host_is_counted = address_limits_connect(&sessions->address_limits, session->host);
    if (!session->host_is_counted)
        session_end_with_note(sessions, session, SL__REASON__REASON_ADDRESS_LIMIT,
                              "too many connections");
    return session->host_is_counted;
}

void peer_warn_unnamed(struct sessions *sessions, const struct session *session,
                       const char *missing)
{
    log_limited_warning(&sessions->proxy_warning,
                        "a connection from %s came without %s, which --behind-proxy expects: "
                        "it counts as that address's own",
                        host_format(session->host).text, missing);
}

bool peer_read_proxy_header(struct sessions *sessions, struct session *session)
{
    struct bytes stream;
    stream.data = connection_input(session->connection, &stream.size);
    size_t input_bytes = stream.size;
    switch (proxy_take_header(&stream, &session->host)) {
    case PROXY_INCOMPLETE:
        if (connection_has_ended(session->connection))
            session_end(sessions, session, SL__REASON__REASON_CLOSED);
        return false;
    case PROXY_MALFORMED:
        session_end_with_note(sessions, session, SL__REASON__REASON_MALFORMED,
                              "its PROXY protocol header");
        return false;
    case PROXY_ABSENT:
        peer_warn_unnamed(sessions, session, "a PROXY protocol header");
        break;
    case PROXY_TAKEN:
        connection_take_input(session->connection, input_bytes - stream.size);
        break;
    }
    session->awaits_proxy_header = false;
    return peer_admit_host(sessions, session);
}
