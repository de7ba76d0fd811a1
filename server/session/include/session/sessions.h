/* The clients: logins, limits, their messages in as commands, and sync's frames out.
 * Nothing here changes the world; it only appends to the tick's commands. */
#pragma once

#include <event2/http.h>

#include <net/connection.h>
#include <session/options.h>

struct sessions;

struct sessions *sessions_create(const struct sessions_options *options);

/* After sessions_end_all(). May run the event loop for a moment, to write the last bytes. */
void sessions_destroy(struct sessions *sessions);

void sessions_accept_socket(struct sessions *sessions, int socket);

/* False, with the request unanswered, when that is not a WebSocket handshake. */
bool sessions_accept_websocket(struct sessions *sessions, struct evhttp_request *request);

/* Tells every client that the server is stopping, and queues their leaves. Admits no more. */
void sessions_end_all(struct sessions *sessions);

/* ---- Each tick, in this order ---- */

/* Queues what the store finished and what the clients sent, and enforces the time limits. */
void sessions_gather_commands(struct sessions *sessions);

/* For each player who outstayed its connection and has now left the world. */
void sessions_note_departure(struct sessions *sessions, const char *name);

/* For each player who has left the world for another node. Its client, if it has one, gets no more
 * frames. After a redirect with no serial, call it again once there is one. */
void sessions_redirect(struct sessions *sessions, const char *name,
                       const struct redirect *redirect);

/* Only once the tick's save is with the store, so that a load queues behind it. */
void sessions_begin_logins(struct sessions *sessions, bool overloaded);

void sessions_write_frames(struct sessions *sessions);

/* Those who are playing, or on their way in or out. */
size_t sessions_count_players(const struct sessions *sessions);

void sessions_report(const struct sessions *sessions, struct counter **counters);

/* ---- For the control channel, which knows a loopback client by its port ---- */

/* NULL when there is no such client. */
struct connection *sessions_find_connection(const struct sessions *sessions, uint16_t port);

/* Queues that client's commands now, waiting for the store if it is logging in. Returns whether it
 * has sent `message_count` messages and, if `closed`, gone; one that is gone sends no more. */
bool sessions_catch_up(struct sessions *sessions, uint16_t port, uint64_t message_count,
                       bool closed);

/* In the order in which they connected. */
void sessions_visit(const struct sessions *sessions,
                    void (*visit)(void *context, uint16_t port, const struct connection *),
                    void *context);
