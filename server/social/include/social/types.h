/* The plain values that go in and out of social.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum group_kind {
    GROUP_PARTY,
    GROUP_GUILD,
    GROUP_FRIENDS,
};

enum notice_event {
    NOTICE_INVITED,
    NOTICE_JOINED,
    NOTICE_LEFT,
    NOTICE_MEMBER,
};

struct notice {
    enum notice_event event;
    enum group_kind kind;
    const char *player_name;
    const char *guild_name; /* NULL for none */
    uint32_t inviter_id;    /* of an invitation */
};

/* How social reaches its host. Each gets `context` first. */
struct social_hooks {
    void *context;
    void (*notify)(void *context, uint32_t player_id, const struct notice *notice);
    void (*party_changed)(void *context, uint32_t player_id, uint32_t party_id); /* 0 for none */

    /* Each has the change saved, and gives the id of the save that will hold it. */
    uint64_t (*save_guild)(void *context, uint32_t player_id);
    uint64_t (*save_friendship)(void *context, uint32_t player_id, uint32_t friend_id, bool ended);
};

struct social_options {
    struct social_hooks hooks;
    uint32_t tick_hz;
    bool invitation_names_guild; /* so it is void once the inviter is in another */
    bool lone_member_is_free;    /* the last one in a party can be invited to another */
};

struct friend_record {
    uint32_t player_id;
    const char *name;
};

/* What is stored for a player. */
struct social_record {
    uint32_t player_id;
    const char *name;
    const char *guild_name; /* empty for none */
    const struct friend_record *friends;
    size_t friend_count;
};

/* It lasts until the next call that gives one. */
struct player_ids {
    const uint32_t *ids;
    size_t count;
};
