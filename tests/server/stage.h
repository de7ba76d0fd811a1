/* A scene_server in lock-step on an open field, and its players. A test runs in a scratch folder,
 * where the server's content is "world" and its database is DATABASE. */
#pragma once

#include <common/memory.h>
#include <harness/server_process.h>
#include <proto/control.pb-c.h>
#include <proto/text.h>
#include <session/limits.h>

#include "file_testing.h"
#include "intents.h"
#include "raw_logins.h"

#define DATABASE "players.db"
#define REASON(name) SL__REASON__REASON_##name
#define CAUSE(name) SL__REFUSAL__CAUSE__##name
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    TICK_HZ = 10
};

/* Lasts until the server stops. */
struct player {
    struct client *client;
    bool is_driven; /* each tick waits for its messages, pings for it and reads its frames */
    size_t chat_count, joined_notice_count, invitation_count;
    size_t refusal_count;
    Sl__Refusal__Cause last_refusal;
    char last_refused_name[MAX_REQUEST_NAME_BYTES + 1];
    char last_chat[MAX_CHAT_BYTES + 1];
};

/* The first two leave starting to the test. A server that still runs at the end must stop well. */
int set_up_folder(void **state);
int tear_down_stage(void **state);
int set_up_stage(void **state);

#define folder_test(test) cmocka_unit_test_setup_teardown(test, set_up_folder, tear_down_stage)
#define stage_test(test) cmocka_unit_test_setup_teardown(test, set_up_stage, tear_down_stage)

/* ---- The server ---- */

void start_server(const char *const *flags);
const struct server_process *running_server(void);

/* Returns the exit status, or -1 for a death by signal. The players are still there to look at. */
int signal_server(int signal_number);

/* Requires a clean exit, unless signal_server() has ended it. */
void stop_server(void);

void run_ticks(uint32_t count);
double counter(const char *name, const char *label);
void queue_order(const Sl__Order *order);
void teleport(const char *name, float x, float y);

/* These last until the next call that reaches the server. */
const Sl__Truth *whole_truth(void);
struct vec2 true_position(const char *name);

/* Each lasts until its next call. */
const char *server_log(void);
const char *http_get(const char *path);
const char *http_exchange(const struct address *port, const char *request);

struct run {
    int status;
    char output[4096]; /* with the log */
};

/* Runs another server, which is expected to exit by itself. */
struct run run_server(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- Players ---- */

/* Connects, and leaves the rest to the test. */
struct player *connect_player(void);

/* Has the server take this many of the player's messages, and queue their commands. */
void await_messages(const struct player *player, uint64_t count);

/* Sends the login. Its join is in the next tick. */
struct player *begin_login(const char *name, const char *key_secret);

/* Connects, and sends a login of the test's own making, after `preamble`, which may be "". */
struct player *send_login(const char *preamble, Sl__Login *login);

/* For a player whose login is sent: runs the tick of its join, and drives it from then on. */
struct player *finish_login(struct player *player);

/* Logs in, and runs that tick. */
struct player *join(const char *name);

/* Its leave is in the next tick. */
void leave(struct player *player);

void stall(struct player *player, bool stalled);

/* Runs a tick, in which the player must hear its own words, with no violation so far. */
void assert_playing(struct player *player);

/* Runs a tick, in which the player must get one refusal, with this cause. */
void assert_refused(struct player *player, Sl__Refusal__Cause cause);

void assert_nobody_dropped(void);

/* The words of a dropped player's Bye. */
const char *bye_detail(const struct player *player);

/* The player must be told this reason, and the reason's counter must have gone up by one. */
void assert_dropped(struct player *player, Sl__Reason reason);
void assert_told(struct player *player, Sl__Reason reason);
