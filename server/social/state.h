/* The insides of social, which only this folder sees. Lists are growable arrays. */
#pragma once

#include <common/array.h>
#include <common/hash_map.h>
#include <proto/refusal.h>
#include <proto/text.h>
#include <social/limits.h>
#include <social/types.h>

/* A party or a guild. It ends with its last member. */
struct group {
    enum group_kind kind;
    uint32_t id;           /* never given to another */
    char *name;            /* empty for a party that players formed */
    uint32_t member_count; /* online or not */
    uint32_t loaded_count; /* of members who point to it; never more than `member_count` */
    struct member **online;
};

struct friend_entry {
    uint32_t player_id;
    char *name;
};

struct invitation {
    uint32_t inviter_id;
    enum group_kind kind;
    uint32_t guild_id; /* that it named; 0 for none */
    uint32_t expiry_tick;
};

/* A player who is loaded. */
struct member {
    struct social *social;
    uint32_t id;
    char *name, *folded_name;
    bool is_online;

    struct group *party, *guild; /* NULL for none */
    struct friend_entry *friends;
    struct invitation *invitations; /* oldest first */
    uint64_t awaited_save_id;       /* has its last change of guild or friends */
    bool is_owed_roster;
};

/* It waits until the disk has what it announces, and owns its names. */
struct held_notice {
    uint64_t save_id;
    struct notice notice;
    uint32_t *listener_ids;
};

struct social {
    struct social_options options;
    uint32_t tick, last_group_id;
    uint64_t saved_id;
    struct hash_map *members_by_id, *members_by_name; /* names are folded */
    struct hash_map *guilds, *named_parties;
    struct held_notice *held_notices;
    uint32_t *listener_ids; /* scratch */
};

#define CALL_HOOK(social, hook, ...)                                                               \
    (social)->options.hooks.hook((social)->options.hooks.context, __VA_ARGS__)

static inline struct member *member_find(const struct social *social, uint32_t player_id)
{
    return hash_map_find(social->members_by_id, KEY_OF(player_id));
}

static inline struct member *if_online(struct member *member)
{
    return member && member->is_online ? member : NULL;
}

static inline struct group *group_of(const struct member *member, enum group_kind kind)
{
    return kind == GROUP_PARTY ? member->party : member->guild;
}

/* Looks in a map whose keys are folded names. */
static inline void *find_folded(const struct hash_map *map, struct bytes name)
{
    if (name.size > MAX_NAME_BYTES || !text_is_printable(name))
        return NULL;
    char *folded = name_fold(name);
    void *found = folded ? hash_map_find(map, text_key(folded)) : NULL;
    free(folded);
    return found;
}
