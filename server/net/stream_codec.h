/* How a protocol such as WebSocket sits between a connection's owner and its socket. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct connection;

struct stream_codec {
    /* Bytes from the socket, to be passed to connection_deliver(). False ends the input. */
    bool (*decode)(void *state, const uint8_t *bytes, size_t size);
    /* Bytes from the owner, to be passed to connection_send(). */
    void (*encode)(void *state, const uint8_t *bytes, size_t size);
    /* Sends any replies of the codec's own. */
    void (*flush)(void *state);
    /* The owner has closed the connection. */
    void (*finish)(void *state);
    /* Frees the state, and closes the socket. */
    void (*release)(void *state);
};

void connection_set_codec(struct connection *connection, const struct stream_codec *codec,
                          void *state);
void connection_deliver(struct connection *connection, const uint8_t *bytes, size_t size);
void connection_send(struct connection *connection, const uint8_t *bytes, size_t size);
