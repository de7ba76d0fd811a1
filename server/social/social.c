#include <social/social.h>

#include <inttypes.h>
#include <stdio.h>

#include "friends.h"
#include "groups.h"
#include "notices.h"

struct social *social_create(const struct social_options *options)
{
    struct social *social = allocate_zeroed(1, sizeof *social);
    social->options = *options;
    return social;
}

void social_destroy(struct social *social)
{
    groups_free(social);
    notices_free(social);
    arrfree(social->listener_ids);
    free(social);
}

void social_set_tick(struct social *social, uint32_t tick)
{
    social->tick = tick;
}

void social_note_saved(struct social *social, uint64_t save_id)
{
    if (save_id <= social->saved_id)
        return;
    social->saved_id = save_id;
    notices_release(social);
}

bool social_has_guilds(const struct social *social)
{
    return social->guilds;
}

void social_load_guild(struct social *social, const char *name, uint32_t member_count)
{
    if (name_is_valid(bytes_of_text(name)) && member_count <= UINT16_MAX)
        group_find_or_create(social, GROUP_GUILD, name)->member_count += member_count;
}

/* ---- A player's stay ---- */

bool social_accepts_name(const struct social *social, const char *name)
{
    return name_is_valid(bytes_of_text(name)) &&
           !find_folded(social->members_by_name, bytes_of_text(name));
}

void social_load(struct social *social, const struct social_record *record)
{
    struct member *member = allocate_zeroed(1, sizeof *member);
    member->social = social;
    member->id = record->player_id;
    member->name = copy_text(record->name);
    member->folded_name = name_fold(bytes_of_text(record->name));
    hash_map_add(&social->members_by_id, KEY_OF(member->id), member);
    hash_map_add(&social->members_by_name, text_key(member->folded_name), member);
    groups_load(member, record->guild_name);
    friends_load(member, record);
}

void social_come_online(struct social *social, uint32_t player_id)
{
    struct member *member = member_find(social, player_id);
    member->is_online = true;
    groups_came_online(member);
    friends_drop_stale(member);
    notices_send_roster(member);
}

void social_go_offline(struct social *social, uint32_t player_id)
{
    struct member *member = member_find(social, player_id);
    groups_going_offline(member);
    arrfree(member->invitations);
    member->is_online = false;
}

void social_unload(struct social *social, uint32_t player_id)
{
    struct member *member = hash_map_remove(&social->members_by_id, KEY_OF(player_id));
    hash_map_remove(&social->members_by_name, text_key(member->folded_name));
    groups_unload(member);
    friends_free(member);
    free(member->name);
    free(member->folded_name);
    free(member);
}

/* ---- Invitations ---- */

static struct member *find_online_named(const struct social *social, struct bytes name)
{
    return if_online(find_folded(social->members_by_name, name));
}

static bool must_wait_for_disk(const struct social *social, enum group_kind kind)
{
    return kind != GROUP_PARTY && notices_are_backed_up(social);
}

static enum refusal may_bring_in(const struct member *host, const struct member *guest,
                                 enum group_kind kind)
{
    return kind == GROUP_FRIENDS ? friends_may_pair(host, guest)
                                 : group_may_admit(host, guest, kind);
}

static bool still_holds(const struct social *social, const struct invitation *invitation)
{
    const struct member *host = if_online(member_find(social, invitation->inviter_id));
    bool names_another_guild = social->options.invitation_names_guild && invitation->guild_id &&
                               host && host->guild && host->guild->id != invitation->guild_id;
    return invitation->expiry_tick > social->tick && !names_another_guild;
}

/* The latest that still holds, from that host or with NULL from any. */
static struct invitation *find_invitation(const struct member *guest, const struct member *host,
                                          enum group_kind kind)
{
    for (size_t i = arrlenu(guest->invitations); i-- > 0;) {
        struct invitation *invitation = &guest->invitations[i];
        if (invitation->kind == kind && (!host || invitation->inviter_id == host->id) &&
            still_holds(guest->social, invitation))
            return invitation;
    }
    return NULL;
}

static void send_invitation(const struct member *host, struct member *guest, enum group_kind kind)
{
    const struct social *social = host->social;
    const struct group *guild = kind == GROUP_GUILD ? host->guild : NULL;
    struct invitation invitation = {host->id, kind, guild ? guild->id : 0,
                                    social->tick + INVITATION_S * social->options.tick_hz};
    if (arrlenu(guest->invitations) == MAX_INVITATIONS)
        arrdel(guest->invitations, 0);
    arrput(guest->invitations, invitation);
    notice_send(
        (struct notice){NOTICE_INVITED, kind, host->name, guild ? guild->name : NULL, host->id},
        guest);
}

enum refusal social_invite(struct social *social, uint32_t player_id, enum group_kind kind,
                           struct bytes guest_name)
{
    if (must_wait_for_disk(social, kind))
        return REFUSED_STORAGE_BUSY;
    struct member *host = member_find(social, player_id);
    struct member *guest = find_online_named(social, guest_name);
    if (!guest || guest == host)
        return REFUSED_NO_SUCH_TARGET;
    enum refusal refusal = may_bring_in(host, guest, kind);
    if (refusal != ACCEPTED)
        return refusal;
    if (find_invitation(guest, host, kind)) /* so that nobody can flood a guest */
        return REFUSED_ALREADY_INVITED;
    send_invitation(host, guest, kind);
    return ACCEPTED;
}

enum refusal social_accept(struct social *social, uint32_t player_id, enum group_kind kind,
                           struct bytes inviter_name)
{
    if (must_wait_for_disk(social, kind))
        return REFUSED_STORAGE_BUSY;
    struct member *guest = member_find(social, player_id);
    struct member *host = find_online_named(social, inviter_name);
    if (inviter_name.size > 0 && !host)
        return REFUSED_NO_SUCH_TARGET;
    struct invitation *invitation = find_invitation(guest, host, kind);
    if (!invitation)
        return REFUSED_NOT_INVITED;
    host = if_online(member_find(social, invitation->inviter_id));
    enum refusal refusal = host ? may_bring_in(host, guest, kind) : REFUSED_NO_SUCH_TARGET;
    if (refusal != ACCEPTED)
        return refusal;

    invitation->expiry_tick = 0;
    if (kind == GROUP_FRIENDS)
        friends_pair(host, guest);
    else
        group_admit(host, guest, kind);
    return ACCEPTED;
}

/* ---- Other changes ---- */

enum refusal social_leave(struct social *social, uint32_t player_id, enum group_kind kind,
                          struct bytes name)
{
    if (must_wait_for_disk(social, kind))
        return REFUSED_STORAGE_BUSY;
    struct member *member = member_find(social, player_id);
    return kind == GROUP_FRIENDS ? friends_part(member, name) : group_leave(member, kind);
}

enum refusal social_found(struct social *social, uint32_t player_id, enum group_kind kind,
                          struct bytes name)
{
    if (must_wait_for_disk(social, kind))
        return REFUSED_STORAGE_BUSY;
    return kind == GROUP_GUILD ? group_found_guild(member_find(social, player_id), name)
                               : REFUSED_BAD_VALUE;
}

void social_assign(struct social *social, uint32_t player_id, enum group_kind kind,
                   const char *name)
{
    group_assign(member_find(social, player_id), kind, name);
}

struct party_name {
    char text[16];
};

static struct party_name name_of_party(uint32_t party_id)
{
    struct party_name name;
    snprintf(name.text, sizeof name.text, "#%" PRIu32, party_id);
    return name;
}

void social_set_party(struct social *social, uint32_t player_id, uint32_t party_id)
{
    struct member *member = member_find(social, player_id);
    struct party_name name = name_of_party(party_id);
    if (member->party ? strcmp(member->party->name, name.text) == 0 : !party_id)
        return;
    if (party_id)
        group_find_or_create(social, GROUP_PARTY, name.text)->id = party_id;
    group_assign(member, GROUP_PARTY, party_id ? name.text : "");
}

void social_send_roster(struct social *social, uint32_t player_id)
{
    notices_send_roster(member_find(social, player_id));
}

/* ---- Questions ---- */

uint32_t social_find_online(const struct social *social, struct bytes name)
{
    const struct member *member = find_online_named(social, name);
    return member ? member->id : 0;
}

const char *social_guild_name(const struct social *social, uint32_t player_id)
{
    const struct group *guild = member_find(social, player_id)->guild;
    return guild ? guild->name : "";
}

/* The group may be NULL. */
static struct player_ids list_online(struct social *social, const struct group *group)
{
    arrclear(social->listener_ids);
    for (size_t i = 0; group && i < arrlenu(group->online); i++)
        arrput(social->listener_ids, group->online[i]->id);
    return (struct player_ids){social->listener_ids, arrlenu(social->listener_ids)};
}

struct player_ids social_party_members(struct social *social, uint32_t party_id)
{
    struct party_name name = name_of_party(party_id);
    return list_online(social, hash_map_find(social->named_parties, text_key(name.text)));
}

struct player_ids social_guild_members(struct social *social, const char *name)
{
    return list_online(social, find_folded(social->guilds, text_key(name)));
}

struct player_ids social_listeners(struct social *social, uint32_t player_id, enum group_kind kind)
{
    const struct member *member = member_find(social, player_id);
    if (kind != GROUP_FRIENDS)
        return list_online(social, group_of(member, kind));
    arrclear(social->listener_ids);
    arrput(social->listener_ids, player_id);
    for (size_t i = 0; i < arrlenu(member->friends); i++)
        if (if_online(member_find(social, member->friends[i].player_id)))
            arrput(social->listener_ids, member->friends[i].player_id);
    return (struct player_ids){social->listener_ids, arrlenu(social->listener_ids)};
}
