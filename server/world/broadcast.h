/* Who hears what. Each call encodes its message once and appends it to the tick's log, and sync
 * delivers it. The entity is the message's subject, and must be in a scene. */
#pragma once

#include "entity.h"

/* The farthest detail level that hears a message. */
enum detail {
    DETAIL_NEAR = 1,
    DETAIL_MIDDLE = 2,
    DETAIL_FAR = 3,
};

/* A message around its body, such as MESSAGE(DEATH, death, &death). */
#define MESSAGE(CASE, field, body)                                                                 \
    (&(Sl__Message){.base = PROTOBUF_C_MESSAGE_INIT(&sl__message__descriptor),                     \
                    .body_case = SL__MESSAGE__BODY_##CASE,                                         \
                    .field = (body)})

/* The players who see the entity. */
void call_others(const struct entity *entity, enum detail detail, const Sl__Message *message);

/* Those, and the entity itself. */
void call_all(const struct entity *entity, enum detail detail, const Sl__Message *message);

void call_self(const struct entity *entity, const Sl__Message *message);
void call_scene(const struct entity *entity, const Sl__Message *message);
void call_world(const struct entity *entity, const Sl__Message *message);

/* Nobody, until also_tell() names them. */
void call_chosen(const struct entity *entity, const Sl__Message *message);

/* Sends the last message to this one too, wherever it is. Only a player can be told. */
void also_tell(const struct entity *listener);

/* Takes a player off the addressees of the combat so far. */
void message_log_withhold_combat(struct message_log *log, uint32_t player_id);

void message_log_clear(struct message_log *log);
void message_log_finish(struct message_log *log);
void message_log_free(struct message_log *log);
