/* From a login to a player in the world, who is there once and is never rolled back.
 *
 * A load can be older than the world in three ways. If the player is still there, or leaves in the
 * tick of the join, the world ignores the record. If the player left while the load was under way,
 * it is loaded again, behind that save. */
#include <common/array.h>

#include "session.h"

static struct session *find_playing(const struct sessions *sessions, const char *folded_name)
{
    struct session *found;
    HASH_FIND(by_name, sessions->playing, folded_name, (unsigned)strlen(folded_name), found);
    return found;
}

static uint32_t admitted_count(const struct sessions *sessions)
{
    return sessions->state_counts[SESSION_PLAYING] + sessions->state_counts[SESSION_WATCHING];
}

/* Logins under way count, so that nobody claims a name only to find the server full. */
static bool has_room(const struct sessions *sessions)
{
    const uint32_t *counts = sessions->state_counts;
    return admitted_count(sessions) + counts[SESSION_QUEUED] + counts[SESSION_LOADING] <
           sessions->options.max_clients;
}

static void admit_spectator(struct sessions *sessions, struct session *session)
{
    if (!sessions->options.allow_spectators) {
        session_end(sessions, session, SL__REASON__REASON_NOT_ALLOWED);
    } else if (!has_room(sessions) || sessions->state_counts[SESSION_WATCHING] >= MAX_SPECTATORS) {
        session_end(sessions, session, SL__REASON__REASON_SERVER_FULL);
    } else {
        session->sync_client = sync_add_spectator(sessions->options.sync);
        session_set_state(sessions, session, SESSION_WATCHING);
    }
}

void login_request(struct sessions *sessions, struct session *session, const Sl__Login *login)
{
    if (login->spectator) {
        admit_spectator(sessions, session);
        return;
    }
    session->name = text_from_bytes(bytes_of_field(login->name));
    session->folded_name = name_fold(bytes_of_field(login->name));
    session->key_bytes = login->key.len;
    memcpy(session->key, login->key.data, login->key.len);
    if (has_room(sessions) || find_playing(sessions, session->folded_name))
        session_set_state(sessions, session, SESSION_QUEUED);
    else
        session_end(sessions, session, SL__REASON__REASON_SERVER_FULL);
}

bool login_begin_load(struct sessions *sessions, struct session *session)
{
    session->login_ticket = ++sessions->last_login_ticket;
    session->load_is_stale = false;
    if (!store_begin_login(sessions->options.store, session->login_ticket, session->name,
                           (struct bytes){session->key, session->key_bytes}, true))
        return false;
    arrput(sessions->loading, session);
    session_set_state(sessions, session, SESSION_LOADING);
    return true;
}

static void mark_stale_loads(struct sessions *sessions)
{
    for (size_t i = 0; i < arrlenu(sessions->departed_names); i++) {
        for (size_t k = 0; k < arrlenu(sessions->loading); k++)
            if (strcmp(sessions->loading[k]->folded_name, sessions->departed_names[i]) == 0)
                sessions->loading[k]->load_is_stale = true;
        free(sessions->departed_names[i]);
    }
    arrclear(sessions->departed_names);
}

void sessions_begin_logins(struct sessions *sessions, bool overloaded)
{
    mark_stale_loads(sessions);
    uint32_t per_s = overloaded ? LOGINS_PER_S_OVERLOADED : LOGINS_PER_S;
    uint32_t allowed = (per_s + sessions->options.tick_hz - 1) / sessions->options.tick_hz;
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        if (allowed == 0 || sessions->state_counts[SESSION_QUEUED] == 0)
            return;
        if (sessions->all[i]->state == SESSION_QUEUED)
            allowed = login_begin_load(sessions, sessions->all[i]) ? allowed - 1 : 0;
    }
}

/* NULL when the client has gone meanwhile. */
static struct session *take_loading(struct sessions *sessions, uint64_t ticket)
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

static void admit_player(struct sessions *sessions, struct session *session,
                         Sl__PlayerRecord *record)
{
    struct session *earlier = find_playing(sessions, session->folded_name);
    if (earlier)
        session_end(sessions, earlier, SL__REASON__REASON_REPLACED);
    if (admitted_count(sessions) >= sessions->options.max_clients) {
        session_end(sessions, session, SL__REASON__REASON_SERVER_FULL);
        return;
    }
    Sl__Command join = SL__COMMAND__INIT;
    join.body_case = SL__COMMAND__BODY_JOIN;
    join.join = record;
    sessions_queue_command(sessions, &join);

    explicit_bzero(session->key, sizeof session->key);
    session->player_id = record->player_id;
    session->sync_client = sync_add_player(sessions->options.sync, record->player_id);
    HASH_ADD_KEYPTR(by_name, sessions->playing, session->folded_name,
                    (unsigned)strlen(session->folded_name), session);
    session_set_state(sessions, session, SESSION_PLAYING);
    sessions->login_count++;
}

static void settle_login(struct sessions *sessions, struct session *session,
                         const struct login_result *result)
{
    if (result->outcome == LOGIN_WRONG_KEY)
        session_end(sessions, session, SL__REASON__REASON_WRONG_KEY);
    else if (result->outcome == LOGIN_UNAVAILABLE)
        session_end(sessions, session, SL__REASON__REASON_STORAGE_UNAVAILABLE);
    else if (session->load_is_stale)
        session_set_state(sessions, session, SESSION_QUEUED);
    else
        admit_player(sessions, session, result->player);
}

void login_admit_loaded(struct sessions *sessions)
{
    for (struct login_result result; store_take_login(sessions->options.store, &result);) {
        struct session *session = take_loading(sessions, result.ticket);
        if (session)
            settle_login(sessions, session, &result);
        if (result.outcome == LOGIN_ACCEPTED)
            sl__player_record__free_unpacked(result.player, NULL);
    }
}

static void queue_leave(struct sessions *sessions, const struct session *session)
{
    Sl__Empty empty = SL__EMPTY__INIT;
    Sl__Command leave = SL__COMMAND__INIT;
    leave.player_id = session->player_id;
    leave.body_case = SL__COMMAND__BODY_LEAVE;
    leave.leave = &empty;
    sessions_queue_command(sessions, &leave);
    arrput(sessions->departed_names, copy_text(session->folded_name));
}

void login_forget(struct sessions *sessions, struct session *session, bool player_stays)
{
    if (session->state == SESSION_LOADING)
        take_loading(sessions, session->login_ticket);
    if (session->state == SESSION_PLAYING) {
        HASH_DELETE(by_name, sessions->playing, session);
        if (!player_stays)
            queue_leave(sessions, session);
    }
    if (session->sync_client)
        sync_remove_client(sessions->options.sync, session->sync_client);
    explicit_bzero(session->key, sizeof session->key);
    free(session->name);
    free(session->folded_name);
}
