/* Pings are answered as they arrive, so that a client can time the round trip. Every other message
 * waits for the tick. */
#pragma once

#include "state.h"

/* Answers the pings in the input that it has not looked at yet. It takes no input, and never ends
 * the session: the tick reads the same messages again. */
void pings_answer(struct sessions *sessions, struct session *session);
