/* What each tick does to all the sessions. */
#include <session/sessions.h>

#include <common/array.h>
#include <common/clock.h>
#include <common/hot_loop.h>

#include "login.h"
#include "messages.h"
#include "redirects.h"
#include "session.h"

enum {
    ADDRESS_SWEEP_INTERVAL_S = 60,
    PREFETCH_DISTANCE = 8,
};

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

/* ---- Before the world's step ---- */

static void advance_clock(struct sessions *sessions)
{
    const struct sessions_options *options = &sessions->options;
    sessions->tick++;
    if (options->clock_ns)
        rate_clock_advance(&sessions->clock, options->clock_ns(), NS_PER_S / options->tick_hz);
    else
        sessions->clock.now_ns = sessions->tick * NS_PER_S / options->tick_hz;
    if (sessions->tick % ((uint64_t)ADDRESS_SWEEP_INTERVAL_S * options->tick_hz) == 0)
        address_limits_sweep(&sessions->address_limits, sessions->clock);
}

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
        return session->state == SESSION_VERIFYING ? SL__REASON__REASON_LOGIN_TIMEOUT
                                                   : SL__REASON__REASON_STORAGE_UNAVAILABLE;
    }
    return SL__REASON__REASON_UNSPECIFIED;
}

static void check_connection(struct sessions *sessions, struct session *session)
{
    connection_flush(session->connection);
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
    session_queue_command(sessions, &command);
}

/* For a loop over all the sessions, in two steps, since a session says where its parts are. */
ALWAYS_INLINE void prefetch_sessions(const struct sessions *sessions, size_t place)
{
    if (place + (size_t)2 * PREFETCH_DISTANCE >= arrlenu(sessions->all))
        return;
    prefetch_span(sessions->all[place + (size_t)2 * PREFETCH_DISTANCE],
                  offsetof(struct session, sessions));
    const struct session *soon = sessions->all[place + PREFETCH_DISTANCE];
    if (soon->sync_client) {
        prefetch_bytes(soon->connection, (size_t)2 * CACHE_LINE_BYTES);
        __builtin_prefetch(soon->sync_client);
    }
}

void sessions_gather_commands(struct sessions *sessions)
{
    advance_clock(sessions);
    queue_finished_saves(sessions);
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        struct session *session = sessions->all[i];
        prefetch_sessions(sessions, i);
        if (session->state != SESSION_ENDED)
            messages_read(sessions, session);
        if (session->state != SESSION_ENDED)
            check_connection(sessions, session);
    }
    login_queue_verified(sessions);
    login_admit_loaded(sessions);
    sweep_ended(sessions);
}

/* ---- After the world's step ---- */

void sessions_note_departure(struct sessions *sessions, const char *name)
{
    arrput(sessions->departed_names, name_fold(bytes_of_text(name)));
}

size_t sessions_count_players(const struct sessions *sessions)
{
    const uint32_t *counts = sessions->state_counts;
    return counts[SESSION_QUEUED] + counts[SESSION_LOADING] + counts[SESSION_PLAYING] +
           counts[SESSION_LEAVING];
}

static struct session *find_without_destination(struct sessions *sessions, const char *folded_name)
{
    for (struct session *session = sessions->leaving; session; session = session->next)
        if (!session->redirect->serial && strcmp(session->folded_name, folded_name) == 0)
            return session;
    return NULL;
}

void sessions_redirect(struct sessions *sessions, const char *name, const struct redirect *redirect)
{
    char *folded_name = name_fold(bytes_of_text(name));
    login_mark_stale_loads_of(sessions, folded_name);
    struct session *session = hash_map_find(sessions->playing, text_key(folded_name));
    if (!session)
        session = find_without_destination(sessions, folded_name);
    if (session)
        redirect_when_saved(sessions, session, redirect);
    free(folded_name);
}

void sessions_begin_logins(struct sessions *sessions, bool overloaded)
{
    login_mark_stale_loads(sessions);
    uint32_t per_s = overloaded ? LOGINS_PER_S_OVERLOADED : LOGINS_PER_S;
    uint32_t allowed = (per_s + sessions->options.tick_hz - 1) / sessions->options.tick_hz;
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        if (allowed == 0 || sessions->state_counts[SESSION_QUEUED] == 0)
            return;
        if (sessions->all[i]->state == SESSION_QUEUED)
            allowed = login_begin_load(sessions, sessions->all[i]) ? allowed - 1 : 0;
    }
}

/* Apart from the writes, because in a tight loop the cache misses overlap. */
static void list_deliveries(struct sessions *sessions)
{
    arrclear(sessions->deliveries);
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        struct session *session = sessions->all[i];
        prefetch_sessions(sessions, i);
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
        if (i + PREFETCH_DISTANCE < count && delivery[PREFETCH_DISTANCE].frame.size) {
            prefetch_bytes(delivery[PREFETCH_DISTANCE].connection, (size_t)2 * CACHE_LINE_BYTES);
            prefetch_bytes(delivery[PREFETCH_DISTANCE].frame.data, (size_t)4 * CACHE_LINE_BYTES);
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

static void set_rates(struct rate rates[RATE_KIND_COUNT], uint64_t tick_hz)
{
    static const struct {
        uint64_t per_s, per_tick, burst;
    } limits[RATE_KIND_COUNT] = {
        [RATE_MESSAGES] = {MESSAGES_PER_S, 0, MESSAGE_BURST},
        [RATE_CHAT_FLOOD] = {CHAT_FLOOD_PER_S, 0, CHAT_BURST},
        [RATE_ACTIONS] = {ACTIONS_PER_S, INTENTS_PER_TICK, ACTION_BURST},
        [RATE_CHAT] = {CHATS_PER_S, 0, CHAT_BURST},
        [RATE_SOCIAL] = {SOCIALS_PER_S, 0, SOCIAL_BURST},
        [RATE_REQUESTS] = {REQUESTS_PER_S, 0, REQUEST_BURST},
        [RATE_STEERING] = {0, INTENTS_PER_TICK, STEERING_BURST},
        [RATE_MOVES] = {0, INTENTS_PER_TICK, MOVE_BURST},
        [RATE_PONGS] = {PONGS_PER_S, 0, PONG_BURST},
        [RATE_REFUSALS] = {REFUSALS_PER_S, 0, REFUSAL_BURST},
    };
    for (size_t kind = 0; kind < RATE_KIND_COUNT; kind++) {
        uint64_t per_s = limits[kind].per_s + limits[kind].per_tick * tick_hz;
        rates[kind] = (struct rate){NS_PER_S / per_s, limits[kind].burst};
    }
}

struct sessions *sessions_create(const struct sessions_options *options)
{
    struct sessions *sessions = allocate_zeroed(1, sizeof *sessions);
    sessions->options = *options;
    sessions->pool.events = options->events;
    sessions->pool.max_input_bytes = MAX_INPUT_BYTES;
    if (options->write_thread)
        connection_pool_start_write_thread(&sessions->pool, sync_thread_count(options->sync));
    if (options->token_key)
        sessions->token_checker = token_checker_create(options->token_key);
    sessions->arena.max_bytes = MAX_DECODED_BYTES;
    sessions->address_limits.quota = options->address_quota;
    sessions->by_port = allocate_zeroed(UINT16_MAX + 1, sizeof *sessions->by_port);
    sessions->clock.now_ns = options->clock_ns ? options->clock_ns() : 0;
    set_rates(sessions->rates, options->tick_hz);
    login_reserve_names(sessions);

    Sl__Command guilds = SL__COMMAND__INIT;
    guilds.body_case = SL__COMMAND__BODY_GUILDS;
    guilds.guilds = (Sl__Guilds *)store_guilds(options->store);
    session_queue_command(sessions, &guilds);
    return sessions;
}

void sessions_end_all(struct sessions *sessions)
{
    sessions->stopping = true;
    sessions->pool.extra_lingering = arrlenu(sessions->all);
    for (size_t i = 0; i < arrlenu(sessions->all); i++)
        if (sessions->all[i]->state != SESSION_ENDED)
            session_end(sessions, sessions->all[i], SL__REASON__REASON_SHUTDOWN);
    sweep_ended(sessions);
    if (sessions->redirect_timer) /* it asks the store, which closes before the loop's last turn */
        evtimer_del(sessions->redirect_timer);
}

void sessions_destroy(struct sessions *sessions)
{
    if (!sessions)
        return;
    connection_pool_drain(&sessions->pool, LINGER_S * 1000);
    sweep_ended(sessions); /* those that were turned away meanwhile */
    if (sessions->token_checker)
        token_checker_destroy(sessions->token_checker);
    if (sessions->redirect_timer)
        event_free(sessions->redirect_timer);
    address_limits_free(&sessions->address_limits);
    hash_map_clear(&sessions->reserved_names, NULL);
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
