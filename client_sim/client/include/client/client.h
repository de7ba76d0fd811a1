/* One simulated player: a non-blocking TCP connection, and the mirror of what it was told.
 * The caller brings the event loop, and pings a client that has had nothing to say. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/address.h>
#include <common/failure.h>
#include <mirror/mirror.h>
#include <netsim/delay_line.h>
#include <proto/session.pb-c.h>

enum {
    CLIENT_PING_INTERVAL_S = 20, /* well within the server's patience with a silent client */
    CLIENT_MAX_UNSENT_BYTES = 1 << 20,
    CLIENT_MAX_UNPACKED_BYTES = 256 << 20, /* of one frame, once decoded */
    CLIENT_WAIT_LIMIT_S = 60               /* for the calls that block, without any progress */
};

struct client;

/* Scratch memory that all the clients of one thread share. It outlives them. */
struct client_buffers;

struct client_buffers *client_buffers_create(void);
void client_buffers_destroy(struct client_buffers *buffers);

/* Starts to connect, and doesn't wait: a refusal ends the client later, with CLIENT_UNREACHABLE.
 * NULL when this machine has no socket to give. `listener` may be NULL. */
struct client *client_connect(const struct address *server, struct client_buffers *buffers,
                              const struct mirror_listener *listener, struct failure *failure);
void client_destroy(struct client *client);

/* Drops the connection. The mirror and the traffic figures stay readable. */
void client_close(struct client *client);

/* ---- Sending. What the socket won't take waits for a flush; an ended client sends none. ---- */

/* A sum of Features, for the login to ask for. */
void client_want_features(struct client *client, uint32_t features);

/* The key derives from the name and the secret, so the same pair can log in again. */
void client_log_in(struct client *client, const char *name, const char *key_secret);
void client_log_in_with_ticket(struct client *client, const char *name, const char *key_secret,
                               struct bytes ticket);
void client_send_intent(struct client *client, const Sl__Intent *intent);
void client_ping(struct client *client);
void client_send(struct client *client, const Sl__ClientMessage *message);

/* Sends what has been written through mirror_library(), as by sl_client_request(). */
void client_send_library_output(struct client *client);

/* Unframed, and not counted as a message. */
void client_send_raw(struct client *client, struct bytes bytes);

/* While this is true, flush whenever the socket is writable. */
bool client_has_unsent(const struct client *client);
void client_flush(struct client *client);

/* ---- Reading. Each returns false once the client has ended. ---- */

/* One recv, for a level-triggered event loop. Applies every whole frame to the mirror. */
bool client_read(struct client *client);

/* From now on its frames are read and counted, but its mirror stays as it is. */
void client_stop_decoding(struct client *client);

/* Calls `on_frame` with each whole frame, without its length, once the mirror has had it. */
void client_tap(struct client *client, void (*on_frame)(void *context, struct bytes frame),
                void *context);

/* These two block, and flush meanwhile. The first stops at exactly this many bytes since
 * connecting; with UINT64_MAX it reads until the server closes the connection. */
bool client_read_until(struct client *client, uint64_t received_bytes);
bool client_finish_sending(struct client *client);

/* ---- A simulated network, in real time. The calls that block are not for use with it. ---- */

/* From now on, bytes in both directions wait for client_deliver(). */
void client_simulate_network(struct client *client, struct network network, uint64_t seed,
                             uint32_t number);

/* Passes on what is due. Returns when more will be, or UINT64_MAX if nothing is on its way. */
uint64_t client_deliver(struct client *client, uint64_t now_ns);

/* ---- What became of it ---- */

enum client_state {
    CLIENT_OPEN,
    CLIENT_CLOSED,      /* by client_close() */
    CLIENT_UNREACHABLE, /* it never connected */
    CLIENT_DISMISSED,   /* with a reason, which mirror_bye() gives */
    CLIENT_LOST,        /* in any other way */
};

/* Bytes are payload, length prefixes included. Wire bytes suppose that each message or frame is
 * written by itself and cut to fit an MTU of 1,500, with 52 bytes for TCP and IP on every piece. */
struct client_traffic {
    uint64_t sent_messages, sent_bytes, sent_wire_bytes;
    uint64_t received_frames, received_bytes, received_wire_bytes;
    uint64_t framed_bytes; /* those received that made whole frames */
};

/* Of one message or frame, as above. */
uint64_t client_wire_bytes(size_t payload_bytes);

enum client_state client_state(const struct client *client);

/* For people, such as "the server said SERVER_FULL". NULL while it is open. */
const char *client_end_cause(const struct client *client);

struct client_traffic client_traffic(const struct client *client);
const struct mirror *client_mirror(const struct client *client);

/* The control channel names a client by this. */
uint16_t client_local_port(const struct client *client);

/* Stays valid, even after the client has ended, until client_close() or client_destroy(). */
int client_socket(const struct client *client);
