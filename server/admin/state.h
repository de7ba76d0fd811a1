/* The data that the admin module's files share. */
#pragma once

#include <jansson.h>
#include <sodium.h>

#include <admin/options.h>
#include <common/log.h>
#include <net/http_server.h>

/* A reply that says "done", and so waits until that is on disk. */
struct held_reply {
    struct evhttp_request *request;
    json_t *body;
    uint64_t sanction_serial; /* 0 for one that waits for the store to close */
};

struct admin {
    struct admin_options options;
    uint8_t token_hash[crypto_generichash_BYTES];
    struct http_server *http;
    struct held_reply *held;
    struct event *poll_store;
    size_t unwritten_count; /* of the replies that admin_stop() sent */
    bool stopped;
    struct log_limit token_warning;
};
