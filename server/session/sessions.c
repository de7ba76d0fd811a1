/* The list of sessions: how one starts and ends, and what each tick does to them all. */
#include <common/address.h>
#include <common/array.h>
#include <net/websocket.h>
#include <proto/sync.pb-c.h>

#include "session.h"

void session_set_state(struct sessions *sessions, struct session *session, enum session_state state)
{
    sessions->state_counts[session->state]--;
    sessions->state_counts[state]++;
    session->state = state;
    session->state_since_tick = session->last_heard_tick = sessions->tick;
}

void sessions_queue_command(struct sessions *sessions, const Sl__Command *command)
{
    frame_append(sessions->options.commands, &command->base);
}

/* ---- Ending ---- */

static void hang_up(struct sessions *sessions, struct connection *connection, const char *name,
                    Sl__Reason reason)
{
    sessions->disconnect_counts[reason]++;
    if (!reason_is_routine(reason))
        log_limited_warning(&sessions->drop_warning, "dropped a client: %s%s%s",
                            reason_detail(reason), name ? "; its name: " : "", name ? name : "");
    if (reason != SL__REASON__REASON_CLOSED) {
        Sl__Bye bye = SL__BYE__INIT;
        bye.reason = reason;
        bye.detail = (char *)reason_detail(reason);
        Sl__Frame frame = SL__FRAME__INIT;
        frame.bye = &bye;
        uint8_t *bytes = NULL;
        frame_append(&bytes, &frame.base);
        connection_write(connection, bytes, arrlenu(bytes));
        arrfree(bytes);
    }
    connection_close(connection);
}

void session_end(struct sessions *sessions, struct session *session, Sl__Reason reason)
{
    hang_up(sessions, session->connection, session->name, reason);
    login_forget(sessions, session, reason == SL__REASON__REASON_REPLACED);
    if (sessions->by_port[session->port] == session)
        sessions->by_port[session->port] = NULL;
    session_set_state(sessions, session, SESSION_ENDED);
}

static void sweep_ended(struct sessions *sessions)
{
    if (sessions->state_counts[SESSION_ENDED] == 0)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        if (sessions->all[i]->state == SESSION_ENDED)
            free(sessions->all[i]);
        else
            sessions->all[kept++] = sessions->all[i];
    }
    arrsetlen(sessions->all, kept);
    sessions->state_counts[SESSION_ENDED] = 0;
}

void sessions_end_all(struct sessions *sessions)
{
    sessions->stopping = true;
    sessions->pool.extra_lingering = arrlenu(sessions->all);
    for (size_t i = 0; i < arrlenu(sessions->all); i++)
        if (sessions->all[i]->state != SESSION_ENDED)
            session_end(sessions, sessions->all[i], SL__REASON__REASON_SHUTDOWN);
    sweep_ended(sessions);
}

/* ---- Starting ---- */

static void start_session(struct sessions *sessions, struct connection *connection, uint16_t port)
{
    if (sessions->stopping) {
        hang_up(sessions, connection, NULL, SL__REASON__REASON_SHUTDOWN);
        return;
    }
    if (arrlenu(sessions->all) >= (size_t)sessions->options.max_clients + SPARE_CONNECTIONS) {
        hang_up(sessions, connection, NULL, SL__REASON__REASON_SERVER_FULL);
        return;
    }
    struct session *session = allocate_zeroed(1, sizeof *session);
    *session = (struct session){.state = SESSION_CONNECTED,
                                .state_since_tick = sessions->tick,
                                .last_unblocked_tick = sessions->tick,
                                .connection = connection,
                                .port = port};
    sessions->state_counts[SESSION_CONNECTED]++;
    if (port)
        sessions->by_port[port] = session;
    arrput(sessions->all, session);
}

void sessions_accept_socket(struct sessions *sessions, int socket)
{
    struct address peer = address_of_peer(socket);
    start_session(sessions, connection_open(&sessions->pool, socket),
                  address_is_loopback(&peer) ? address_port(&peer) : 0);
}

bool sessions_accept_websocket(struct sessions *sessions, struct evhttp_request *request)
{
    struct connection *connection = websocket_accept(&sessions->pool, request);
    if (connection)
        start_session(sessions, connection, 0);
    return connection;
}

/* ---- The tick ---- */

static bool has_passed(const struct sessions *sessions, uint64_t since_tick, uint64_t seconds)
{
    return sessions->tick - since_tick > seconds * sessions->options.tick_hz;
}

static Sl__Reason overdue_reason(const struct sessions *sessions, const struct session *session)
{
    if (session->sync_client) {
        if (has_passed(sessions, session->last_unblocked_tick, BACKED_UP_TIMEOUT_S))
            return SL__REASON__REASON_TOO_SLOW;
        if (has_passed(sessions, session->last_heard_tick, IDLE_TIMEOUT_S))
            return SL__REASON__REASON_IDLE;
    } else if (session->state == SESSION_CONNECTED) {
        if (has_passed(sessions, session->state_since_tick, LOGIN_TIMEOUT_S))
            return SL__REASON__REASON_LOGIN_TIMEOUT;
    } else if (has_passed(sessions, session->state_since_tick, LOAD_TIMEOUT_S)) {
        return SL__REASON__REASON_STORAGE_UNAVAILABLE;
    }
    return SL__REASON__REASON_UNSPECIFIED;
}

static void check_on(struct sessions *sessions, struct session *session)
{
    bool blocked = connection_is_backed_up(session->connection);
    sessions->backed_up_count += blocked;
    if (!blocked)
        session->last_unblocked_tick = sessions->tick;
    if (session->sync_client)
        sync_set_blocked(session->sync_client, blocked);
    Sl__Reason reason = overdue_reason(sessions, session);
    if (reason)
        session_end(sessions, session, reason);
}

static void queue_finished_saves(struct sessions *sessions)
{
    uint64_t save_id = store_saved_through_id(sessions->options.store);
    if (save_id == sessions->saved_through_id)
        return;
    Sl__Command command = SL__COMMAND__INIT;
    command.body_case = SL__COMMAND__BODY_SAVED_THROUGH_ID;
    command.saved_through_id = sessions->saved_through_id = save_id;
    sessions_queue_command(sessions, &command);
}

void sessions_gather_commands(struct sessions *sessions)
{
    sessions->tick++;
    queue_finished_saves(sessions);
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        struct session *session = sessions->all[i];
        if (session->state != SESSION_ENDED)
            session_read_messages(sessions, session);
        if (session->state != SESSION_ENDED)
            check_on(sessions, session);
    }
    login_admit_loaded(sessions);
    sweep_ended(sessions);
}

/* Apart from the writes, because in a tight loop the cache misses overlap. */
static void list_deliveries(struct sessions *sessions)
{
    arrclear(sessions->deliveries);
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        struct session *session = sessions->all[i];
        if (!session->sync_client)
            continue;
        struct delivery delivery = {session, session->connection,
                                    sync_frame(sessions->options.sync, session->sync_client),
                                    sync_has_overflowed(session->sync_client)};
        arrput(sessions->deliveries, delivery);
    }
}

void sessions_write_frames(struct sessions *sessions)
{
    list_deliveries(sessions);
    const struct delivery *deliveries = sessions->deliveries;
    for (size_t i = 0, count = arrlenu(deliveries); i < count; i++) {
        const struct delivery *delivery = &deliveries[i];
        if (i + 1 < count) {
            __builtin_prefetch(delivery[1].connection);
            __builtin_prefetch(delivery[1].frame.data);
        }
        if (delivery->frame.size)
            connection_post(delivery->connection, delivery->frame.data, delivery->frame.size);
        if (delivery->is_last)
            session_end(sessions, delivery->session, SL__REASON__REASON_TOO_SLOW);
    }
    connection_pool_dispatch(&sessions->pool);
    sweep_ended(sessions);
}

/* ---- The whole ---- */

struct sessions *sessions_create(const struct sessions_options *options)
{
    struct sessions *sessions = allocate_zeroed(1, sizeof *sessions);
    sessions->options = *options;
    sessions->pool.events = options->events;
    sessions->pool.max_input_bytes = MAX_INPUT_BYTES;
    if (options->write_thread)
        connection_pool_start_write_thread(&sessions->pool);
    sessions->arena.max_bytes = MAX_DECODED_BYTES;
    sessions->by_port = allocate_zeroed(UINT16_MAX + 1, sizeof *sessions->by_port);

    Sl__Command guilds = SL__COMMAND__INIT;
    guilds.body_case = SL__COMMAND__BODY_GUILDS;
    guilds.guilds = (Sl__Guilds *)store_guilds(options->store);
    sessions_queue_command(sessions, &guilds);
    return sessions;
}

void sessions_destroy(struct sessions *sessions)
{
    if (!sessions)
        return;
    connection_pool_drain(&sessions->pool, LINGER_S * 1000);
    for (size_t i = 0; i < arrlenu(sessions->departed_names); i++)
        free(sessions->departed_names[i]);
    arrfree(sessions->departed_names);
    arrfree(sessions->loading);
    arrfree(sessions->deliveries);
    arrfree(sessions->all);
    arena_free(&sessions->arena);
    free(sessions->by_port);
    free(sessions);
}
