#include "realm_parts.h"

#include <proto/text.h>

#include "saves.h"

enum {
    MAX_PARTY_MEMBERS = 8,
    MAX_GUILD_MEMBERS = 200,
};

static struct hash_map **table_of(struct world *world, Sl__Scope scope)
{
    return scope == PARTY ? &world->realm.named_parties : &world->realm.guilds;
}

static struct group **membership(struct player *player, Sl__Scope scope)
{
    return scope == PARTY ? &player->party : &player->guild;
}

static struct group *create_group(struct world *world, Sl__Scope scope, struct bytes name)
{
    struct group *group = allocate_zeroed(1, sizeof *group);
    group->scope = scope;
    group->name = text_from_bytes(name);
    if (name.size > 0) {
        char *folded = name_fold(name);
        hash_map_add(table_of(world, scope), bytes_of_text(folded), group);
        free(folded);
    }
    return group;
}

static void destroy_group(struct world *world, struct group *group)
{
    if (*group->name) {
        char *folded = name_fold(bytes_of_text(group->name));
        hash_map_remove(table_of(world, group->scope), bytes_of_text(folded));
        free(folded);
    }
    arrfree(group->online);
    free(group->name);
    free(group);
}

static struct group *find_or_create(struct world *world, Sl__Scope scope, const char *name)
{
    struct group *group = realm_find_folded(*table_of(world, scope), bytes_of_text(name));
    return group ? group : create_group(world, scope, bytes_of_text(name));
}

/* ---- Membership ---- */

static void add_member(struct group *group, struct player *player)
{
    *membership(player, group->scope) = group;
    group->member_count++;
    group->loaded_count++;
    arrput(group->online, player);
}

static void remove_from_online(struct group *group, const struct player *player)
{
    size_t place = 0;
    while (group->online[place] != player)
        place++;
    arrdel(group->online, place);
}

static void remove_member(struct group *group, struct player *player)
{
    *membership(player, group->scope) = NULL;
    remove_from_online(group, player);
    group->loaded_count--;
    if (--group->member_count == 0)
        destroy_group(world_of(player->entity), group);
}

/* To all who are online, the subject included. A guild hears it once it is saved. */
static void announce(const struct group *group, Sl__SocialNotice__Event event,
                     struct player *subject)
{
    struct notice notice = {event, group->scope, player_name(subject), NULL};
    if (group->scope == GUILD) {
        notice.guild_name = group->name;
        subject->awaited_save_id = saves_include(subject);
        notice_hold(notice, group->online, arrlenu(group->online), subject->awaited_save_id);
        return;
    }
    for (size_t i = 0; i < arrlenu(group->online); i++)
        notice_send(notice, group->online[i]);
}

void group_send_roster(const struct player *player, const struct group *group)
{
    if (!group)
        return;
    if (group->scope == GUILD) {
        notice_send((struct notice){NOTICE(MEMBER), GUILD, player_name(player), group->name},
                    player);
        return;
    }
    for (size_t i = 0; i < arrlenu(group->online); i++)
        if (group->online[i] != player)
            notice_send((struct notice){NOTICE(MEMBER), PARTY, player_name(group->online[i]), NULL},
                        player);
}

verdict group_found_guild(struct player *player, struct bytes name)
{
    struct world *world = world_of(player->entity);
    if (!name_is_valid(name))
        return REFUSED(BAD_VALUE);
    if (player->guild)
        return REFUSED(ALREADY_A_MEMBER);
    if (realm_find_folded(world->realm.guilds, name))
        return REFUSED(NAME_TAKEN);
    struct group *guild = create_group(world, GUILD, name);
    add_member(guild, player);
    announce(guild, NOTICE(JOINED), player);
    return ACCEPTED;
}

verdict group_may_admit(const struct player *host, const struct player *guest, Sl__Scope scope)
{
    const struct group *group = group_of(host, scope);
    uint32_t limit = scope == PARTY ? MAX_PARTY_MEMBERS : MAX_GUILD_MEMBERS;
    if (!group && scope == GUILD)
        return REFUSED(NOT_A_MEMBER);
    if (group_of(guest, scope))
        return REFUSED(ALREADY_A_MEMBER);
    return group && group->member_count >= limit ? REFUSED(GROUP_FULL) : ACCEPTED;
}

void group_admit(struct player *host, struct player *guest, Sl__Scope scope)
{
    struct group *group = group_of(host, scope);
    if (!group) {
        group = create_group(world_of(host->entity), scope, bytes_of_text(""));
        add_member(group, host);
    }
    add_member(group, guest);
    announce(group, NOTICE(JOINED), guest);
    if (scope == PARTY)
        group_send_roster(guest, group);
}

verdict group_leave(struct player *player, Sl__Scope scope)
{
    struct group *group = group_of(player, scope);
    if (!group)
        return REFUSED(NOT_A_MEMBER);
    announce(group, NOTICE(LEFT), player);
    remove_member(group, player);
    return ACCEPTED;
}

void realm_assign(struct player *player, Sl__Scope scope, const char *name)
{
    if (group_of(player, scope))
        remove_member(group_of(player, scope), player);
    if (*name)
        add_member(find_or_create(world_of(player->entity), scope, name), player);
    if (scope == GUILD)
        saves_include(player);
}

/* ---- Loading ---- */

void realm_load_guilds(struct world *world, const Sl__Guilds *guilds)
{
    if (world->realm.guilds)
        return;
    for (size_t i = 0; i < guilds->n_guilds; i++) {
        const Sl__Guilds__Guild *saved = guilds->guilds[i];
        if (name_is_valid(bytes_of_text(saved->name)) && saved->member_count <= UINT16_MAX)
            find_or_create(world, GUILD, saved->name)->member_count += saved->member_count;
    }
}

void groups_load(struct player *player, const char *guild_name)
{
    if (!name_is_valid(bytes_of_text(guild_name)))
        return;
    struct group *guild = find_or_create(world_of(player->entity), GUILD, guild_name);
    player->guild = guild;
    if (++guild->loaded_count > guild->member_count)
        guild->member_count = guild->loaded_count;
}

void groups_came_online(struct player *player)
{
    if (player->guild)
        arrput(player->guild->online, player);
}

void groups_going_offline(struct player *player)
{
    group_leave(player, PARTY);
    if (player->guild)
        remove_from_online(player->guild, player);
}

void groups_unload(struct player *player)
{
    if (player->guild)
        player->guild->loaded_count--;
}

void groups_free(struct world *world)
{
    while (world->realm.guilds)
        destroy_group(world, hash_map_value(world->realm.guilds));
}
