#include "members.h"

#include <stdio.h>

#include <common/array.h>

static void for_each_topic(struct bus *bus, const struct member *member,
                           void (*call)(struct bus *, struct topic))
{
    call(bus, topic_of_player(member->id));
    if (member->party_id)
        call(bus, topic_of_party(member->party_id));
    if (*member->guild)
        call(bus, topic_of_guild(member->guild));
}

static void free_member(void *value)
{
    struct member *member = value;
    free(member->guild);
    arrfree(member->friend_ids);
    free(member);
}

struct member *members_find(const struct cluster *cluster, uint32_t player_id)
{
    return hash_map_find(cluster->members, KEY_OF(player_id));
}

void members_add(struct cluster *cluster, const Sl__PlayerRecord *record)
{
    struct member *member = allocate_zeroed(1, sizeof *member);
    *member =
        (struct member){record->player_id, record->party_id, .guild = copy_text(record->guild)};
    snprintf(member->name, sizeof member->name, "%s", record->name);
    for (size_t i = 0; i < record->n_friends; i++)
        arrput(member->friend_ids, record->friends[i]->player_id);
    for_each_topic(cluster->bus, member, bus_subscribe);
    members_remove(cluster, member->id);
    hash_map_add(&cluster->members, KEY_OF(member->id), member);
}

void members_set_groups(struct cluster *cluster, struct member *member,
                        const Sl__ClusterEvent__Groups *groups)
{
    arrclear(member->friend_ids);
    for (size_t i = 0; i < groups->n_friend_ids; i++)
        arrput(member->friend_ids, groups->friend_ids[i]);
    const Sl__Membership *now = groups->membership;
    if (member->party_id == now->party_id && strcmp(member->guild, now->guild) == 0)
        return;

    struct member before = *member;
    member->party_id = now->party_id;
    member->guild = copy_text(now->guild);
    /* In this order, a topic that it keeps is never without a subscriber. */
    for_each_topic(cluster->bus, member, bus_subscribe);
    for_each_topic(cluster->bus, &before, bus_unsubscribe);
    free(before.guild);
}

void members_remove(struct cluster *cluster, uint32_t player_id)
{
    struct member *member = hash_map_remove(&cluster->members, KEY_OF(player_id));
    if (!member)
        return;
    for_each_topic(cluster->bus, member, bus_unsubscribe);
    free_member(member);
}

void members_free(struct cluster *cluster)
{
    hash_map_clear(&cluster->members, free_member);
}
