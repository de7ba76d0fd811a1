#include "realm_parts.h"

#include <proto/text.h>

#include "broadcast.h"

enum {
    MAX_INVITATIONS = 8, /* that one player holds; a new one pushes out the oldest */
    INVITATION_MS = 60000,
};

static bool is_social(Sl__Scope scope)
{
    return scope == PARTY || scope == GUILD || scope == FRIENDS;
}

void *realm_find_folded(const struct hash_map *table, struct bytes name)
{
    if (name.size > MAX_NAME_BYTES || !text_is_printable(name))
        return NULL;
    char *folded = name_fold(name);
    void *found = folded ? hash_map_find(table, bytes_of_text(folded)) : NULL;
    free(folded);
    return found;
}

/* ---- Speech ---- */

static void call_friends(const struct player *speaker, const Sl__Message *message)
{
    call_self(speaker->entity, message);
    for (size_t i = 0; i < arrlenu(speaker->friends); i++) {
        const struct player *listener =
            player_find(world_of(speaker->entity), speaker->friends[i].player_id);
        if (listener)
            also_tell(listener->entity);
    }
}

verdict call_social(const struct entity *speaker, Sl__Scope scope, const Sl__Message *message)
{
    if (!is_social(scope) || !speaker->player)
        return REFUSED(BAD_VALUE);
    if (scope == FRIENDS) {
        call_friends(speaker->player, message);
        return ACCEPTED;
    }
    const struct group *group = group_of(speaker->player, scope);
    if (!group)
        return REFUSED(NOT_A_MEMBER);
    call_chosen(speaker, message);
    for (size_t i = 0; i < arrlenu(group->online); i++)
        also_tell(group->online[i]->entity);
    return ACCEPTED;
}

/* ---- Invitations ---- */

static verdict may_bring_in(const struct player *host, const struct player *guest, Sl__Scope scope)
{
    return scope == FRIENDS ? friends_may_pair(host, guest) : group_may_admit(host, guest, scope);
}

/* The latest that has not expired, from that host or with NULL from any. */
static struct invitation *find_invitation(const struct player *guest, const struct player *host,
                                          Sl__Scope scope)
{
    for (size_t i = arrlenu(guest->invitations); i-- > 0;) {
        struct invitation *invitation = &guest->invitations[i];
        if (invitation->scope == scope && (!host || invitation->inviter_id == host->id) &&
            invitation->expiry_tick > world_of(guest->entity)->tick)
            return invitation;
    }
    return NULL;
}

static verdict invite(struct player *host, Sl__Scope scope, struct bytes name)
{
    struct world *world = world_of(host->entity);
    struct player *guest = player_find_name(world, name);
    if (!guest || guest == host)
        return REFUSED(NO_SUCH_TARGET);
    verdict allowed = may_bring_in(host, guest, scope);
    if (allowed != ACCEPTED)
        return allowed;
    if (find_invitation(guest, host, scope)) /* so that nobody can flood a guest */
        return REFUSED(ALREADY_INVITED);

    if (arrlenu(guest->invitations) == MAX_INVITATIONS)
        arrdel(guest->invitations, 0);
    arrput(guest->invitations,
           ((struct invitation){host->id, scope, tick_after_ms(world, INVITATION_MS)}));
    const char *guild_name = scope == GUILD ? host->guild->name : NULL;
    notice_send((struct notice){NOTICE(INVITED), scope, player_name(host), guild_name}, guest);
    return ACCEPTED;
}

static verdict accept_invitation(struct player *guest, Sl__Scope scope, struct bytes name)
{
    struct world *world = world_of(guest->entity);
    struct player *host = player_find_name(world, name);
    if (name.size > 0 && !host)
        return REFUSED(NO_SUCH_TARGET);
    struct invitation *invitation = find_invitation(guest, host, scope);
    if (!invitation)
        return REFUSED(NOT_INVITED);
    host = player_find(world, invitation->inviter_id);
    verdict allowed = host ? may_bring_in(host, guest, scope) : REFUSED(NO_SUCH_TARGET);
    if (allowed != ACCEPTED)
        return allowed;

    invitation->expiry_tick = 0;
    if (scope == FRIENDS)
        friends_pair(host, guest);
    else
        group_admit(host, guest, scope);
    return ACCEPTED;
}

verdict realm_act(struct player *player, const Sl__SocialIntent *intent)
{
    Sl__Scope scope = intent->group;
    struct bytes name = bytes_of_field(intent->name);
    if (!is_social(scope))
        return REFUSED(BAD_VALUE);
    if (scope != PARTY && notices_are_backed_up(world_of(player->entity)))
        return REFUSED(STORAGE_BUSY);
    switch (intent->action) {
    case SL__SOCIAL_INTENT__ACTION__INVITE:
        return invite(player, scope, name);
    case SL__SOCIAL_INTENT__ACTION__ACCEPT:
        return accept_invitation(player, scope, name);
    case SL__SOCIAL_INTENT__ACTION__LEAVE:
        return scope == FRIENDS ? friends_part(player, name) : group_leave(player, scope);
    case SL__SOCIAL_INTENT__ACTION__FOUND:
        return scope == GUILD ? group_found_guild(player, name) : REFUSED(BAD_VALUE);
    default:
        return REFUSED(BAD_VALUE);
    }
}

/* ---- A player's stay ---- */

void realm_send_roster(struct player *player)
{
    player->is_owed_roster = player->awaited_save_id > world_of(player->entity)->saves.on_disk_id;
    if (player->is_owed_roster)
        return;
    group_send_roster(player, player->party);
    group_send_roster(player, player->guild);
    for (size_t i = 0; i < arrlenu(player->friends); i++)
        notice_send((struct notice){NOTICE(MEMBER), FRIENDS, player->friends[i].name, NULL},
                    player);
}

void realm_load(struct player *player, const Sl__PlayerRecord *record)
{
    groups_load(player, record->guild);
    friends_load(player, record);
}

void realm_came_online(struct player *player)
{
    groups_came_online(player);
    friends_drop_stale(player);
    realm_send_roster(player);
}

void realm_going_offline(struct player *player)
{
    groups_going_offline(player);
    arrfree(player->invitations);
}

void realm_unload(struct player *player)
{
    groups_unload(player);
    friends_free(player);
}

void realm_free(struct world *world)
{
    groups_free(world);
    notices_free(world);
    arrfree(world->realm.players);
    arrfree(world->realm.departed_ids);
}
