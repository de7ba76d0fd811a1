#include <net/connection.h>

#include <errno.h>
#include <linux/sockios.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <utlist.h>

#include <common/array.h>
#include <common/clock.h>

#include "send_thread.h"
#include "stream_codec.h"

enum {
    READ_BYTES = 16 << 10,
    MAX_DISCARDED_BYTES = 256 << 10,
    DRAIN_POLL_US = 10000,
    POSTED_POLL_US = 10000,
};

struct connection {
    struct connection_pool *pool;
    int socket;
    struct event *readable, *writable;
    struct event *linger_timeout; /* only once closed */
    uint8_t *input;
    uint8_t *backlog;
    size_t backlog_start;
    uint64_t written_bytes, discarded_bytes;
    struct send_stream posted;
    bool input_ended, output_failed, stalled;
    bool awaits_write_thread; /* it was closed while that had bytes of ours */
    void (*changed)(void *);
    void *context;
    const struct stream_codec *codec;
    void *codec_state;
    struct connection *prev, *next; /* among the lingering */
};

static bool would_block(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static size_t backlog_bytes(const struct connection *connection)
{
    return arrlenu(connection->backlog) - connection->backlog_start;
}

static void drop_backlog(struct connection *connection)
{
    connection->pool->backlog_bytes -= backlog_bytes(connection);
    connection->backlog_start = 0;
    arrfree(connection->backlog);
    event_del(connection->writable);
}

static void release(struct connection *connection)
{
    if (connection->pool->send_thread)
        send_thread_finish(connection->pool->send_thread, &connection->posted);
    DL_DELETE(connection->pool->lingering, connection);
    connection->pool->lingering_count--;
    drop_backlog(connection);
    event_free(connection->readable);
    event_free(connection->writable);
    event_free(connection->linger_timeout);
    if (connection->codec)
        connection->codec->release(connection->codec_state);
    else
        close(connection->socket);
    free(connection);
}

/* Moves a closed connection along, and tells an open one's owner. Either may free it. */
static void settle(struct connection *connection)
{
    if (!connection->linger_timeout) {
        if (connection->changed)
            connection->changed(connection->context);
    } else if (backlog_bytes(connection) == 0 && !connection->awaits_write_thread) {
        if (connection->input_ended)
            release(connection);
        else
            shutdown(connection->socket, SHUT_WR);
    }
}

/* ---- Reading ---- */

void connection_deliver(struct connection *connection, const uint8_t *bytes, size_t size)
{
    connection->pool->received_bytes += size;
    append_bytes(&connection->input, bytes, size);
}

static bool has_room(const struct connection *connection)
{
    return arrlenu(connection->input) < connection->pool->max_input_bytes &&
           connection->discarded_bytes < MAX_DISCARDED_BYTES;
}

static void accept_bytes(struct connection *connection, const uint8_t *bytes, size_t size)
{
    if (connection->linger_timeout)
        connection->discarded_bytes += size;
    else if (!connection->codec)
        connection_deliver(connection, bytes, size);
    else if (!connection->codec->decode(connection->codec_state, bytes, size))
        connection->input_ended = true;
}

void connection_poll(struct connection *connection)
{
    if (connection->input_ended || !has_room(connection))
        return;
    uint8_t bytes[READ_BYTES];
    size_t room = connection->pool->max_input_bytes - arrlenu(connection->input);
    ssize_t size = recv(connection->socket, bytes, room < sizeof bytes ? room : sizeof bytes, 0);
    if (size > 0)
        accept_bytes(connection, bytes, (size_t)size);
    else if (size == 0 || !would_block())
        connection->input_ended = true;
    if (connection->input_ended || !has_room(connection))
        event_del(connection->readable);
}

static void on_readable(evutil_socket_t socket, short what, void *connection)
{
    (void)socket;
    (void)what;
    connection_poll(connection);
    settle(connection);
}

const uint8_t *connection_input(const struct connection *connection, size_t *size)
{
    *size = arrlenu(connection->input);
    return connection->input;
}

void connection_take_input(struct connection *connection, size_t size)
{
    if (size == 0)
        return;
    bool was_paused = !has_room(connection);
    arrdeln(connection->input, 0, size);
    if (was_paused && !connection->input_ended)
        event_add(connection->readable, NULL);
}

bool connection_has_ended(const struct connection *connection)
{
    return connection->input_ended;
}

/* ---- Writing ---- */

/* Returns how much is dealt with. After a failure that is everything, and reading finds the end. */
static size_t send_some(struct connection *connection, const uint8_t *bytes, size_t size)
{
    if (connection->output_failed)
        return size;
    ssize_t sent = send(connection->socket, bytes, size, MSG_NOSIGNAL);
    if (sent >= 0)
        return (size_t)sent;
    if (would_block())
        return 0;
    /* The socket may outlive the error, and what followed a gap would be misread. */
    shutdown(connection->socket, SHUT_WR);
    connection->output_failed = true;
    return size;
}

/* A bufferevent would cost two epoll_ctl calls for each write. This costs them only on backlog. */
void connection_send(struct connection *connection, const uint8_t *bytes, size_t size)
{
    size_t sent = connection->backlog ? 0 : send_some(connection, bytes, size);
    if (sent == size)
        return;
    append_bytes(&connection->backlog, bytes + sent, size - sent);
    connection->pool->backlog_bytes += size - sent;
    event_add(connection->writable, NULL);
}

static void on_writable(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct connection *connection = context;
    size_t sent = send_some(connection, connection->backlog + connection->backlog_start,
                            backlog_bytes(connection));
    connection->backlog_start += sent;
    connection->pool->backlog_bytes -= sent;
    if (backlog_bytes(connection) == 0) {
        drop_backlog(connection);
        settle(connection);
    }
}

static void count_written(struct connection *connection, size_t size)
{
    connection->written_bytes += size;
    connection->pool->sent_bytes += size;
}

void connection_write(struct connection *connection, const uint8_t *bytes, size_t size)
{
    count_written(connection, size);
    struct send_thread *send_thread = connection->pool->send_thread;
    if (send_thread && send_thread_follow(send_thread, &connection->posted, bytes, size))
        return;
    if (connection->codec)
        connection->codec->encode(connection->codec_state, bytes, size);
    else
        connection_send(connection, bytes, size);
}

void connection_post(struct connection *connection, const uint8_t *bytes, size_t size)
{
    struct send_thread *send_thread = connection->pool->send_thread;
    if (send_thread)
        send_thread_recall(send_thread);
    if (send_thread && !connection->codec && !connection->backlog &&
        send_thread_add(send_thread, &connection->posted, bytes, size))
        count_written(connection, size);
    else
        connection_write(connection, bytes, size);
}

void connection_flush(struct connection *connection)
{
    if (connection->codec && !connection->backlog)
        connection->codec->flush(connection->codec_state);
}

static void take_back_unsent(void *connection, const uint8_t *bytes, size_t size)
{
    connection_send(connection, bytes, size);
}

void connection_pool_start_write_thread(struct connection_pool *pool, uint32_t thread_count)
{
    pool->send_thread = send_thread_create(pool->events, thread_count, take_back_unsent);
}

void connection_pool_dispatch(struct connection_pool *pool)
{
    if (pool->send_thread)
        send_thread_start_batch(pool->send_thread);
}

uint64_t connection_pool_write_thread_ns(const struct connection_pool *pool)
{
    return pool->send_thread ? send_thread_busy_ns(pool->send_thread) : 0;
}

uint64_t connection_pool_joined_count(const struct connection_pool *pool)
{
    return pool->send_thread ? send_thread_joined_count(pool->send_thread) : 0;
}

bool connection_is_backed_up(const struct connection *connection)
{
    return connection->backlog || connection->stalled;
}

struct address connection_peer(const struct connection *connection)
{
    return address_of_peer(connection->socket);
}

void connection_set_stalled(struct connection *connection, bool stalled)
{
    connection->stalled = stalled;
}

uint64_t connection_written_bytes(const struct connection *connection)
{
    return connection->written_bytes;
}

struct kernel_counts connection_kernel_counts(const struct connection *connection)
{
    struct tcp_info info = {0};
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return (struct kernel_counts){info.tcpi_bytes_sent - info.tcpi_bytes_retrans,
                                  info.tcpi_data_segs_out - info.tcpi_total_retrans};
}

/* ---- Opening and closing ---- */

struct connection *connection_open(struct connection_pool *pool, int socket)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* Left alone, the kernel would hold megabytes for a peer that has stopped reading. */
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));

    struct connection *connection = allocate_zeroed(1, sizeof *connection);
    *connection = (struct connection){
        .pool = pool,
        .socket = socket,
        .posted = {.owner = connection, .socket = socket},
        .readable = event_new(pool->events, socket, EV_READ | EV_PERSIST, on_readable, connection),
        .writable = event_new(pool->events, socket, EV_WRITE | EV_PERSIST, on_writable, connection),
    };
    event_add(connection->readable, NULL);
    return connection;
}

void connection_set_codec(struct connection *connection, const struct stream_codec *codec,
                          void *state)
{
    connection->codec = codec;
    connection->codec_state = state;
}

void connection_on_change(struct connection *connection, void (*changed)(void *), void *context)
{
    connection->changed = changed;
    connection->context = context;
}

/* The time to linger starts once the write thread has let go. To wait for that here would hold up a
 * tick for everyone else's sends. */
static void start_linger_timeout(struct connection *connection)
{
    const struct send_thread *send_thread = connection->pool->send_thread;
    connection->awaits_write_thread =
        send_thread && send_thread_has(send_thread, &connection->posted);
    struct timeval poll = {.tv_usec = POSTED_POLL_US}, linger = {.tv_sec = LINGER_S};
    evtimer_add(connection->linger_timeout, connection->awaits_write_thread ? &poll : &linger);
}

static void on_linger_timeout(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct connection *connection = context;
    if (connection->awaits_write_thread) {
        start_linger_timeout(connection);
        settle(connection);
    } else {
        release(connection);
    }
}

/* Closing a socket with unread input resets it, and the peer may never read why it was dropped.
 * So input is thrown away until the peer closes too. */
void connection_close(struct connection *connection)
{
    struct connection_pool *pool = connection->pool;
    if (connection->codec)
        connection->codec->finish(connection->codec_state);
    connection_take_input(connection, arrlenu(connection->input));
    arrfree(connection->input);
    connection->linger_timeout = evtimer_new(pool->events, on_linger_timeout, connection);
    start_linger_timeout(connection);
    DL_APPEND(pool->lingering, connection);
    pool->lingering_count++;

    connection_poll(connection);
    if (pool->lingering_count > MAX_LINGERING + pool->extra_lingering)
        release(connection);
    else
        settle(connection);
}

/* The kernel's bytes count too: once the socket is closed, any input makes it drop them. */
static bool has_unsent_bytes(const struct connection_pool *pool)
{
    if (pool->backlog_bytes)
        return true;
    for (const struct connection *at = pool->lingering; at; at = at->next) {
        int unsent_bytes = 0;
        if (ioctl(at->socket, SIOCOUTQNSD, &unsent_bytes) == 0 && unsent_bytes > 0)
            return true;
    }
    return false;
}

static void do_nothing(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    (void)context;
}

/* No event says that the kernel has sent all, so a timer makes the loop look again. */
static void await_unsent_bytes(struct connection_pool *pool, uint32_t patience_ms)
{
    uint64_t deadline_ns = monotonic_ns() + patience_ms * NS_PER_MS;
    struct event *timer = event_new(pool->events, -1, EV_PERSIST, do_nothing, NULL);
    event_add(timer, &(struct timeval){.tv_usec = DRAIN_POLL_US});
    while (monotonic_ns() < deadline_ns && has_unsent_bytes(pool))
        event_base_loop(pool->events, EVLOOP_ONCE);
    event_free(timer);
}

void connection_pool_drain(struct connection_pool *pool, uint32_t patience_ms)
{
    if (pool->send_thread)
        send_thread_destroy(pool->send_thread);
    pool->send_thread = NULL;

    await_unsent_bytes(pool, patience_ms);
    struct connection *connection, *next;
    DL_FOREACH_SAFE (pool->lingering, connection, next) {
        connection_poll(connection);
        release(connection);
    }
}
