/* A player's intents become commands, within their rates. One that is too fast, too long or muted
 * is refused, and the player plays on. */
#pragma once

#include "state.h"

/* For one reading of a session's input. Set the first two, and zero the rest. */
struct intent_reader {
    struct sessions *sessions;
    struct session *session;

    /* The latest steering beyond the rate. It stands for all such since the last command. */
    bool holds_steering;
    Sl__Intent steering;
    Sl__Point steering_goal;
};

/* May edit the intent, and may end the session. */
void intents_handle(struct intent_reader *reader, Sl__Intent *intent);

/* Queues the steering that is held. Call it when the reading ends. */
void intents_flush(struct intent_reader *reader);
