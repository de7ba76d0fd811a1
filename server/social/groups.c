#include "groups.h"

#include "notices.h"

static struct hash_map **map_of(struct social *social, enum group_kind kind)
{
    return kind == GROUP_PARTY ? &social->named_parties : &social->guilds;
}

static struct group *create_group(struct social *social, enum group_kind kind, struct bytes name)
{
    struct group *group = allocate_zeroed(1, sizeof *group);
    group->kind = kind;
    group->id = ++social->last_group_id;
    group->name = text_from_bytes(name);
    if (name.size > 0) {
        char *folded = name_fold(name);
        hash_map_add(map_of(social, kind), text_key(folded), group);
        free(folded);
    }
    return group;
}

static void destroy_group(struct social *social, struct group *group)
{
    if (*group->name) {
        char *folded = name_fold(bytes_of_text(group->name));
        hash_map_remove(map_of(social, group->kind), text_key(folded));
        free(folded);
    }
    arrfree(group->online);
    free(group->name);
    free(group);
}

struct group *group_find_or_create(struct social *social, enum group_kind kind, const char *name)
{
    struct group *group = find_folded(*map_of(social, kind), bytes_of_text(name));
    return group ? group : create_group(social, kind, bytes_of_text(name));
}

/* ---- Membership ---- */

static void set_membership(struct member *member, enum group_kind kind, struct group *group)
{
    if (kind == GROUP_GUILD) {
        member->guild = group;
        return;
    }
    member->party = group;
    CALL_HOOK(member->social, party_changed, member->id, group ? group->id : 0);
}

static void add_member(struct group *group, struct member *member)
{
    set_membership(member, group->kind, group);
    group->member_count++;
    group->loaded_count++;
    arrput(group->online, member);
}

static void remove_from_online(struct group *group, const struct member *member)
{
    size_t place = 0;
    while (group->online[place] != member)
        place++;
    arrdel(group->online, place);
}

static void detach_member(struct group *group, struct member *member)
{
    set_membership(member, group->kind, NULL);
    remove_from_online(group, member);
    group->loaded_count--;
    group->member_count--;
}

static void remove_member(struct group *group, struct member *member)
{
    detach_member(group, member);
    if (group->member_count == 0)
        destroy_group(member->social, group);
}

/* To all who are online, the subject included. A guild hears it once it is saved. */
static void announce(const struct group *group, enum notice_event event, struct member *subject)
{
    struct notice notice = {.event = event, .kind = group->kind, .player_name = subject->name};
    if (group->kind == GROUP_GUILD) {
        notice.guild_name = group->name;
        subject->awaited_save_id = CALL_HOOK(subject->social, save_guild, subject->id);
        notice_hold(notice, group->online, arrlenu(group->online), subject->awaited_save_id);
        return;
    }
    for (size_t i = 0; i < arrlenu(group->online); i++)
        notice_send(notice, group->online[i]);
}

enum refusal group_found_guild(struct member *member, struct bytes name)
{
    if (!name_is_valid(name))
        return REFUSED_BAD_VALUE;
    if (member->guild)
        return REFUSED_ALREADY_A_MEMBER;
    if (find_folded(member->social->guilds, name))
        return REFUSED_NAME_TAKEN;
    struct group *guild = create_group(member->social, GROUP_GUILD, name);
    add_member(guild, member);
    announce(guild, NOTICE_JOINED, member);
    return ACCEPTED;
}

static bool is_free_to_join(const struct member *guest, enum group_kind kind)
{
    const struct group *own = group_of(guest, kind);
    return !own || (kind == GROUP_PARTY && own->member_count == 1 &&
                    guest->social->options.lone_member_is_free);
}

enum refusal group_may_admit(const struct member *host, const struct member *guest,
                             enum group_kind kind)
{
    const struct group *group = group_of(host, kind);
    uint32_t limit = kind == GROUP_PARTY ? MAX_PARTY_MEMBERS : MAX_GUILD_MEMBERS;
    if (!group && kind == GROUP_GUILD)
        return REFUSED_NOT_A_MEMBER;
    if (!is_free_to_join(guest, kind))
        return REFUSED_ALREADY_A_MEMBER;
    return group && group->member_count >= limit ? REFUSED_GROUP_FULL : ACCEPTED;
}

/* A host with no party takes over the guest's party of one. That party may own an instance, which
 * two who were parted by a lost connection then share again, whichever of them invites. */
static struct group *start_party(struct member *host, struct member *guest)
{
    struct group *party =
        guest->party ? guest->party : create_group(host->social, GROUP_PARTY, bytes_of_text(""));
    add_member(party, host);
    return party;
}

void group_admit(struct member *host, struct member *guest, enum group_kind kind)
{
    struct group *group = group_of(host, kind) ? group_of(host, kind) : start_party(host, guest);
    struct group *old_group = group_of(guest, kind);
    if (old_group == group)
        detach_member(group, guest); /* the host has just taken it over */
    else if (old_group)
        remove_member(old_group, guest);
    add_member(group, guest);
    announce(group, NOTICE_JOINED, guest);
    if (kind == GROUP_PARTY)
        notices_send_party(guest);
}

enum refusal group_leave(struct member *member, enum group_kind kind)
{
    struct group *group = group_of(member, kind);
    if (!group)
        return REFUSED_NOT_A_MEMBER;
    announce(group, NOTICE_LEFT, member);
    remove_member(group, member);
    return ACCEPTED;
}

void group_assign(struct member *member, enum group_kind kind, const char *name)
{
    if (group_of(member, kind))
        remove_member(group_of(member, kind), member);
    if (*name)
        add_member(group_find_or_create(member->social, kind, name), member);
    if (kind == GROUP_GUILD)
        CALL_HOOK(member->social, save_guild, member->id);
}

/* ---- A player's stay ---- */

void groups_load(struct member *member, const char *guild_name)
{
    if (!name_is_valid(bytes_of_text(guild_name)))
        return;
    struct group *guild = group_find_or_create(member->social, GROUP_GUILD, guild_name);
    member->guild = guild;
    if (++guild->loaded_count > guild->member_count)
        guild->member_count = guild->loaded_count;
}

void groups_came_online(struct member *member)
{
    if (member->guild)
        arrput(member->guild->online, member);
}

void groups_going_offline(struct member *member)
{
    group_leave(member, GROUP_PARTY);
    if (member->guild)
        remove_from_online(member->guild, member);
}

void groups_unload(struct member *member)
{
    if (member->guild)
        member->guild->loaded_count--;
}

void groups_free(struct social *social)
{
    while (social->guilds)
        destroy_group(social, hash_map_value(social->guilds));
}
