/* What the session module's files share. */
#pragma once

#include <uthash.h>

#include <common/log.h>
#include <proto/arena.h>
#include <proto/session.pb-c.h>
#include <proto/text.h>
#include <session/limits.h>
#include <session/sessions.h>

enum session_state {
    SESSION_CONNECTED, /* has not sent its login */
    SESSION_QUEUED,    /* for its turn with the store */
    SESSION_LOADING,
    SESSION_PLAYING,
    SESSION_WATCHING,
    SESSION_ENDED, /* until the list is next swept */
    SESSION_STATE_COUNT,
};

/* A token bucket that starts full. It holds what was spent, in 1/tick_hz of a token. */
struct allowance {
    uint64_t spent;
    uint64_t as_of_tick;
};

struct session {
    enum session_state state;
    uint64_t state_since_tick, last_heard_tick, last_unblocked_tick;
    struct connection *connection;
    struct sync_client *sync_client;
    uint16_t port; /* 0 unless the peer is on loopback */
    uint64_t message_count;
    struct allowance messages, chats;

    char *name, *folded_name;
    uint8_t key[MAX_KEY_BYTES]; /* wiped once the login is settled */
    size_t key_bytes;
    uint64_t login_ticket;
    bool load_is_stale; /* the player was saved after the load began */
    uint32_t player_id;
    UT_hash_handle by_name;
};

enum {
    REASON_LIMIT = 32
}; /* above every Reason */

struct delivery {
    struct session *session;
    struct connection *connection;
    struct bytes frame;
    bool is_last; /* its queue has overflowed */
};

struct sessions {
    struct sessions_options options;
    struct connection_pool pool;
    struct arena arena;
    uint64_t tick;
    bool stopping;

    struct session **all; /* in the order in which they connected */
    struct session **by_port;
    struct session *playing; /* by folded name */
    struct session **loading;
    char **departed_names;       /* folded; their leaves are queued or in this tick */
    struct delivery *deliveries; /* scratch */
    uint32_t state_counts[SESSION_STATE_COUNT];

    uint64_t last_login_ticket, saved_through_id;
    uint64_t login_count, message_count, backed_up_count, disconnect_counts[REASON_LIMIT];
    struct log_limit drop_warning;
};

/* sessions.c */
void session_set_state(struct sessions *sessions, struct session *session,
                       enum session_state state);
void sessions_queue_command(struct sessions *sessions, const Sl__Command *command);
void session_end(struct sessions *sessions, struct session *session, Sl__Reason reason);

/* messages.c */
void session_read_messages(struct sessions *sessions, struct session *session);

/* login.c */
void login_request(struct sessions *sessions, struct session *session, const Sl__Login *login);
bool login_begin_load(struct sessions *sessions, struct session *session);
void login_admit_loaded(struct sessions *sessions);
void login_forget(struct sessions *sessions, struct session *session, bool player_stays);

/* reasons.c: for a counter's label, and for people. NULL for a number that is no reason. */
const char *reason_label(unsigned reason);
const char *reason_detail(Sl__Reason reason);
bool reason_is_routine(Sl__Reason reason);
