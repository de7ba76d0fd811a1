#include <net/websocket.h>

#include <stdio.h>
#include <strings.h>

#include <event2/bufferevent.h>
#include <sha1.h>
#include <sodium.h>
#include <wslay/wslay.h>

#include <common/array.h>
#include <net/http_server.h>

#include "stream_codec.h"

enum {
    KEY_CHARACTERS = 24,
    MAX_UNSENT_CONTROL_FRAMES = 16,
    MAX_EMPTY_FRAMES = 256 /* in a row that carry none of the stream, which no other limit sees */
};

struct websocket {
    struct connection *connection;
    struct evhttp_connection *http; /* idle, but it owns the socket */
    wslay_event_context_ptr wslay;
    const uint8_t *unread;
    size_t unread_bytes;
    uint8_t *unsent; /* gathers a header and its payload into one write */
    bool in_control_frame, got_text;
    uint32_t empty_frame_count;
};

static ssize_t give_input(wslay_event_context_ptr wslay, uint8_t *buffer, size_t capacity,
                          int flags, void *state)
{
    (void)flags;
    struct websocket *websocket = state;
    size_t size = capacity < websocket->unread_bytes ? capacity : websocket->unread_bytes;
    if (size == 0) {
        wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(buffer, websocket->unread, size);
    websocket->unread += size;
    websocket->unread_bytes -= size;
    return (ssize_t)size;
}

static ssize_t take_output(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t size,
                           int flags, void *state)
{
    (void)wslay;
    (void)flags;
    struct websocket *websocket = state;
    append_bytes(&websocket->unsent, bytes, size);
    return (ssize_t)size;
}

static void start_frame(wslay_event_context_ptr wslay,
                        const struct wslay_event_on_frame_recv_start_arg *frame, void *state)
{
    (void)wslay;
    struct websocket *websocket = state;
    websocket->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
    websocket->got_text |= frame->opcode == WSLAY_TEXT_FRAME;
    bool is_empty = websocket->in_control_frame || frame->payload_length == 0;
    websocket->empty_frame_count = is_empty ? websocket->empty_frame_count + 1 : 0;
}

/* Bytes go on as they come, so a message of any size meets just the limits that it would on TCP. */
static void take_chunk(wslay_event_context_ptr wslay,
                       const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *state)
{
    (void)wslay;
    struct websocket *websocket = state;
    if (!websocket->in_control_frame && !websocket->got_text)
        connection_deliver(websocket->connection, chunk->data, chunk->data_length);
}

static void flush(void *state)
{
    struct websocket *websocket = state;
    wslay_event_send(websocket->wslay);
    if (websocket->unsent)
        connection_send(websocket->connection, websocket->unsent, arrlenu(websocket->unsent));
    arrfree(websocket->unsent);
}

static bool decode(void *state, const uint8_t *bytes, size_t size)
{
    struct websocket *websocket = state;
    websocket->unread = bytes;
    websocket->unread_bytes = size;
    return wslay_event_recv(websocket->wslay) == 0 && wslay_event_want_read(websocket->wslay) &&
           !websocket->got_text && websocket->empty_frame_count <= MAX_EMPTY_FRAMES &&
           wslay_event_get_queued_msg_count(websocket->wslay) <= MAX_UNSENT_CONTROL_FRAMES;
}

static void encode(void *state, const uint8_t *bytes, size_t size)
{
    struct websocket *websocket = state;
    const struct wslay_event_msg message = {WSLAY_BINARY_FRAME, bytes, size};
    if (wslay_event_queue_msg(websocket->wslay, &message) == WSLAY_ERR_NOMEM)
        abort_out_of_memory();
    flush(websocket);
}

static void finish(void *state)
{
    struct websocket *websocket = state;
    static const uint8_t binary_only[] = "send binary messages, not text";
    if (websocket->got_text)
        wslay_event_queue_close(websocket->wslay, WSLAY_CODE_UNSUPPORTED_DATA, binary_only,
                                sizeof binary_only - 1);
    else
        wslay_event_queue_close(websocket->wslay, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
    flush(websocket);
}

static void release(void *state)
{
    struct websocket *websocket = state;
    wslay_event_context_free(websocket->wslay);
    evhttp_connection_free(websocket->http);
    free(websocket);
}

/* The handshake's key, or NULL when the request is anything else. */
static const char *handshake_key(struct evhttp_request *request)
{
    const char *upgrade = http_header(request, "Upgrade");
    const char *version = http_header(request, "Sec-WebSocket-Version");
    const char *key = http_header(request, "Sec-WebSocket-Key");
    bool is_valid = evhttp_request_get_command(request) == EVHTTP_REQ_GET && upgrade &&
                    strcasecmp(upgrade, "websocket") == 0 && version &&
                    strcmp(version, "13") == 0 && key && strlen(key) == KEY_CHARACTERS;
    return is_valid ? key : NULL;
}

/* Emscripten's sockets ask for this subprotocol, and give up unless we confirm it. */
static bool offers_binary(struct evhttp_request *request)
{
    const char *list = http_header(request, "Sec-WebSocket-Protocol");
    char *copy = copy_text(list ? list : ""), *rest = copy;
    bool found = false;
    for (const char *item; !found && (item = strtok_r(rest, ", \t", &rest));)
        found = strcmp(item, "binary") == 0;
    free(copy);
    return found;
}

static void answer_handshake(struct connection *connection, const char *key, bool names_binary)
{
    static const char rfc_6455_suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    SHA1_CTX sha1;
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1Init(&sha1);
    SHA1Update(&sha1, (const uint8_t *)key, KEY_CHARACTERS);
    SHA1Update(&sha1, (const uint8_t *)rfc_6455_suffix, strlen(rfc_6455_suffix));
    SHA1Final(digest, &sha1);
    char proof[sodium_base64_ENCODED_LEN(SHA1_DIGEST_LENGTH, sodium_base64_VARIANT_ORIGINAL)];
    sodium_bin2base64(proof, sizeof proof, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL);

    char *answer = format_text("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                               "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n%s\r\n",
                               proof, names_binary ? "Sec-WebSocket-Protocol: binary\r\n" : "");
    connection_send(connection, (const uint8_t *)answer, strlen(answer));
    free(answer);
}

struct connection *websocket_accept(struct connection_pool *pool, struct evhttp_request *request)
{
    static const struct stream_codec codec = {decode, encode, flush, finish, release};
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = give_input,
        .send_callback = take_output,
        .on_frame_recv_start_callback = start_frame,
        .on_frame_recv_chunk_callback = take_chunk,
    };
    const char *key = handshake_key(request);
    if (!key)
        return NULL;
    struct websocket *websocket = allocate_zeroed(1, sizeof *websocket);
    if (wslay_event_context_server_init(&websocket->wslay, &callbacks, websocket) != 0) {
        free(websocket);
        return NULL;
    }
    wslay_event_config_set_no_buffering(websocket->wslay, 1);

    websocket->http = evhttp_request_get_connection(request);
    struct bufferevent *buffered = evhttp_connection_get_bufferevent(websocket->http);
    bufferevent_setcb(buffered, NULL, NULL, NULL, NULL);
    bufferevent_disable(buffered, EV_READ | EV_WRITE);

    websocket->connection = connection_open(pool, bufferevent_getfd(buffered));
    connection_set_codec(websocket->connection, &codec, websocket);
    answer_handshake(websocket->connection, key, offers_binary(request));
    return websocket->connection;
}
