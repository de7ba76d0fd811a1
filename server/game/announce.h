/* The game's messages to clients, and who hears each. This is the game's one edge with protobuf. */
#pragma once

#include <game/chat_scope.h>
#include <game/types.h>

enum displacement {
    BY_TELEPORT = SL__DISPLACE__CAUSE__TELEPORT,
    BY_PULL = SL__DISPLACE__CAUSE__PULL,
    BY_PUSH = SL__DISPLACE__CAUSE__PUSH,
    BY_RESPAWN = SL__DISPLACE__CAUSE__RESPAWN,
};

/* Each goes to the subject, to who caused it, and to those who see the subject at level 1. */
void announce_cast(const struct entity *caster, const struct vec2 *aim);
void announce_damage(const struct entity *subject, struct actor source, uint32_t amount);
void announce_heal(const struct entity *subject, struct actor source, uint32_t amount);
void announce_death(const struct entity *subject, struct actor killer);
void announce_jump(const struct entity *subject, struct actor source, enum displacement cause);

/* To its scope, or for a whisper or a group to the listeners. With no speaker, it is the server's.
 */
void announce_chat(struct game *game, const struct entity *speaker, enum chat_scope scope,
                   const char *text, struct player_ids listeners);

void announce_call(const struct entity *caller, enum call_audience audience, enum detail detail,
                   const char *name, struct bytes payload);

void announce_call_to(const struct entity *caller, const struct entity *listener, const char *name,
                      struct bytes payload);

void announce_refusal(const struct entity *player, const struct refused_intent *refused);
void announce_notice(struct game *game, uint32_t player_id, const struct notice *notice);
