/* The one place where a client's bytes become a message that the rest of the server can trust. */
#pragma once

#include <proto/arena.h>
#include <proto/session.pb-c.h>

/* Takes a frame without its length. Gives NULL, and the reason, for one that must end the
 * connection. The message lasts until the arena's next use. */
Sl__ClientMessage *decode_client_message(struct arena *arena, struct bytes body,
                                         Sl__Reason *reason);
