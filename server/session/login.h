/* From a login to a player in the world, who is there once and is never rolled back. */
#pragma once

#include "state.h"

/* Each of these may end the session. */
void login_request(struct sessions *sessions, struct session *session, const Sl__Login *login);

/* Queues the logins whose tokens have been checked. */
void login_queue_verified(struct sessions *sessions);

/* Asks the store for a QUEUED session's player. False when the store has too many under way. */
bool login_begin_load(struct sessions *sessions, struct session *session);

/* Admits the players that the store has loaded. */
void login_admit_loaded(struct sessions *sessions);

/* Marks the loads of those who have just left, since their saves came later. */
void login_mark_stale_loads(struct sessions *sessions);
void login_mark_stale_loads_of(struct sessions *sessions, const char *folded_name);

/* Lists the names that no new account may take. */
void login_reserve_names(struct sessions *sessions);
