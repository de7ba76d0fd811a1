#include "messages.h"

#include <session/decode.h>

#include "intents.h"
#include "login.h"
#include "peer.h"
#include "pings.h"
#include "session.h"

static void on_login(struct intent_reader *reader, Sl__ClientMessage *message)
{
    login_request(reader->sessions, reader->session, message->login);
}

static void on_intent(struct intent_reader *reader, Sl__ClientMessage *message)
{
    intents_handle(reader, message->intent);
}

static void on_watch(struct intent_reader *reader, Sl__ClientMessage *message)
{
    const Sl__Watch *watch = message->watch;
    if (!sync_watch(reader->sessions->options.sync, reader->session->sync_client,
                    watch->scene_index, watch->focus_id))
        session_end(reader->sessions, reader->session, SL__REASON__REASON_BAD_VALUE);
}

#define IN(state) (1U << (state))

static const struct {
    unsigned states; /* in which it may come */
    void (*handle)(struct intent_reader *, Sl__ClientMessage *);
} handlers[] = {
    [SL__CLIENT_MESSAGE__BODY_LOGIN] = {IN(SESSION_CONNECTED), on_login},
    [SL__CLIENT_MESSAGE__BODY_INTENT] = {IN(SESSION_PLAYING), on_intent},
    [SL__CLIENT_MESSAGE__BODY_PING] = {IN(SESSION_PLAYING) | IN(SESSION_WATCHING), NULL},
    [SL__CLIENT_MESSAGE__BODY_WATCH] = {IN(SESSION_WATCHING), on_watch},
};

static void count_message(struct sessions *sessions, struct session *session)
{
    sessions->message_count++;
    session->message_count++;
    session->last_heard_tick = sessions->tick;
}

static void handle_frame(struct intent_reader *reader, struct bytes body)
{
    struct sessions *sessions = reader->sessions;
    struct session *session = reader->session;
    count_message(sessions, session);

    Sl__Reason reason;
    Sl__ClientMessage *message = decode_client_message(&sessions->arena, body, &reason);
    if (!message)
        session_end(sessions, session, reason);
    else if (!(handlers[message->body_case].states & IN(session->state)))
        session_end(sessions, session, SL__REASON__REASON_OUT_OF_TURN);
    else if (!session_within_rate(sessions, session, RATE_MESSAGES))
        session_end(sessions, session, SL__REASON__REASON_MESSAGE_RATE);
    else if (handlers[message->body_case].handle)
        handlers[message->body_case].handle(reader, message);
}

/* Throws away what has come of an oversized message, and refuses it once it is all there. */
static void skip_oversized(struct sessions *sessions, struct session *session, struct bytes *stream)
{
    size_t size = session->skip_bytes < stream->size ? session->skip_bytes : stream->size;
    *stream = (struct bytes){stream->data + size, stream->size - size};
    session->skip_bytes -= size;
    if (session->skip_bytes)
        return;
    count_message(sessions, session);
    Sl__Refusal refusal = SL__REFUSAL__INIT;
    refusal.cause = SL__REFUSAL__CAUSE__TOO_LONG;
    session_refuse(sessions, session, &refusal);
}

/* A player may paste a whole page into the chat, which is no reason to hang up. False while the
 * message's length is incomplete. */
static bool begin_oversized(struct sessions *sessions, struct session *session, struct bytes stream)
{
    session->skip_bytes = decode_frame_bytes(stream);
    if (session->state != SESSION_PLAYING || session->skip_bytes > MAX_SKIPPED_BYTES)
        session_end(sessions, session, SL__REASON__REASON_FRAME_TOO_LARGE);
    return session->skip_bytes > 0;
}

/* False when the rest of the stream must wait for more. */
static bool take_message(struct intent_reader *reader, struct bytes *stream)
{
    if (reader->session->skip_bytes) {
        skip_oversized(reader->sessions, reader->session, stream);
        return true;
    }
    struct bytes body;
    enum frame_status status = frame_take(stream, MAX_CLIENT_MESSAGE_BYTES, &body);
    if (status == FRAME_TOO_LARGE)
        return begin_oversized(reader->sessions, reader->session, *stream);
    if (status == FRAME_READY)
        handle_frame(reader, body);
    return status == FRAME_READY;
}

/* What follows a login waits until that is settled. */
static bool is_listening(const struct session *session)
{
    return IN(session->state) &
           (IN(SESSION_CONNECTED) | IN(SESSION_PLAYING) | IN(SESSION_WATCHING));
}

static void take_messages(struct sessions *sessions, struct session *session, struct bytes stream)
{
    pings_answer(sessions, session);
    size_t input_bytes = stream.size;
    struct intent_reader reader = {.sessions = sessions, .session = session};
    while (stream.size && is_listening(session) && take_message(&reader, &stream))
        continue;
    if (session->state == SESSION_ENDED)
        return;
    intents_flush(&reader);
    connection_take_input(session->connection, input_bytes - stream.size);
    session->scanned_bytes = 0;
}

void messages_read(struct sessions *sessions, struct session *session)
{
    if (session->awaits_proxy_header && !peer_read_proxy_header(sessions, session))
        return;
    struct bytes stream;
    stream.data = connection_input(session->connection, &stream.size);
    if (stream.size)
        take_messages(sessions, session, stream);
    if (session->state != SESSION_ENDED && connection_has_ended(session->connection))
        session_end(sessions, session, SL__REASON__REASON_CLOSED);
}
