/* Turns one request's bytes into its reply's. It knows nothing of sockets. */
#pragma once

#include <proto/arena.h>

#include "queries.h"

enum {
    MAX_REQUEST_BYTES = 32 << 20,
    MAX_UNPACKED_BYTES = 128 << 20,
    MAX_ANSWER_IDS = 10000000, /* in one reply */
};

/* All that the service keeps for one client. It must not move. */
struct client {
    struct hosted_world world;
    struct query_buffers buffers;
    struct arena arena;
};

void client_init(struct client *client, size_t max_world_bytes);
void client_release(struct client *client);

/* Appends a framed reply to an array of common/array.h. False if the request was malformed, which
 * the reply then says, and the connection must end. */
bool serve_request(struct client *client, struct bytes body, uint8_t **output);

/* Appends a framed reply that has only an error. */
void append_error(uint8_t **output, const char *error);
