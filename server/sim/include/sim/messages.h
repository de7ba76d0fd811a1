/* Who hears what. Each call encodes its message once and appends it to the tick's log, and sync
 * delivers it. An entity that is given is the message's subject, and must be present. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include <sim/types.h>

/* The farthest detail level that hears a message. */
enum detail {
    DETAIL_NEAR = 1,
    DETAIL_MIDDLE = 2,
    DETAIL_FAR = 3,
};

/* See logged_message.h for the fields. */
struct message {
    const ProtobufCMessage *body;
    enum message_topic topic;
    bool is_refusal;
    uint32_t sender_id;
};

/* The players who see the entity. */
void call_others(const struct entity *entity, enum detail detail, struct message message);

/* Those, and the entity itself. */
void call_all(const struct entity *entity, enum detail detail, struct message message);

void call_scene(const struct entity *entity, struct message message);
void call_world(struct sim *sim, struct message message);

/* Nobody, until also_tell() names them. */
void call_chosen(struct sim *sim, struct message message);

/* Sends the last message to this player too, wherever it is. 0 is nobody. */
void also_tell(struct sim *sim, uint32_t player_id);

/* Takes a player off the addressees of this tick's messages so far on that topic. */
void messages_withhold(struct sim *sim, enum message_topic topic, uint32_t player_id);

/* For the engine. */
void message_log_clear(struct message_log *log);
void message_log_finish(struct message_log *log);
void message_log_free(struct message_log *log);
