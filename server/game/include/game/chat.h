/* What creatures say, the game's own calls, and refusals. Each speaker is in a scene. */
#pragma once

#include <game/chat_scope.h>
#include <game/types.h>

/* The text is printable, and within MAX_CHAT_BYTES. `to_name` matters only for a whisper. */
enum refusal chat_say(const struct entity *speaker, enum chat_scope scope, const char *text,
                      struct bytes to_name);
void chat_whisper(const struct entity *speaker, const struct entity *listener, const char *text);

/* To everyone, from the server. */
void chat_announce(struct game *game, const char *text);

/* The name is printable and within MAX_CONTENT_NAME_BYTES. */
void chat_call(const struct entity *caller, enum call_audience audience, enum detail detail,
               const char *name, struct bytes payload);
void chat_call_to(const struct entity *caller, const struct entity *listener, const char *name,
                  struct bytes payload);

/* Tells a player why its intent did nothing. Any other creature is told nothing. */
void chat_refuse(const struct entity *creature, struct refused_intent refused);
