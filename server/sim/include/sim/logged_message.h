/* An entry in a tick's log of messages. It is plain data, which sync reads. */
#pragma once

#include <stdbool.h>

#include <common/bytes.h>

enum onlookers {
    ONLOOKERS_NONE,
    ONLOOKERS_OBSERVERS, /* who saw the subject at `level` or nearer, before or after the update */
    ONLOOKERS_SCENE,
    ONLOOKERS_WORLD,
};

enum message_topic {
    TOPIC_COMBAT, /* under pressure, onlookers may get only the health that results */
    TOPIC_CHAT,   /* and calls and notices */
};

/* A player who is both an addressee and an onlooker gets it once. */
struct world_message {
    struct bytes encoded; /* a Message, without a length */
    enum message_topic topic;
    bool is_refusal;
    uint32_t sender_id;    /* the player whose intent sent it to others, or 0 */
    uint32_t subject_slot; /* NO_SLOT unless the onlookers are observers or a scene */
    enum onlookers onlookers;
    uint8_t level;
    const uint32_t *addressee_ids; /* player ids: always told, wherever they are */
    size_t addressee_count;
};
