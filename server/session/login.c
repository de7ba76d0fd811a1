/* A load can be older than the world in three ways. If the player is still there, or leaves in the
 * tick of the join, the world ignores the record. If the player left while the load was under way,
 * it is loaded again, behind that save. */
#include "login.h"

#include <common/array.h>
#include <common/clock.h>

#include "redirects.h"
#include "session.h"

static struct session *find_playing(const struct sessions *sessions, const char *folded_name)
{
    return hash_map_find(sessions->playing, text_key(folded_name));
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

/* ---- Reserved names ---- */

static bool is_reserved(const struct sessions *sessions, const char *folded_name)
{
    return hash_map_find(sessions->reserved_names, text_key(folded_name));
}

static void reserve_name(struct sessions *sessions, const char *name)
{
    char *folded_name = name_fold(bytes_of_text(name));
    if (!is_reserved(sessions, folded_name))
        hash_map_add(&sessions->reserved_names, text_key(folded_name), (void *)name);
    free(folded_name);
}

/* These speak in chat, so a player with their name could pose as them. */
void login_reserve_names(struct sessions *sessions)
{
    const struct content *content = sessions->options.content;
    reserve_name(sessions, "server");
    for (size_t i = 0; i < content->npc_count; i++)
        reserve_name(sessions, content->npcs[i].name);
}

/* ---- Before the store ---- */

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

static void queue_name(struct sessions *sessions, struct session *session, struct bytes name)
{
    if (!name_is_valid(name)) {
        session_end_with_note(sessions, session, SL__REASON__REASON_BAD_NAME,
                              "it is empty, too long or unprintable, or has a space at one end");
        return;
    }
    session->name = text_from_bytes(name);
    session->folded_name = name_fold(name);
    /* Otherwise the store first says whether the name is new: see settle_new_name(). */
    session->may_create = !is_reserved(sessions, session->folded_name) &&
                          !sessions->options.address_quota.new_accounts_per_hour;
    if (has_room(sessions) || find_playing(sessions, session->folded_name))
        session_set_state(sessions, session, SESSION_QUEUED);
    else
        session_end(sessions, session, SL__REASON__REASON_SERVER_FULL);
}

static void request_with_token(struct sessions *sessions, struct session *session,
                               struct bytes token)
{
    if (token.size == 0) {
        session_end_with_note(sessions, session, SL__REASON__REASON_BAD_TOKEN,
                              "this server needs one, and the login had none");
        return;
    }
    session->token_check = token_checker_submit(sessions->token_checker, token, session);
    session_set_state(sessions, session, SESSION_VERIFYING);
}

/* It stands in for a key or a token, which may have expired since the first login. */
static void request_with_ticket(struct sessions *sessions, struct session *session,
                                struct bytes ticket)
{
    if (!sessions->options.cluster.place_login || ticket.size <= TICKET_SECRET_BYTES) {
        session_end(sessions, session, SL__REASON__REASON_BAD_TICKET);
        return;
    }
    session->arrived_ns = monotonic_ns();
    session->key_bytes = TICKET_SECRET_BYTES;
    memcpy(session->key, ticket.data, TICKET_SECRET_BYTES);
    queue_name(
        sessions, session,
        (struct bytes){ticket.data + TICKET_SECRET_BYTES, ticket.size - TICKET_SECRET_BYTES});
}

void login_request(struct sessions *sessions, struct session *session, const Sl__Login *login)
{
    if (login->spectator) {
        admit_spectator(sessions, session);
        return;
    }
    session->features = login->features;
    session->key_bytes = login->key.len;
    if (login->key.len)
        memcpy(session->key, login->key.data, login->key.len);

    if (login->ticket.len)
        request_with_ticket(sessions, session, bytes_of_field(login->ticket));
    else if (sessions->token_checker)
        request_with_token(sessions, session, bytes_of_field(login->token));
    else if (login->key.len)
        queue_name(sessions, session, bytes_of_field(login->name));
    else
        session_end_with_note(sessions, session, SL__REASON__REASON_BAD_TOKEN,
                              "this server takes a name and a key instead");
}

void login_queue_verified(struct sessions *sessions)
{
    if (!sessions->token_checker)
        return;
    struct token_result result;
    for (struct session *session;
         (session = token_checker_take(sessions->token_checker, &result));) {
        session->token_check = NULL;
        if (result.status == TOKEN_VALID) {
            session->account = copy_text(result.account);
            queue_name(sessions, session, bytes_of_text(result.name));
        } else if (result.status == TOKEN_EXPIRED) {
            session_end(sessions, session, SL__REASON__REASON_TOKEN_EXPIRED);
        } else {
            session_end_with_note(sessions, session, SL__REASON__REASON_BAD_TOKEN, result.fault);
        }
    }
}

/* ---- With the store ---- */

bool login_begin_load(struct sessions *sessions, struct session *session)
{
    struct store *store = sessions->options.store;
    uint64_t ticket = ++sessions->last_login_ticket;
    struct bytes key = {session->key, session->key_bytes};
    bool has_begun = session->arrived_ns
                         ? store_begin_arrival(store, ticket, session->name, key)
                         : store_begin_token_login(store, ticket, session->name, session->account,
                                                   key, session->may_create);
    if (!has_begun)
        return false;
    session->login_ticket = ticket;
    session->load_is_stale = false;
    arrput(sessions->loading, session);
    session_set_state(sessions, session, SESSION_LOADING);
    return true;
}

void login_mark_stale_loads_of(struct sessions *sessions, const char *folded_name)
{
    for (size_t i = 0; i < arrlenu(sessions->loading); i++)
        if (strcmp(sessions->loading[i]->folded_name, folded_name) == 0)
            sessions->loading[i]->load_is_stale = true;
}

void login_mark_stale_loads(struct sessions *sessions)
{
    for (size_t i = 0; i < arrlenu(sessions->departed_names); i++) {
        login_mark_stale_loads_of(sessions, sessions->departed_names[i]);
        free(sessions->departed_names[i]);
    }
    arrclear(sessions->departed_names);
}

/* ---- After the store ---- */

static void admit_player(struct sessions *sessions, struct session *session,
                         const struct login_result *result)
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
    join.join = result->player;
    join.features = session->features;
    session_queue_command(sessions, &join);

    explicit_bzero(session->key, sizeof session->key);
    free(session->name);
    session->name = copy_text(result->player->name); /* as it was first spelled */
    session->player_id = result->player->player_id;
    session->muted_until_unix_s = result->muted_until_unix_s;
    session->sync_client = sync_add_player(sessions->options.sync, session->player_id);
    sync_set_features(session->sync_client, session->features);
    hash_map_add(&sessions->playing, text_key(session->folded_name), session);
    session_set_state(sessions, session, SESSION_PLAYING);
    sessions->login_count++;
}

static void place_player(struct sessions *sessions, struct session *session,
                         const struct login_result *result)
{
    const struct session_hooks *cluster = &sessions->options.cluster;
    struct redirect redirect;
    enum login_node place =
        cluster->place_login
            ? cluster->place_login(cluster->context, result->player, session->arrived_ns, &redirect)
            : PLACE_HERE;
    if (place == PLACE_HERE) {
        admit_player(sessions, session, result);
    } else if (place == PLACE_NOT_YET) {
        session_set_state(sessions, session, SESSION_QUEUED);
    } else {
        login_mark_stale_loads_of(sessions, session->folded_name);
        redirect_when_saved(sessions, session, &redirect);
    }
}

static void settle_accepted(struct sessions *sessions, struct session *session,
                            const struct login_result *result)
{
    if (session->arrived_ns)
        session->key_bytes = 0; /* its ticket is spent, and a second load needs none */
    if (result->account && !session->account)
        session->account = copy_text(result->account);
    if (session->load_is_stale)
        session_set_state(sessions, session, SESSION_QUEUED);
    else
        place_player(sessions, session, result);
}

static void settle_new_name(struct sessions *sessions, struct session *session)
{
    if (is_reserved(sessions, session->folded_name)) {
        session_end_with_note(sessions, session, SL__REASON__REASON_BAD_NAME,
                              "it belongs to the server or to an NPC");
    } else if (!address_limits_create_account(&sessions->address_limits, session->host,
                                              sessions->clock)) {
        session_end_with_note(sessions, session, SL__REASON__REASON_ADDRESS_LIMIT,
                              "too many new accounts");
    } else {
        session->may_create = true;
        session_set_state(sessions, session, SESSION_QUEUED);
    }
}

static void settle_login(struct sessions *sessions, struct session *session,
                         const struct login_result *result)
{
    switch (result->outcome) {
    case LOGIN_ACCEPTED:
        settle_accepted(sessions, session, result);
        break;
    case LOGIN_NO_ACCOUNT:
        settle_new_name(sessions, session);
        break;
    case LOGIN_BANNED:
        session_end_banned(sessions, session, result->banned_until_unix_s, NULL);
        break;
    case LOGIN_WRONG_KEY:
        session_end(sessions, session,
                    session->arrived_ns ? SL__REASON__REASON_BAD_TICKET
                                        : SL__REASON__REASON_WRONG_KEY);
        break;
    case LOGIN_ELSEWHERE:
        redirect_login(sessions, session, &result->owner);
        break;
    case LOGIN_UNAVAILABLE:
        session_end(sessions, session, SL__REASON__REASON_STORAGE_UNAVAILABLE);
        break;
    }
}

void login_admit_loaded(struct sessions *sessions)
{
    for (struct login_result result; store_take_login(sessions->options.store, &result);) {
        struct session *session = session_take_loading(sessions, result.ticket);
        if (session)
            settle_login(sessions, session, &result);
        if (result.outcome == LOGIN_ACCEPTED)
            sl__player_record__free_unpacked(result.player, NULL);
        free(result.account);
    }
}
