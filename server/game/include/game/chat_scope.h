/* The plain values that the game's talk to clients takes. */
#pragma once

#include <proto/refusal.h>

enum chat_scope {
    CHAT_NEAR = SL__SCOPE__SCOPE_NEAR,
    CHAT_SCENE = SL__SCOPE__SCOPE_SCENE,
    CHAT_WORLD = SL__SCOPE__SCOPE_WORLD,
    CHAT_PARTY = SL__SCOPE__SCOPE_PARTY,
    CHAT_GUILD = SL__SCOPE__SCOPE_GUILD,
    CHAT_FRIENDS = SL__SCOPE__SCOPE_FRIENDS,
    CHAT_WHISPER = SL__SCOPE__SCOPE_WHISPER,
};

/* Who hears a game's own call, beside or in place of the caller. */
enum call_audience {
    CALL_ALL,
    CALL_OTHERS,
};

enum {
    ACTION_WALK = SL__INTENT__ACTION_WALK_TO,
    ACTION_CAST = SL__INTENT__ACTION_CAST,
    MAX_CALL_PAYLOAD_BYTES = 65536,
};

struct refused_intent {
    enum refusal cause;
    uint32_t action; /* the number of the Intent's field */
    uint32_t skill_id;
    const char *name, *detail; /* each may be NULL */
};
