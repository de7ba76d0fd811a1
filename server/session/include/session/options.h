/* What the sessions are given. */
#pragma once

#include <event2/event.h>

#include <content/content.h>
#include <session/hooks.h>
#include <store/store.h>
#include <sync/sync.h>
#include <tokens/token_key.h>

/* For all the clients of one address together. 0 is no limit. */
struct address_quota {
    uint32_t connections, new_accounts_per_hour;
};

/* Every pointer outlives the sessions. */
struct sessions_options {
    struct event_base *events;
    struct store *store;
    struct sync *sync;
    const struct content *content;
    const struct token_key *token_key; /* NULL: players log in with a name and a key */
    uint8_t **commands;                /* a growable array of framed Commands, for the next tick */
    uint64_t (*clock_ns)(void);        /* NULL: time passes by ticks, as in lock-step */
    struct session_hooks cluster;      /* zeroed on a lone server */
    uint32_t tick_hz;
    uint32_t max_clients;
    struct address_quota address_quota;
    bool allow_spectators;
    bool behind_proxy; /* believe the PROXY protocol and X-Forwarded-For */
    bool write_thread; /* a large tick's frames are written beside the next tick */
};
