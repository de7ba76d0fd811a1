#include "testing.h"

#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>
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

int main(void)
{
#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, open_pair, close_pair)
    const struct CMUnitTest tests[] = {
        PAIR_TEST(reading_pauses_at_the_limit_and_resumes),
        PAIR_TEST(input_outlasts_the_peer),
        PAIR_TEST(a_backlog_arrives_whole_even_after_a_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
