#include <client/client.h>

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include <sodium.h>

#include <common/array.h>
#include <common/clock.h>

enum {
    READ_BUFFER_BYTES = 256 << 10,
    SEGMENT_HEADER_BYTES = 52,
    SEGMENT_PAYLOAD_BYTES = 1500 - SEGMENT_HEADER_BYTES,
    KEY_BYTES = 32
};

struct client_buffers {
    struct arena arena;
    uint8_t received[READ_BUFFER_BYTES];
};

struct client {
    int socket;
    uint16_t local_port;
    uint32_t features;
    bool has_connected, skips_frames;
    enum client_state state;
    char *end_cause;
    struct client_buffers *buffers;
    struct mirror *mirror;
    uint8_t *unsent;        /* growable */
    uint8_t *partial_frame; /* growable; NULL between frames, so that a crowd stays small */
    struct client_traffic traffic;
    struct delay_line *upstream, *downstream; /* NULL on a real network */
    void (*on_frame)(void *context, struct bytes frame);
    void *tap_context;
};

struct client_buffers *client_buffers_create(void)
{
    struct client_buffers *buffers = allocate_zeroed(1, sizeof *buffers);
    buffers->arena.max_bytes = CLIENT_MAX_UNPACKED_BYTES;
    return buffers;
}

void client_buffers_destroy(struct client_buffers *buffers)
{
    if (buffers)
        arena_free(&buffers->arena);
    free(buffers);
}

/* Keeps the first cause, and returns false for the readers to pass on. */
static bool end(struct client *client, enum client_state state, const char *cause)
{
    if (client->state == CLIENT_OPEN) {
        client->state = state;
        client->end_cause = copy_text(cause);
        arrfree(client->unsent);
    }
    return false;
}

static bool end_with_error(struct client *client, int error)
{
    return end(client, client->has_connected ? CLIENT_LOST : CLIENT_UNREACHABLE, strerror(error));
}

static bool end_with_bye(struct client *client, const Sl__Bye *bye)
{
    const ProtobufCEnumValue *reason =
        protobuf_c_enum_descriptor_get_value(&sl__reason__descriptor, (int)bye->reason);
    char *cause = format_text("the server said %s%s%s",
                              reason ? reason->name + strlen("REASON_") : "a reason new to us",
                              *bye->detail ? ": " : "", bye->detail);
    end(client, CLIENT_DISMISSED, cause);
    free(cause);
    return false;
}

struct client *client_connect(const struct address *server, struct client_buffers *buffers,
                              const struct mirror_listener *listener, struct failure *failure)
{
    int fd = socket(server->storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        failed(failure, "cannot open a socket: %s", strerror(errno));
        return NULL;
    }
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    struct client *client = allocate_zeroed(1, sizeof *client);
    client->socket = fd;
    client->buffers = buffers;
    client->mirror = mirror_create(listener ? listener : &(struct mirror_listener){0});
    if (connect(fd, address_raw(server), server->size) != 0 && errno != EINPROGRESS)
        end_with_error(client, errno);
    struct address local = address_of_socket(fd);
    client->local_port = address_port(&local);
    return client;
}

void client_close(struct client *client)
{
    end(client, CLIENT_CLOSED, "it closed its connection");
    if (client->socket >= 0)
        close(client->socket);
    client->socket = -1;
}

void client_destroy(struct client *client)
{
    if (!client)
        return;
    client_close(client);
    mirror_destroy(client->mirror);
    arrfree(client->partial_frame);
    if (client->upstream) {
        delay_line_destroy(client->upstream);
        delay_line_destroy(client->downstream);
    }
    free(client->end_cause);
    free(client);
}

/* ---- Sending ---- */

uint64_t client_wire_bytes(size_t payload_bytes)
{
    size_t segments = (payload_bytes + SEGMENT_PAYLOAD_BYTES - 1) / SEGMENT_PAYLOAD_BYTES;
    return payload_bytes + segments * SEGMENT_HEADER_BYTES;
}

bool client_has_unsent(const struct client *client)
{
    return arrlenu(client->unsent) > 0;
}

void client_flush(struct client *client)
{
    if (!client_has_unsent(client))
        return;
    ssize_t sent = send(client->socket, client->unsent, arrlenu(client->unsent), MSG_NOSIGNAL);
    if (sent >= 0) {
        client->has_connected = true;
        arrdeln(client->unsent, 0, (size_t)sent);
    } else if (errno == EPIPE || errno == ECONNRESET) {
        /* The server has hung up. Its reason may still be waiting, so reading ends the client. */
        client->has_connected = true;
        arrclear(client->unsent);
    } else if (errno != EAGAIN && errno != EINTR) {
        end_with_error(client, errno);
    }
}

/* Counts and sends what was just put behind the first `earlier_bytes` of the unsent. */
static void send_appended(struct client *client, size_t earlier_bytes)
{
    size_t size = arrlenu(client->unsent) - earlier_bytes;
    client->traffic.sent_bytes += size;
    client->traffic.sent_wire_bytes += client_wire_bytes(size);
    if (client->upstream) {
        delay_line_push(client->upstream, (struct bytes){client->unsent + earlier_bytes, size},
                        monotonic_ns());
        arrsetlen(client->unsent, earlier_bytes);
    }
    client_flush(client);
    if (arrlenu(client->unsent) > CLIENT_MAX_UNSENT_BYTES)
        end(client, CLIENT_LOST, "the server has stopped reading");
}

void client_send(struct client *client, const Sl__ClientMessage *message)
{
    if (client->state != CLIENT_OPEN)
        return;
    size_t earlier_bytes = arrlenu(client->unsent);
    frame_append(&client->unsent, &message->base);
    client->traffic.sent_messages++;
    send_appended(client, earlier_bytes);
}

void client_send_raw(struct client *client, struct bytes bytes)
{
    if (client->state != CLIENT_OPEN)
        return;
    size_t earlier_bytes = arrlenu(client->unsent);
    append_bytes(&client->unsent, bytes.data, bytes.size);
    send_appended(client, earlier_bytes);
}

void client_send_library_output(struct client *client)
{
    struct sl_client *library = mirror_library(client->mirror);
    struct sl_bytes output = sl_client_output(library);
    struct bytes rest = {output.data, output.size}, body;
    for (struct bytes message = rest; frame_take(&rest, rest.size, &body) == FRAME_READY;
         message = rest) {
        client->traffic.sent_messages += client->state == CLIENT_OPEN;
        client_send_raw(client, (struct bytes){message.data, message.size - rest.size});
    }
    sl_client_mark_sent(library, output.size);
}

void client_want_features(struct client *client, uint32_t features)
{
    client->features = features;
}

static void derive_key(uint8_t key[KEY_BYTES], const char *name, const char *secret)
{
    if (sodium_init() < 0)
        abort();
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, KEY_BYTES);
    /* The NUL keeps ("ab", "c") apart from ("a", "bc"). */
    crypto_generichash_update(&hash, (const uint8_t *)secret, strlen(secret) + 1);
    crypto_generichash_update(&hash, (const uint8_t *)name, strlen(name));
    crypto_generichash_final(&hash, key, KEY_BYTES);
}

void client_log_in(struct client *client, const char *name, const char *key_secret)
{
    client_log_in_with_ticket(client, name, key_secret, (struct bytes){0});
}

void client_log_in_with_ticket(struct client *client, const char *name, const char *key_secret,
                               struct bytes ticket)
{
    uint8_t key[KEY_BYTES];
    derive_key(key, name, key_secret);
    sl_client_log_in(mirror_library(client->mirror),
                     &SL_LOGIN(.name = name, .key = {key, sizeof key}, .features = client->features,
                               .ticket = {ticket.data, ticket.size}));
    client_send_library_output(client);
}

void client_send_intent(struct client *client, const Sl__Intent *intent)
{
    Sl__ClientMessage message = SL__CLIENT_MESSAGE__INIT;
    message.body_case = SL__CLIENT_MESSAGE__BODY_INTENT;
    message.intent = (Sl__Intent *)intent;
    client_send(client, &message);
}

void client_ping(struct client *client)
{
    Sl__ClientMessage message = SL__CLIENT_MESSAGE__INIT;
    message.body_case = SL__CLIENT_MESSAGE__BODY_PING;
    message.ping = &(Sl__Ping)SL__PING__INIT;
    client_send(client, &message);
}

/* ---- Reading ---- */

/* Returns the bytes left over, which start a frame that is still on its way. */
static struct bytes apply_frames(struct client *client, struct bytes stream)
{
    double now_ms = (double)monotonic_ns() / NS_PER_MS;
    while (client->state == CLIENT_OPEN) {
        struct bytes whole = stream, frame;
        enum frame_status status = frame_take(&stream, MAX_SERVER_FRAME_BYTES, &frame);
        if (status == FRAME_TOO_LARGE)
            end(client, CLIENT_LOST, "the server sent a frame over the size limit");
        if (status != FRAME_READY)
            break;
        whole.size -= stream.size;
        client->traffic.received_frames++;
        client->traffic.framed_bytes += whole.size;
        client->traffic.received_wire_bytes += client_wire_bytes(whole.size);
        if (!client->skips_frames)
            mirror_receive(client->mirror, whole, now_ms, &client->buffers->arena);
        if (client->on_frame)
            client->on_frame(client->tap_context, frame);
        if (mirror_bye(client->mirror))
            end_with_bye(client, mirror_bye(client->mirror));
    }
    return stream;
}

static void take_received(struct client *client, struct bytes received)
{
    if (!client->partial_frame) {
        struct bytes rest = apply_frames(client, received);
        append_bytes(&client->partial_frame, rest.data, rest.size);
        return;
    }
    append_bytes(&client->partial_frame, received.data, received.size);
    size_t size = arrlenu(client->partial_frame);
    struct bytes rest = apply_frames(client, (struct bytes){client->partial_frame, size});
    if (rest.size == 0)
        arrfree(client->partial_frame);
    else if (rest.size < size)
        arrdeln(client->partial_frame, 0, size - rest.size);
}

static void take_delayed(struct client *client, uint64_t now_ns)
{
    struct bytes due = delay_line_take(client->downstream, now_ns);
    if (due.size)
        take_received(client, due);
}

/* Returns false when the socket had nothing. */
static bool receive(struct client *client, uint64_t max_bytes)
{
    uint8_t *buffer = client->buffers->received;
    size_t capacity = max_bytes < READ_BUFFER_BYTES ? (size_t)max_bytes : READ_BUFFER_BYTES;
    ssize_t size = recv(client->socket, buffer, capacity, 0);
    int error = errno;
    if (size < 0 && (error == EAGAIN || error == EINTR))
        return false;
    if (size <= 0 && client->downstream)
        take_delayed(client, UINT64_MAX - 1); /* the server's reason may be among it */
    if (size == 0)
        return end(client, CLIENT_LOST, "the server closed the connection without a reason");
    if (size < 0)
        return end_with_error(client, error);
    client->has_connected = true;
    client->traffic.received_bytes += (uint64_t)size;
    if (client->downstream)
        delay_line_push(client->downstream, (struct bytes){buffer, (size_t)size}, monotonic_ns());
    else
        take_received(client, (struct bytes){buffer, (size_t)size});
    return true;
}

bool client_read(struct client *client)
{
    if (client->state == CLIENT_OPEN)
        receive(client, READ_BUFFER_BYTES);
    return client->state == CLIENT_OPEN;
}

void client_stop_decoding(struct client *client)
{
    client->skips_frames = true;
}

void client_tap(struct client *client, void (*on_frame)(void *context, struct bytes frame),
                void *context)
{
    client->on_frame = on_frame;
    client->tap_context = context;
}

static void wait_and_flush(struct client *client, bool for_input)
{
    struct pollfd wanted = {
        .fd = client->socket,
        .events = (short)((for_input ? POLLIN : 0) | (client_has_unsent(client) ? POLLOUT : 0))};
    if (poll(&wanted, 1, CLIENT_WAIT_LIMIT_S * 1000) == 0)
        end(client, CLIENT_LOST, "it waited too long for the server");
    client_flush(client);
}

bool client_read_until(struct client *client, uint64_t received_bytes)
{
    while (client->state == CLIENT_OPEN && client->traffic.received_bytes < received_bytes) {
        bool got_some = receive(client, received_bytes - client->traffic.received_bytes);
        if (!got_some && client->state == CLIENT_OPEN)
            wait_and_flush(client, true);
    }
    return client->state == CLIENT_OPEN;
}

bool client_finish_sending(struct client *client)
{
    while (client_has_unsent(client))
        wait_and_flush(client, false);
    return client->state == CLIENT_OPEN;
}

/* ---- A simulated network ---- */

void client_simulate_network(struct client *client, struct network network, uint64_t seed,
                             uint32_t number)
{
    client->upstream = delay_line_create(network, seed, 2 * (uint64_t)number);
    client->downstream = delay_line_create(network, seed, 2 * (uint64_t)number + 1);
}

uint64_t client_deliver(struct client *client, uint64_t now_ns)
{
    take_delayed(client, now_ns);
    if (client->state != CLIENT_OPEN)
        return UINT64_MAX;
    struct bytes due = delay_line_take(client->upstream, now_ns);
    append_bytes(&client->unsent, due.data, due.size);
    client_flush(client);
    uint64_t up_ns = delay_line_next_due_ns(client->upstream);
    uint64_t down_ns = delay_line_next_due_ns(client->downstream);
    return up_ns < down_ns ? up_ns : down_ns;
}

/* ---- What became of it ---- */

enum client_state client_state(const struct client *client)
{
    return client->state;
}

const char *client_end_cause(const struct client *client)
{
    return client->end_cause;
}

struct client_traffic client_traffic(const struct client *client)
{
    return client->traffic;
}

const struct mirror *client_mirror(const struct client *client)
{
    return client->mirror;
}

uint16_t client_local_port(const struct client *client)
{
    return client->local_port;
}

int client_socket(const struct client *client)
{
    return client->socket;
}
