/* A client against a socket that the test holds the other end of. */
#include <unistd.h>

#include <client/client.h>
#include <common/array.h>
#include <testing.h>

static struct client_buffers *buffers;
static struct client *client;
static struct address address;
static int listener, peer;

/* The port is bound, and refuses connections until the test listens on it. */
static int bind_port(void **state)
{
    (void)state;
    buffers = client_buffers_create();
    assert_true(address_parse(&address, "127.0.0.1:0", &(struct failure){0}));
    listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, address_raw(&address), address.size), 0);
    address = address_of_socket(listener);
    return 0;
}

static int release_port(void **state)
{
    (void)state;
    client_destroy(client);
    client_buffers_destroy(buffers);
    return close(listener);
}

static void connect_client(void)
{
    assert_int_equal(listen(listener, 1), 0);
    client = client_connect(&address, buffers, NULL, &(struct failure){0});
    peer = accept(listener, NULL, NULL);
}

/* Returns its size. */
static size_t send_bye(size_t detail_bytes)
{
    Sl__Bye bye = SL__BYE__INIT;
    bye.reason = SL__REASON__REASON_SERVER_FULL;
    bye.detail = memset(allocate_zeroed(detail_bytes + 1, 1), 'x', detail_bytes);
    Sl__Frame frame = SL__FRAME__INIT;
    frame.bye = &bye;
    uint8_t *bytes = NULL;
    frame_append(&bytes, &frame.base);
    size_t size = arrlenu(bytes);
    assert_int_equal(write(peer, bytes, size), size);
    arrfree(bytes);
    free(bye.detail);
    close(peer);
    return size;
}

static void a_refused_connection_is_unreachable(void **state)
{
    (void)state;
    client = client_connect(&address, buffers, NULL, &(struct failure){0});
    client_log_in(client, "ann", "");
    assert_false(client_read_until(client, UINT64_MAX));
    assert_int_equal(client_state(client), CLIENT_UNREACHABLE);
    assert_contains(client_end_cause(client), "refused");
}

static void a_frame_read_a_byte_at_a_time_is_applied_once_whole(void **state)
{
    (void)state;
    connect_client();
    size_t size = send_bye(2000);
    for (size_t i = 1; i < size; i++) {
        assert_true(client_read_until(client, i));
        assert_int_equal(client_traffic(client).received_bytes, i);
    }
    assert_int_equal(client_traffic(client).received_frames, 0);
    assert_false(client_read_until(client, size));
    assert_int_equal(client_state(client), CLIENT_DISMISSED);
    assert_contains(client_end_cause(client), "the server said SERVER_FULL: xx");
    assert_int_equal(client_traffic(client).received_frames, 1);
    assert_int_equal(client_traffic(client).received_wire_bytes, size + 52 + 52);
}

static void the_servers_reason_outlives_a_failed_write(void **state)
{
    (void)state;
    connect_client();
    send_bye(0);
    for (int i = 0; i < 3; i++)
        client_ping(client);
    assert_false(client_read_until(client, UINT64_MAX));
    assert_int_equal(client_state(client), CLIENT_DISMISSED);
}

static void a_frame_over_the_limit_ends_the_client(void **state)
{
    (void)state;
    connect_client();
    assert_int_equal(write(peer, "\xFF\xFF\xFF\x7F", 4), 4);
    assert_false(client_read_until(client, UINT64_MAX));
    assert_contains(client_end_cause(client), "over the size limit");
    close(peer);
}

static void a_server_that_reads_nothing_costs_bounded_memory(void **state)
{
    (void)state;
    static const uint8_t block[1 << 16];
    connect_client();
    for (int i = 0; i < 1000; i++)
        client_send_raw(client, (struct bytes){block, sizeof block});
    assert_int_equal(client_state(client), CLIENT_LOST);
    assert_false(client_has_unsent(client));
    close(peer);
}

#define ON_A_PORT(test) cmocka_unit_test_setup_teardown(test, bind_port, release_port)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_PORT(a_refused_connection_is_unreachable),
        ON_A_PORT(a_frame_read_a_byte_at_a_time_is_applied_once_whole),
        ON_A_PORT(the_servers_reason_outlives_a_failed_write),
        ON_A_PORT(a_frame_over_the_limit_ends_the_client),
        ON_A_PORT(a_server_that_reads_nothing_costs_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
