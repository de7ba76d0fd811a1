/* A client's messages, within its allowances, become commands. */
#include <session/decode.h>

#include "session.h"

static bool spend(const struct sessions *sessions, struct allowance *allowance, uint64_t per_s,
                  uint64_t burst)
{
    uint64_t token = sessions->options.tick_hz;
    uint64_t earned = (sessions->tick - allowance->as_of_tick) * per_s;
    allowance->spent = (allowance->spent > earned ? allowance->spent - earned : 0) + token;
    allowance->as_of_tick = sessions->tick;
    return allowance->spent <= burst * token;
}

static void on_login(struct sessions *sessions, struct session *session, Sl__ClientMessage *message)
{
    login_request(sessions, session, message->login);
}

static void on_intent(struct sessions *sessions, struct session *session,
                      Sl__ClientMessage *message)
{
    Sl__Intent__ActionCase action = message->intent->action_case;
    bool is_chat = action == SL__INTENT__ACTION_SAY || action == SL__INTENT__ACTION_SOCIAL;
    if (is_chat && !spend(sessions, &session->chats, CHATS_PER_S, CHAT_BURST)) {
        session_end(sessions, session, SL__REASON__REASON_CHAT_RATE);
        return;
    }
    Sl__Command command = SL__COMMAND__INIT;
    command.player_id = session->player_id;
    command.body_case = SL__COMMAND__BODY_INTENT;
    command.intent = message->intent;
    sessions_queue_command(sessions, &command);
}

static void on_watch(struct sessions *sessions, struct session *session, Sl__ClientMessage *message)
{
    const Sl__Watch *watch = message->watch;
    if (!sync_watch(sessions->options.sync, session->sync_client, watch->scene_index,
                    watch->focus_id))
        session_end(sessions, session, SL__REASON__REASON_BAD_VALUE);
}

#define IN(state) (1U << (state))

static const struct {
    unsigned states; /* in which it may come */
    void (*handle)(struct sessions *, struct session *, Sl__ClientMessage *);
} handlers[] = {
    [SL__CLIENT_MESSAGE__BODY_LOGIN] = {IN(SESSION_CONNECTED), on_login},
    [SL__CLIENT_MESSAGE__BODY_INTENT] = {IN(SESSION_PLAYING), on_intent},
    [SL__CLIENT_MESSAGE__BODY_PING] = {IN(SESSION_PLAYING) | IN(SESSION_WATCHING), NULL},
    [SL__CLIENT_MESSAGE__BODY_WATCH] = {IN(SESSION_WATCHING), on_watch},
};

static void handle_frame(struct sessions *sessions, struct session *session, struct bytes body)
{
    sessions->message_count++;
    session->message_count++;
    session->last_heard_tick = sessions->tick;

    Sl__Reason reason;
    Sl__ClientMessage *message = decode_client_message(&sessions->arena, body, &reason);
    uint64_t per_s = MESSAGES_PER_S + (uint64_t)MESSAGES_PER_TICK * sessions->options.tick_hz;
    if (!message)
        session_end(sessions, session, reason);
    else if (!(handlers[message->body_case].states & IN(session->state)))
        session_end(sessions, session, SL__REASON__REASON_OUT_OF_TURN);
    else if (!spend(sessions, &session->messages, per_s, MESSAGE_BURST))
        session_end(sessions, session, SL__REASON__REASON_MESSAGE_RATE);
    else if (handlers[message->body_case].handle)
        handlers[message->body_case].handle(sessions, session, message);
}

/* What follows a login waits until that is settled. */
static bool is_listening(const struct session *session)
{
    return IN(session->state) &
           (IN(SESSION_CONNECTED) | IN(SESSION_PLAYING) | IN(SESSION_WATCHING));
}

void session_read_messages(struct sessions *sessions, struct session *session)
{
    struct bytes stream, body;
    stream.data = connection_input(session->connection, &stream.size);
    size_t input_bytes = stream.size;

    enum frame_status status = FRAME_INCOMPLETE;
    while (is_listening(session) &&
           (status = frame_take(&stream, MAX_CLIENT_MESSAGE_BYTES, &body)) == FRAME_READY)
        handle_frame(sessions, session, body);
    if (session->state == SESSION_ENDED)
        return;

    connection_take_input(session->connection, input_bytes - stream.size);
    if (status == FRAME_TOO_LARGE)
        session_end(sessions, session, SL__REASON__REASON_FRAME_TOO_LARGE);
    else if (connection_has_ended(session->connection))
        session_end(sessions, session, SL__REASON__REASON_CLOSED);
}
