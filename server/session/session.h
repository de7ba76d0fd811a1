/* One session: its state, its rates, what it is told, and its end. */
#pragma once

#include <proto/sync.pb-c.h>

#include "state.h"

/* Adds it to the list, in the state CONNECTED. */
struct session *session_create(struct sessions *sessions, struct connection *connection);

void session_set_state(struct sessions *sessions, struct session *session,
                       enum session_state state);

/* Takes one token from the session's bucket of that kind, if it has one. */
bool session_within_rate(const struct sessions *sessions, struct session *session,
                         enum rate_kind kind);

bool session_is_muted(const struct session *session);

/* Appends to the next tick's commands. */
void session_queue_command(struct sessions *sessions, const Sl__Command *command);

/* Writes a frame of the session's own, between those of sync. */
void session_write(struct session *session, const Sl__Frame *frame);

/* Tells a player that an intent did nothing, in its next frame. */
void session_refuse(struct sessions *sessions, struct session *session, const Sl__Refusal *refusal);

/* Each tells the client why, closes the connection and queues the player's leave. The session
 * stays in the list, as ENDED. A note adds to the reason's usual words, and may be NULL. */
void session_end(struct sessions *sessions, struct session *session, Sl__Reason reason);
void session_end_with_note(struct sessions *sessions, struct session *session, Sl__Reason reason,
                           const char *note);
void session_end_banned(struct sessions *sessions, struct session *session, int64_t until_unix_s,
                        const char *note);

/* For one that is not playing. */
void session_end_with_bye(struct sessions *sessions, struct session *session, Sl__Bye *bye);

/* Takes the session with that ticket off the loading list. NULL when it has gone meanwhile. */
struct session *session_take_loading(struct sessions *sessions, uint64_t ticket);
