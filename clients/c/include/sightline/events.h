/* What sl_client_poll_event() gives, in the order in which it happened. Later versions add types,
 * so ignore any that you don't know. An id may be of an entity that has left, or was never seen. */
#pragma once

#include <sightline/types.h>

enum sl_event_type {
    SL_EVENT_WELCOME = 1,
    SL_EVENT_BYE,   /* `bye`: the server is ending the connection */
    SL_EVENT_FRAME, /* all of a tick's frame has been applied */
    SL_EVENT_SCENE, /* after every entity of the old scene has left */
    SL_EVENT_VIEW,
    SL_EVENT_SKILLS, /* the player's own skills or cooldowns changed */

    /* `entity`. These come for the player's own entity too. */
    SL_EVENT_ENTER,
    SL_EVENT_LEAVE,
    SL_EVENT_LEVEL,
    SL_EVENT_PROPERTY,
    SL_EVENT_STATUSES,

    /* The protocol's messages, each in the member of its name. */
    SL_EVENT_CAST,
    SL_EVENT_DAMAGE,
    SL_EVENT_HEAL,
    SL_EVENT_DISPLACE,
    SL_EVENT_DEATH,
    SL_EVENT_CHAT,
    SL_EVENT_CALL,
    SL_EVENT_REFUSAL,
    SL_EVENT_SOCIAL,
    SL_EVENT_COMBAT_SUMMARY,

    SL_EVENT_REDIRECT, /* `redirect`: in place of a bye, after every entity has left */
};

struct sl_bye {
    uint32_t reason; /* a Reason of session.proto */
    const char *detail;
};

/* The player is on another node. Connect there, and log in as before with a new client and this
 * ticket. Give up after 8 in a row with no welcome. */
struct sl_redirect {
    const char *game_address, *web_address; /* HOST:PORT, with an IPv6 host in brackets */
    struct sl_bytes ticket;
};

struct sl_entity_change {
    uint32_t id;
    uint32_t level;
    uint32_t property_id; /* of SL_EVENT_PROPERTY */
};

struct sl_cast {
    uint32_t caster_id, skill_id, target_id;
    struct sl_point aim;
};

struct sl_health_change {
    uint32_t subject_id, source_id, amount, hp_left;
};

struct sl_displace {
    uint32_t subject_id;
    uint32_t cause; /* 0 teleport, 1 pull, 2 push, 3 respawn */
    struct sl_point to;
};

struct sl_death {
    uint32_t subject_id, killer_id;
};

struct sl_chat {
    uint32_t speaker_id;
    uint32_t scope; /* an sl_scope */
    const char *speaker_name, *text;
};

struct sl_call {
    uint32_t caller_id;
    const char *name;
    struct sl_bytes payload;
};

struct sl_refusal {
    uint32_t cause;  /* a Refusal.Cause of game.proto */
    uint32_t action; /* the number of the Intent's field */
    uint32_t skill_id;
    const char *name, *detail;
};

struct sl_social {
    uint32_t event; /* 0 invited, 1 joined, 2 left, 3 is a member */
    uint32_t group; /* an sl_scope */
    const char *player_name, *guild_name;
};

/* The player's own combat that was too much to send message by message. */
struct sl_combat_summary {
    uint32_t message_count, kill_count;
    uint64_t damage_taken, damage_dealt, healing_taken, healing_given;
};

struct sl_event {
    enum sl_event_type type;
    uint32_t tick;

    /* The protobuf Message, Welcome, View, Bye or CombatSummary behind it, for fields that this
     * version doesn't read. */
    struct sl_bytes encoded;

    union {
        struct sl_bye bye;
        struct sl_redirect redirect;
        struct sl_entity_change entity;
        struct sl_cast cast;
        struct sl_health_change damage, heal;
        struct sl_displace displace;
        struct sl_death death;
        struct sl_chat chat;
        struct sl_call call;
        struct sl_refusal refusal;
        struct sl_social social;
        struct sl_combat_summary combat_summary;
    };
};
