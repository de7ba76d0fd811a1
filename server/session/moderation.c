#include <session/moderation.h>

#include <common/array.h>

#include "session.h"

void moderation_visit_players(const struct sessions *sessions,
                              void (*visit)(void *context, const struct player_info *),
                              void *context)
{
    for (size_t i = 0; i < arrlenu(sessions->all); i++) {
        const struct session *session = sessions->all[i];
        if (session->state != SESSION_PLAYING)
            continue;
        const struct player_info player = {
            .player_id = session->player_id,
            .name = session->name,
            .account = session->account,
            .host = session->host,
            .connected_s = (sessions->tick - session->state_since_tick) / sessions->options.tick_hz,
            .muted_until_unix_s = session_is_muted(session) ? session->muted_until_unix_s : 0,
        };
        visit(context, &player);
    }
}

static struct session *find_player(const struct sessions *sessions, const char *name)
{
    char *folded_name = name_fold(bytes_of_text(name));
    struct session *found = hash_map_find(sessions->playing, text_key(folded_name));
    free(folded_name);
    return found;
}

/* Returns a growable array: that player, and the others of its account. */
static struct session **find_account(const struct sessions *sessions, const char *name)
{
    struct session *named = find_player(sessions, name), **found = NULL;
    for (const struct hash_map *at = sessions->playing; named && at; at = hash_map_next(at)) {
        struct session *session = hash_map_value(at);
        if (session == named ||
            (named->account && session->account && strcmp(session->account, named->account) == 0))
            arrput(found, session);
    }
    return found;
}

static void mark_all_loads_stale(struct sessions *sessions)
{
    for (size_t i = 0; i < arrlenu(sessions->loading); i++)
        sessions->loading[i]->load_is_stale = true;
}

size_t moderation_kick(struct sessions *sessions, const char *name, const char *note)
{
    struct session *session = find_player(sessions, name);
    if (session)
        session_end_with_note(sessions, session, SL__REASON__REASON_KICKED, note);
    return session ? 1 : 0;
}

size_t moderation_ban(struct sessions *sessions, const char *name, int64_t until_unix_s,
                      const char *note)
{
    mark_all_loads_stale(sessions);
    struct session **found = find_account(sessions, name);
    size_t count = arrlenu(found);
    for (size_t i = 0; i < count; i++)
        session_end_banned(sessions, found[i], until_unix_s, note);
    arrfree(found);
    return count;
}

size_t moderation_mute(struct sessions *sessions, const char *name, int64_t until_unix_s)
{
    mark_all_loads_stale(sessions);
    struct session **found = find_account(sessions, name);
    size_t count = arrlenu(found);
    for (size_t i = 0; i < count; i++)
        found[i]->muted_until_unix_s = until_unix_s;
    arrfree(found);
    return count;
}
