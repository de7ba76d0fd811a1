#include "redirects.h"

#include <utlist.h>

#include <common/array.h>
#include <common/clock.h>
#include <proto/sync.pb-c.h>

#include "session.h"

/* A commit takes a few milliseconds. To look only in the next tick would add most of a tick to
 * every hand-off. */
static const struct timeval POLL_INTERVAL = {.tv_usec = 10000};

static void end_with_redirect(struct sessions *sessions, struct session *session,
                              const struct node_address *address, struct bytes ticket)
{
    Sl__Redirect redirect = SL__REDIRECT__INIT;
    redirect.game_address = (char *)address->game;
    redirect.web_address = (char *)address->web;
    redirect.ticket = (ProtobufCBinaryData){ticket.size, (uint8_t *)ticket.data};
    if (session->left_ns)
        redirect.held_ms = (uint32_t)((monotonic_ns() - session->left_ns) / NS_PER_MS);
    Sl__Bye bye = SL__BYE__INIT;
    bye.reason = SL__REASON__REASON_REDIRECT;
    bye.redirect = &redirect;
    /* Only a client that is too old to follow it shows this. */
    bye.detail = format_text("your player is on another server: connect to %s", address->game);
    session_end_with_bye(sessions, session, &bye);
    free(bye.detail);
}

void redirect_login(struct sessions *sessions, struct session *session,
                    const struct node_address *address)
{
    end_with_redirect(sessions, session, address, (struct bytes){0});
}

static void end_with_ticket(struct sessions *sessions, struct session *session)
{
    uint8_t *ticket = NULL;
    append_bytes(&ticket, session->redirect->secret, TICKET_SECRET_BYTES);
    append_bytes(&ticket, session->name, strlen(session->name));
    end_with_redirect(sessions, session, &session->redirect->address,
                      (struct bytes){ticket, arrlenu(ticket)});
    arrfree(ticket);
}

static void send_on_saved(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct sessions *sessions = context;
    uint64_t saved_serial = store_hand_offs_saved_through(sessions->options.store);
    struct session *session, *next;
    DL_FOREACH_SAFE (sessions->leaving, session, next) {
        if (session->redirect->serial && session->redirect->serial <= saved_serial)
            end_with_ticket(sessions, session);
    }
    if (sessions->leaving)
        evtimer_add(sessions->redirect_timer, &POLL_INTERVAL);
}

void redirect_when_saved(struct sessions *sessions, struct session *session,
                         const struct redirect *redirect)
{
    if (session->state == SESSION_PLAYING) {
        hash_map_remove(&sessions->playing, text_key(session->folded_name));
        sync_remove_client(sessions->options.sync, session->sync_client);
        session->sync_client = NULL;
        session->left_ns = sessions->clock.now_ns;
    }
    free(session->redirect);
    session->redirect = copy_bytes(redirect, sizeof *redirect);
    session_set_state(sessions, session, SESSION_LEAVING);
    if (!sessions->redirect_timer)
        sessions->redirect_timer = evtimer_new(sessions->options.events, send_on_saved, sessions);
    if (!evtimer_pending(sessions->redirect_timer, NULL))
        evtimer_add(sessions->redirect_timer, &POLL_INTERVAL);
}
