/* What the realm's files share among themselves. */
#pragma once

#include "realm.h"

#define PARTY SL__SCOPE__SCOPE_PARTY
#define GUILD SL__SCOPE__SCOPE_GUILD
#define FRIENDS SL__SCOPE__SCOPE_FRIENDS
#define NOTICE(event) SL__SOCIAL_NOTICE__EVENT__##event

/* ---- realm_groups.c ---- */

static inline struct group *group_of(const struct player *player, Sl__Scope scope)
{
    return scope == PARTY ? player->party : player->guild;
}

verdict group_found_guild(struct player *player, struct bytes name);
verdict group_may_admit(const struct player *host, const struct player *guest, Sl__Scope scope);
void group_admit(struct player *host, struct player *guest, Sl__Scope scope);
verdict group_leave(struct player *player, Sl__Scope scope);
void group_send_roster(const struct player *player, const struct group *group);

void groups_load(struct player *player, const char *guild_name);
void groups_came_online(struct player *player);
void groups_going_offline(struct player *player);
void groups_unload(struct player *player);
void groups_free(struct world *world);

/* ---- realm_friends.c ---- */

verdict friends_may_pair(const struct player *host, const struct player *guest);
void friends_pair(struct player *host, struct player *guest);
verdict friends_part(struct player *player, struct bytes name);
void friends_load(struct player *player, const Sl__PlayerRecord *record);
void friends_drop_stale(struct player *player);
void friends_free(struct player *player);

/* ---- realm_notices.c ---- */

struct notice {
    Sl__SocialNotice__Event event;
    Sl__Scope scope;
    const char *player_name;
    const char *guild_name; /* NULL for none */
};

void notice_send(struct notice notice, const struct player *listener);

/* Sends it once that save is on disk, to those who are then online. */
void notice_hold(struct notice notice, struct player *const *listeners, size_t listener_count,
                 uint64_t save_id);

bool notices_are_backed_up(const struct world *world);
void notices_free(struct world *world);
