/* The one place where a client's bytes become a message that the rest of the server can trust. */
#pragma once

#include <stdbool.h>

#include <proto/arena.h>
#include <proto/session.pb-c.h>

/* Takes a frame without its length. Gives NULL, and the reason, for one that must end the
 * connection. The message lasts until the arena's next use. */
Sl__ClientMessage *decode_client_message(struct arena *arena, struct bytes body,
                                         Sl__Reason *reason);

/* The second step for an intent: what a player can get wrong by typing or pasting. Tidies its
 * texts in place, and gives the cause for refusing it, or 0. */
Sl__Refusal__Cause decode_tidy_intent(Sl__Intent *intent);

/* Turns each run of tabs, line breaks and other control characters into one space, or into nothing
 * at either end. False, with the text in no useful state, when it is not UTF-8. */
bool decode_tidy_text(ProtobufCBinaryData *text);

/* The size of the stream's first frame, with its length. 0 while that length is incomplete, and
 * SIZE_MAX for one that has no end. */
size_t decode_frame_bytes(struct bytes stream);
