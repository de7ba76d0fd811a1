/* What lets a test put clients' commands in an order that sockets don't have. */
#include <common/array.h>
#include <session/sessions.h>

#include "login.h"
#include "messages.h"

struct connection *sessions_find_connection(const struct sessions *sessions, uint16_t port)
{
    return sessions->by_port[port] ? sessions->by_port[port]->connection : NULL;
}

static bool is_logging_in(const struct session *session)
{
    return session->state == SESSION_VERIFYING || session->state == SESSION_QUEUED ||
           session->state == SESSION_LOADING;
}

static void finish_login(struct sessions *sessions, struct session *session)
{
    if (session->state == SESSION_VERIFYING) {
        token_checker_wait(sessions->token_checker);
        login_queue_verified(sessions);
    }
    while (is_logging_in(session)) {
        if (session->state == SESSION_QUEUED)
            login_begin_load(sessions, session);
        store_wait(sessions->options.store);
        login_admit_loaded(sessions);
    }
}

bool sessions_catch_up(struct sessions *sessions, uint16_t port, uint64_t message_count,
                       bool closed)
{
    struct session *session = sessions->by_port[port];
    if (!session)
        return true;
    connection_poll(session->connection);
    messages_read(sessions, session);
    if (is_logging_in(session)) {
        finish_login(sessions, session);
        if (session->state != SESSION_ENDED)
            messages_read(sessions, session);
    }
    return session->state == SESSION_ENDED || (!closed && session->message_count >= message_count);
}

void sessions_visit(const struct sessions *sessions,
                    void (*visit)(void *context, uint16_t port, const struct connection *),
                    void *context)
{
    for (size_t i = 0; i < arrlenu(sessions->all); i++)
        if (sessions->all[i]->state != SESSION_ENDED)
            visit(context, sessions->all[i]->port, sessions->all[i]->connection);
}
