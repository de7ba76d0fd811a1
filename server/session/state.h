/* The data that the session module's files share. A session goes through these states:
 *
 *     CONNECTED -> (VERIFYING ->) QUEUED <-> LOADING -> PLAYING -> ENDED
 *               -> WATCHING
 *
 * In a cluster, one that is LOADING or PLAYING may be LEAVING before it ends.
 */
#pragma once

#include <common/hash_map.h>
#include <common/log.h>
#include <net/connection.h>
#include <proto/arena.h>
#include <proto/session.pb-c.h>
#include <proto/text.h>
#include <session/limits.h>
#include <session/options.h>
#include <tokens/token_checker.h>

#include "address_limits.h"
#include "reasons.h"

enum session_state {
    SESSION_CONNECTED, /* has not sent its login */
    SESSION_VERIFYING, /* its token is being checked */
    SESSION_QUEUED,    /* for its turn with the store */
    SESSION_LOADING,
    SESSION_PLAYING,
    SESSION_WATCHING,
    SESSION_LEAVING, /* for another node, once its hand-off is on disk */
    SESSION_ENDED,   /* until the list is next swept */
    SESSION_STATE_COUNT,
};

/* A session has one token bucket for each. session/limits.h has the numbers. */
enum rate_kind {
    RATE_MESSAGES,
    RATE_CHAT_FLOOD,
    RATE_ACTIONS,
    RATE_CHAT,
    RATE_SOCIAL,
    RATE_REQUESTS,
    RATE_STEERING,
    RATE_MOVES,
    RATE_PONGS,
    RATE_REFUSALS,
    RATE_KIND_COUNT,
};

struct session {
    enum session_state state;
    uint16_t port; /* 0 unless the peer is on loopback */
    bool awaits_proxy_header;
    bool host_is_counted; /* in the address limits */
    uint64_t state_since_tick, last_heard_tick, last_unblocked_tick;
    struct connection *connection;
    struct sync_client *sync_client;
    struct sessions *sessions;

    uint64_t message_count;
    size_t scanned_bytes; /* of the input, in which the pings are answered already */
    size_t skip_bytes;    /* still to come, of a message that is too large */
    struct token_bucket buckets[RATE_KIND_COUNT];

    struct host host;
    char *name, *folded_name;
    char *account;              /* the token's `sub`, or NULL */
    uint8_t key[MAX_KEY_BYTES]; /* wiped once the login is settled */
    size_t key_bytes;
    uint32_t features;
    struct token_check *token_check; /* while VERIFYING */
    uint64_t arrived_ns; /* when it came with a hand-off's ticket, whose secret is in `key`; or 0 */
    struct redirect *redirect; /* while LEAVING */
    uint64_t left_ns;
    uint64_t login_ticket;
    bool may_create;    /* an account, if the name has none */
    bool load_is_stale; /* the player was saved, banned or muted after the load began */
    uint32_t player_id;
    int64_t muted_until_unix_s;
    struct session *prev, *next; /* among the anonymous, or those leaving */
};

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
    struct token_checker *token_checker; /* NULL without a token key */
    struct address_limits address_limits;
    struct hash_map *reserved_names; /* folded */
    struct rate rates[RATE_KIND_COUNT];
    struct rate_clock clock; /* at the start of the latest tick */
    uint64_t tick;
    bool stopping;

    struct session **all;      /* in the order in which they connected */
    struct session *anonymous; /* CONNECTED or VERIFYING; the longest in its state first */
    struct session *leaving;
    struct event *redirect_timer; /* NULL until somebody leaves */
    struct session **by_port;
    struct hash_map *playing; /* by folded name */
    struct session **loading;
    char **departed_names;       /* folded; their leaves are queued or in this tick */
    struct delivery *deliveries; /* scratch */
    uint32_t state_counts[SESSION_STATE_COUNT];

    uint64_t last_login_ticket, saved_through_id;
    uint64_t login_count, message_count, backed_up_count, refused_count, merged_count;
    uint64_t disconnect_counts[REASON_LIMIT];
    struct log_limit drop_warning, proxy_warning;
};
