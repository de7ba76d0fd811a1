/* What an operator can see of the players who are connected, and do to them. Bans and mutes that
 * outlast a connection are the store's, and reach a session when it logs in. */
#pragma once

#include <net/host.h>
#include <proto/session.pb-c.h>

struct sessions;

/* Lasts until the visit returns. */
struct player_info {
    uint32_t player_id;
    const char *name;
    const char *account; /* the token's `sub`, or NULL */
    struct host host;
    uint64_t connected_s;
    int64_t muted_until_unix_s; /* 0 unless it is muted now */
};

/* In the order in which they connected. */
void moderation_visit_players(const struct sessions *sessions,
                              void (*visit)(void *context, const struct player_info *),
                              void *context);

/* Each takes a valid name, and returns how many connections that affected. A ban or a mute also
 * covers the other players of that player's token account. Call those two after the store has been
 * told, so that a login under way is loaded again and meets it. `note` may be NULL. */
size_t moderation_kick(struct sessions *sessions, const char *name, const char *note);
size_t moderation_ban(struct sessions *sessions, const char *name, int64_t until_unix_s,
                      const char *note);
size_t moderation_mute(struct sessions *sessions, const char *name, int64_t until_unix_s);
