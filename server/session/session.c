#include "session.h"

#include <time.h>

#include <utlist.h>

#include <common/array.h>
#include <proto/sync.pb-c.h>

static bool is_anonymous(enum session_state state)
{
    return state == SESSION_CONNECTED || state == SESSION_VERIFYING;
}

static void enter_state(struct sessions *sessions, struct session *session,
                        enum session_state state)
{
    session->state = state;
    session->state_since_tick = session->last_heard_tick = sessions->tick;
    sessions->state_counts[state]++;
    if (is_anonymous(state))
        DL_APPEND(sessions->anonymous, session);
    else if (state == SESSION_LEAVING)
        DL_APPEND(sessions->leaving, session);
}

struct session *session_create(struct sessions *sessions, struct connection *connection)
{
    struct session *session = allocate_zeroed(1, sizeof *session);
    session->sessions = sessions;
    session->connection = connection;
    session->last_unblocked_tick = sessions->tick;
    enter_state(sessions, session, SESSION_CONNECTED);
    arrput(sessions->all, session);
    return session;
}

void session_set_state(struct sessions *sessions, struct session *session, enum session_state state)
{
    sessions->state_counts[session->state]--;
    if (is_anonymous(session->state))
        DL_DELETE(sessions->anonymous, session);
    else if (session->state == SESSION_LEAVING)
        DL_DELETE(sessions->leaving, session);
    enter_state(sessions, session, state);
}

bool session_within_rate(const struct sessions *sessions, struct session *session,
                         enum rate_kind kind)
{
    return token_bucket_take(&session->buckets[kind], sessions->rates[kind], sessions->clock);
}

bool session_is_muted(const struct session *session)
{
    return session->muted_until_unix_s && time(NULL) < session->muted_until_unix_s;
}

void session_queue_command(struct sessions *sessions, const Sl__Command *command)
{
    const struct session_hooks *cluster = &sessions->options.cluster;
    if (!cluster->take_command || !cluster->take_command(cluster->context, command))
        frame_append(sessions->options.commands, &command->base);
}

void session_write(struct session *session, const Sl__Frame *frame)
{
    uint8_t *bytes = NULL;
    frame_append(&bytes, &frame->base);
    connection_write(session->connection, bytes, arrlenu(bytes));
    arrfree(bytes);
}

void session_refuse(struct sessions *sessions, struct session *session, const Sl__Refusal *refusal)
{
    sessions->refused_count++;
    if (session_within_rate(sessions, session, RATE_REFUSALS))
        sync_refuse(sessions->options.sync, session->sync_client, refusal);
}

struct session *session_take_loading(struct sessions *sessions, uint64_t ticket)
{
    for (size_t i = 0; i < arrlenu(sessions->loading); i++) {
        struct session *session = sessions->loading[i];
        if (session->login_ticket == ticket) {
            arrdel(sessions->loading, i);
            return session;
        }
    }
    return NULL;
}

/* ---- Ending ---- */

static void say_bye(struct sessions *sessions, struct session *session, Sl__Reason reason,
                    const char *note)
{
    Sl__Bye bye = SL__BYE__INIT;
    bye.reason = reason;
    bye.detail = format_text("%s%s%s", reason_detail(reason), note ? ": " : "", note ? note : "");
    Sl__Frame frame = SL__FRAME__INIT;
    frame.bye = &bye;
    session_write(session, &frame);

    if (!reason_is_routine(reason))
        log_limited_warning(&sessions->drop_warning, "dropped a client at %s: %s%s%s",
                            host_format(session->host).text, bye.detail,
                            session->name ? "; its name: " : "",
                            session->name ? session->name : "");
    free(bye.detail);
}

static void queue_leave(struct sessions *sessions, const struct session *session)
{
    Sl__Empty empty = SL__EMPTY__INIT;
    Sl__Command leave = SL__COMMAND__INIT;
    leave.player_id = session->player_id;
    leave.body_case = SL__COMMAND__BODY_LEAVE;
    leave.leave = &empty;
    session_queue_command(sessions, &leave);
    arrput(sessions->departed_names, copy_text(session->folded_name));
}

static void release(struct sessions *sessions, struct session *session)
{
    if (session->state == SESSION_VERIFYING && session->token_check)
        token_checker_cancel(sessions->token_checker, session->token_check);
    if (session->state == SESSION_LOADING)
        session_take_loading(sessions, session->login_ticket);
    if (session->state == SESSION_PLAYING)
        hash_map_remove(&sessions->playing, text_key(session->folded_name));
    if (session->sync_client)
        sync_remove_client(sessions->options.sync, session->sync_client);
    if (session->host_is_counted)
        address_limits_release(&sessions->address_limits, session->host);
    if (sessions->by_port[session->port] == session)
        sessions->by_port[session->port] = NULL;
    connection_close(session->connection);
    session->sync_client = NULL;
    explicit_bzero(session->key, sizeof session->key);
    free(session->name);
    free(session->folded_name);
    free(session->account);
    free(session->redirect);
}

void session_end_with_note(struct sessions *sessions, struct session *session, Sl__Reason reason,
                           const char *note)
{
    sessions->disconnect_counts[reason]++;
    if (reason != SL__REASON__REASON_CLOSED)
        say_bye(sessions, session, reason, note);
    if (session->state == SESSION_PLAYING && reason != SL__REASON__REASON_REPLACED)
        queue_leave(sessions, session);
    release(sessions, session);
    session_set_state(sessions, session, SESSION_ENDED);
}

void session_end(struct sessions *sessions, struct session *session, Sl__Reason reason)
{
    session_end_with_note(sessions, session, reason, NULL);
}

void session_end_with_bye(struct sessions *sessions, struct session *session, Sl__Bye *bye)
{
    Sl__Frame frame = SL__FRAME__INIT;
    frame.bye = bye;
    session_write(session, &frame);
    sessions->disconnect_counts[bye->reason]++;
    release(sessions, session);
    session_set_state(sessions, session, SESSION_ENDED);
}

/* ---- Bans ---- */

void session_end_banned(struct sessions *sessions, struct session *session, int64_t until_unix_s,
                        const char *note)
{
    char until[64] = "until further notice";
    struct tm utc;
    if (until_unix_s != SANCTION_FOREVER && gmtime_r(&(time_t){until_unix_s}, &utc))
        strftime(until, sizeof until, "until %F %T UTC", &utc);
    char *text = note ? format_text("%s (%s)", note, until) : copy_text(until);
    session_end_with_note(sessions, session, SL__REASON__REASON_BANNED, text);
    free(text);
}
