/* A byte stream to one peer, over TCP or WebSocket. What arrives waits here, up to a limit, until
 * its owner takes it; what is written goes straight to the kernel when it can. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <event2/event.h>

#include <common/address.h>
#include <net/limits.h>

struct connection;

/* What connections of one kind share. Set the first two, and zero the rest. */
struct connection_pool {
    struct event_base *events;
    size_t max_input_bytes; /* reading pauses when this much has not been taken */

    size_t extra_lingering; /* beyond MAX_LINGERING; raise it before closing all at once */
    uint64_t received_bytes, sent_bytes, backlog_bytes;
    struct connection *lingering;
    size_t lingering_count;
    struct send_thread *send_thread;
};

/* From now on, connection_post() may leave its writes to so many other threads. */
void connection_pool_start_write_thread(struct connection_pool *pool, uint32_t thread_count);

/* Starts writing all that was posted. */
void connection_pool_dispatch(struct connection_pool *pool);

uint64_t connection_pool_write_thread_ns(const struct connection_pool *pool);

/* Posts that found the connection's last one still waiting, and so were sent together with it. */
uint64_t connection_pool_joined_count(const struct connection_pool *pool);

/* Once all are closed: runs the event loop while bytes are unsent, for about `patience_ms`,
 * and then cuts off those that linger. */
void connection_pool_drain(struct connection_pool *pool, uint32_t patience_ms);

/* Takes over a non-blocking socket. */
struct connection *connection_open(struct connection_pool *pool, int socket);

/* Lets what was written drain for a moment, and then frees the connection. */
void connection_close(struct connection *connection);

/* Called when input comes or ends, and when a backlog has drained. It may close the connection. */
void connection_on_change(struct connection *connection, void (*changed)(void *), void *context);

/* What has not been taken. It lasts until the next call that reads or takes. */
const uint8_t *connection_input(const struct connection *connection, size_t *size);
void connection_take_input(struct connection *connection, size_t size);

/* Reads now, without waiting for the event loop. */
void connection_poll(struct connection *connection);

/* No more input will come. What came before is still there. */
bool connection_has_ended(const struct connection *connection);

/* What the kernel refuses becomes a backlog, which the caller bounds by not writing more. */
void connection_write(struct connection *connection, const uint8_t *bytes, size_t size);
bool connection_is_backed_up(const struct connection *connection);

/* The same for one of many writes, which may wait for connection_pool_dispatch(). Order is kept. */
void connection_post(struct connection *connection, const uint8_t *bytes, size_t size);

/* Sends what the transport itself owes the peer, such as a WebSocket's pongs. They wait for this
 * call or the next write, so that a peer cannot make us write faster than the tick. */
void connection_flush(struct connection *connection);

struct address connection_peer(const struct connection *connection);

/* For tests: seem backed up, whatever the kernel says. */
void connection_set_stalled(struct connection *connection, bool stalled);

/* Given to connection_write() so far. */
uint64_t connection_written_bytes(const struct connection *connection);

struct kernel_counts {
    uint64_t sent_bytes, sent_segments;
};

/* The kernel's own count of the data that it sent, for checking ours. */
struct kernel_counts connection_kernel_counts(const struct connection *connection);
