/* A client's stream, cut into messages, each of which goes to its handler. */
#pragma once

#include "state.h"

/* Takes every whole message that has arrived. It may end the session. */
void messages_read(struct sessions *sessions, struct session *session);
