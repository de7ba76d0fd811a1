#include "connection.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>

#include <common/array.h>
#include <common/log.h>
#include <common/thread.h>

#include "requests.h"

struct connection {
    struct service *service;
    int socket_fd;
    struct client client;
    bool is_input_over; /* it closes once the requests that have arrived are answered */
    bool is_refused;    /* it closes once the reply that says why has been sent */
};

static void close_stream(struct bufferevent *stream)
{
    event_base_loopbreak(bufferevent_get_base(stream));
}

/* Leaves the input in pieces until it is sure to hold a whole frame. */
static enum frame_status peek_frame(struct evbuffer *input, struct bytes *body, size_t *frame_bytes)
{
    uint8_t start[MAX_VARINT_BYTES] = {0};
    size_t size = evbuffer_get_length(input), body_bytes = 0;
    evbuffer_copyout(input, start, sizeof start);
    for (size_t i = 0; i < sizeof start && (i == 0 || start[i - 1] & 0x80); i++)
        body_bytes |= (size_t)(start[i] & 0x7F) << 7 * i;
    if (size <= body_bytes && body_bytes <= MAX_REQUEST_BYTES)
        return FRAME_INCOMPLETE;

    /* Joining all of it would copy the requests that were sent ahead once for each. */
    if (size > body_bytes + MAX_VARINT_BYTES)
        size = body_bytes + MAX_VARINT_BYTES;
    struct bytes rest = {evbuffer_pullup(input, (ev_ssize_t)size), size};
    enum frame_status status = frame_take(&rest, MAX_REQUEST_BYTES, body);
    *frame_bytes = size - rest.size;
    return status;
}

/* Runs when bytes have come, and when all of a reply has gone. A request waits until the reply
 * before it has been sent, so a client that doesn't read holds only one. */
static void serve_next(struct bufferevent *stream, void *context)
{
    struct connection *connection = context;
    struct evbuffer *input = bufferevent_get_input(stream);
    if (evbuffer_get_length(bufferevent_get_output(stream)) > 0)
        return;

    struct bytes body;
    size_t frame_bytes = 0;
    enum frame_status status =
        connection->is_refused ? FRAME_INCOMPLETE : peek_frame(input, &body, &frame_bytes);
    if (status == FRAME_INCOMPLETE) {
        if (connection->is_refused || connection->is_input_over)
            close_stream(stream);
        return;
    }
    uint8_t *reply = NULL;
    if (status == FRAME_TOO_LARGE)
        append_error(&reply, "the request is larger than 32 MiB");
    connection->is_refused =
        status == FRAME_TOO_LARGE || !serve_request(&connection->client, body, &reply);
    evbuffer_drain(input, frame_bytes);
    if (bufferevent_write(stream, reply, arrlenu(reply)) != 0)
        close_stream(stream);
    arrfree(reply);
}

static void on_event(struct bufferevent *stream, short what, void *context)
{
    struct connection *connection = context;
    connection->is_input_over = true;
    if (what == (BEV_EVENT_EOF | BEV_EVENT_READING))
        serve_next(stream, connection);
    else
        close_stream(stream);
}

static void *run(void *argument)
{
    struct connection *connection = argument;
    struct event_base *base = event_base_new();
    struct bufferevent *stream =
        base ? bufferevent_socket_new(base, connection->socket_fd, 0) : NULL;
    if (stream) {
        bufferevent_setcb(stream, serve_next, serve_next, on_event, connection);
        bufferevent_setwatermark(stream, EV_READ, 0, MAX_REQUEST_BYTES + MAX_VARINT_BYTES);
        bufferevent_set_max_single_write(stream, MAX_REQUEST_BYTES);
        bufferevent_enable(stream, EV_READ);
        event_base_dispatch(base);
        bufferevent_free(stream);
    }
    if (base)
        event_base_free(base);
    client_release(&connection->client);
    connection->service->connection_count--;
    close(connection->socket_fd);
    free(connection);
    return NULL;
}

static void turn_away(int socket_fd, const char *reason)
{
    static struct log_limit limit;
    log_limited_warning(&limit, "turned a client away: %s", reason);
    uint8_t *reply = NULL;
    append_error(&reply, reason);
    send(socket_fd, reply, arrlenu(reply), MSG_NOSIGNAL);
    arrfree(reply);
    close(socket_fd);
}

void connection_start(struct service *service, int socket_fd)
{
    if (service->connection_count >= service->max_connections) {
        turn_away(socket_fd, "the service has as many connections as --max-connections allows");
        return;
    }
    /* Keep-alive frees the world of a client whose machine has vanished. */
    const int on = 1;
    setsockopt(socket_fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(socket_fd, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);

    struct connection *connection = allocate_zeroed(1, sizeof *connection);
    connection->service = service;
    connection->socket_fd = socket_fd;
    client_init(&connection->client, service->max_world_bytes);
    service->connection_count++;
    pthread_t thread;
    if (thread_start(&thread, run, connection) == 0) {
        pthread_detach(thread);
        return;
    }
    service->connection_count--;
    free(connection);
    turn_away(socket_fd, "the service cannot start another thread");
}
