#include "testing.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>
#include <common/process.h>
#include <net/connection.h>

enum {
    MAX_INPUT_BYTES = 100,
    LARGE_BYTES = 1 << 20
};

struct pair {
    struct connection_pool pool;
    struct connection *connection;
    int peer;
};

static int open_pair(void **state)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets) != 0)
        return -1;
    struct pair *pair = *state = allocate_zeroed(1, sizeof *pair);
    pair->pool.events = event_base_new();
    pair->pool.max_input_bytes = MAX_INPUT_BYTES;
    pair->connection = connection_open(&pair->pool, sockets[0]);
    pair->peer = sockets[1];
    return 0;
}

static int close_pair(void **state)
{
    struct pair *pair = *state;
    if (pair->connection)
        connection_close(pair->connection);
    connection_pool_drain(&pair->pool, 0);
    event_base_free(pair->pool.events);
    close(pair->peer);
    free(pair);
    return 0;
}

static void turn(struct pair *pair)
{
    event_base_loop(pair->pool.events, EVLOOP_NONBLOCK);
}

static size_t input_bytes(const struct pair *pair)
{
    size_t size;
    connection_input(pair->connection, &size);
    return size;
}

static void reading_pauses_at_the_limit_and_resumes(void **state)
{
    struct pair *pair = *state;
    uint8_t bytes[MAX_INPUT_BYTES + 30] = {0};
    assert_int_equal(write(pair->peer, bytes, sizeof bytes), sizeof bytes);
    turn(pair);
    assert_int_equal(input_bytes(pair), MAX_INPUT_BYTES);
    connection_take_input(pair->connection, MAX_INPUT_BYTES - 1);
    turn(pair);
    assert_int_equal(input_bytes(pair), 31);
}

static void input_outlasts_the_peer(void **state)
{
    struct pair *pair = *state;
    assert_int_equal(write(pair->peer, "last", 4), 4);
    shutdown(pair->peer, SHUT_WR);
    turn(pair);
    assert_true(connection_has_ended(pair->connection));
    assert_int_equal(input_bytes(pair), 4);
}

static void a_backlog_arrives_whole_even_after_a_close(void **state)
{
    struct pair *pair = *state;
    static uint8_t sent[LARGE_BYTES], received[LARGE_BYTES + 1];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (uint8_t)(i % 251);
    connection_write(pair->connection, sent, LARGE_BYTES / 2);
    connection_write(pair->connection, sent + LARGE_BYTES / 2, LARGE_BYTES / 2);
    assert_true(connection_is_backed_up(pair->connection));
    assert_true(pair->pool.backlog_bytes > LARGE_BYTES / 2);
    connection_close(pair->connection);
    pair->connection = NULL;

    size_t total = 0;
    for (ssize_t size; (size = read(pair->peer, received + total, sizeof received - total));) {
        total += size > 0 ? (size_t)size : 0;
        turn(pair);
    }
    assert_int_equal(total, LARGE_BYTES);
    assert_memory_equal(sent, received, LARGE_BYTES);
    assert_int_equal(pair->pool.backlog_bytes, 0);

    shutdown(pair->peer, SHUT_WR);
    turn(pair);
    assert_int_equal(pair->pool.lingering_count, 0);
}

/* A packet socket refuses a write that is too large, and would take the next. */
static void a_failed_write_ends_the_stream(void **state)
{
    struct pair *pair = *state;
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, sockets), 0);
    struct connection *connection = connection_open(&pair->pool, sockets[0]);
    static uint8_t bytes[LARGE_BYTES];
    connection_write(connection, bytes, sizeof bytes);
    assert_int_equal(read(sockets[1], bytes, sizeof bytes), 0);
    connection_close(connection);
    close(sockets[1]);
}

/* Of the stream that a closed connection writes to this peer. */
static void await_end(struct pair *pair, int peer)
{
    while (poll(&(struct pollfd){peer, POLLRDHUP, 0}, 1, 0) == 0)
        event_base_loop(pair->pool.events, EVLOOP_ONCE);
}

/* The first connection's socket takes only part of what is posted, and more follows at once. */
static void posted_bytes_keep_their_order_on_the_write_thread(void **state)
{
    struct pair *pair = *state;
    static uint8_t sent[LARGE_BYTES], received[LARGE_BYTES];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (uint8_t)(i % 251);
    process_raise_descriptor_limit();
    connection_pool_start_write_thread(&pair->pool, 2);
    struct connection *others[MIN_WRITES_FOR_THREAD];
    int peers[MIN_WRITES_FOR_THREAD];
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        int sockets[2];
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
        others[i] = connection_open(&pair->pool, sockets[0]);
        peers[i] = sockets[1];
        connection_post(others[i], &sent[i], 1);
    }
    connection_post(pair->connection, sent, LARGE_BYTES / 2);
    connection_pool_dispatch(&pair->pool);
    connection_write(pair->connection, sent + LARGE_BYTES / 2, LARGE_BYTES / 4);
    connection_post(pair->connection, sent + LARGE_BYTES - LARGE_BYTES / 4, LARGE_BYTES / 4);
    connection_pool_dispatch(&pair->pool);
    assert_true(connection_pool_write_thread_ns(&pair->pool) > 0);

    for (size_t i = 0; i < COUNT_OF(others); i++) {
        connection_close(others[i]);
        await_end(pair, peers[i]);
        assert_int_equal(read(peers[i], received, 2), 1);
        assert_int_equal(received[0], sent[i]);
        close(peers[i]);
    }
    for (size_t total = 0; total < LARGE_BYTES; turn(pair)) {
        ssize_t size = read(pair->peer, received + total, LARGE_BYTES - total);
        assert_true(size > 0 || errno == EAGAIN);
        total += size > 0 ? (size_t)size : 0;
    }
    assert_memory_equal(sent, received, LARGE_BYTES);
}

/* Each round recalls the last wherever the thread has got to, and one in three closes a connection
 * in the middle of its posts. */
static void rounds_that_overtake_the_write_thread_lose_nothing(void **state)
{
    enum {
        COUNT = MIN_WRITES_FOR_THREAD + 100,
        ROUNDS = 60
    };
    struct pair *pair = *state;
    process_raise_descriptor_limit();
    connection_pool_start_write_thread(&pair->pool, 2);
    struct connection *others[COUNT];
    int peers[COUNT];
    uint8_t counts[COUNT] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        int sockets[2];
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
        others[i] = connection_open(&pair->pool, sockets[0]);
        peers[i] = sockets[1];
    }
    size_t open_count = COUNT;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < open_count; i++) {
            connection_post(others[i], &(uint8_t){counts[i]++}, 1);
            if (round % 3 == 2 && i == COUNT / 2)
                connection_close(others[--open_count]);
        }
        connection_pool_dispatch(&pair->pool);
        for (size_t i = round % 7; i < open_count; i += 7)
            connection_write(others[i], &(uint8_t){counts[i]++}, 1);
    }
    while (open_count > 0)
        connection_close(others[--open_count]);

    for (size_t i = 0; i < COUNT; i++) {
        uint8_t received[UINT8_MAX];
        await_end(pair, peers[i]);
        assert_int_equal(read(peers[i], received, sizeof received), counts[i]);
        for (size_t at = 0; at < counts[i]; at++)
            assert_int_equal(received[at], at);
        close(peers[i]);
    }
}

/* If the thread took the signal, that would end this process. */
static void write_thread_takes_no_signal(void **state)
{
    struct pair *pair = *state;
    process_raise_descriptor_limit();
    connection_pool_start_write_thread(&pair->pool, 2);
    struct connection *others[MIN_WRITES_FOR_THREAD];
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        others[i] = connection_open(&pair->pool, dup(pair->peer));
        connection_post(others[i], (const uint8_t *)"x", 1);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        connection_close(others[i]);
    connection_pool_dispatch(&pair->pool);
    while (connection_pool_write_thread_ns(&pair->pool) == 0)
        event_base_loop(pair->pool.events, EVLOOP_ONCE);

    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, NULL);
    kill(getpid(), SIGUSR1);
    assert_int_equal(sigwaitinfo(&wanted, NULL), SIGUSR1);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
}

int main(void)
{
#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, open_pair, close_pair)
    const struct CMUnitTest tests[] = {
        PAIR_TEST(reading_pauses_at_the_limit_and_resumes),
        PAIR_TEST(input_outlasts_the_peer),
        PAIR_TEST(a_backlog_arrives_whole_even_after_a_close),
        PAIR_TEST(a_failed_write_ends_the_stream),
        PAIR_TEST(posted_bytes_keep_their_order_on_the_write_thread),
        PAIR_TEST(rounds_that_overtake_the_write_thread_lose_nothing),
        PAIR_TEST(write_thread_takes_no_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
