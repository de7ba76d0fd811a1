/* What a server in lock-step never meets, since it is on loopback and waits for its disk. Here the
 * sessions run in the test's own process, and the test plays the part of the tick. */
#include <unistd.h>

#include <client/client.h>
#include <common/array.h>
#include <common/process.h>
#include <proto/text.h>
#include <session/limits.h>
#include <session/sessions.h>
#include <world/world.h>

#include "fake_disk.h"
#include "raw_logins.h"
#include "store_testing.h"

static struct {
    struct content *content;
    struct world *world;
    struct sessions_options options;
    struct sessions *sessions;
    uint8_t *commands;
    int listener;
    struct client_buffers *buffers;
    struct client **clients;
} bench;

static int set_up(void **state)
{
    int result = enter_scratch_folder(state);
    struct failure failure;
    bench.content = content_load(SOURCE_DIR "/tests/store/fixtures/world", NULL, stderr);
    bench.world = world_create(
        &(struct world_options){.content = bench.content, .tick_hz = 1, .aoi_threads = 1},
        &failure);
    struct sync_options sync = {.mode = "predict", .tick_hz = 1, .tolerances_m = {1, 1, 1}};
    bench.options = (struct sessions_options){.events = event_base_new(),
                                              .store = open_store(DATABASE),
                                              .sync = sync_create(bench.world, &sync),
                                              .content = bench.content,
                                              .commands = &bench.commands,
                                              .tick_hz = 1,
                                              .max_clients = 2};
    bench.sessions = sessions_create(&bench.options);
    bench.buffers = client_buffers_create();

    struct address address;
    assert_true(address_parse(&address, "127.0.0.1:0", &failure));
    bench.listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(bind(bench.listener, address_raw(&address), address.size) == 0 &&
                listen(bench.listener, 1) == 0);
    return result;
}

static int tear_down(void **state)
{
    sessions_end_all(bench.sessions);
    sessions_destroy(bench.sessions);
    while (arrlenu(bench.clients))
        client_destroy(arrpop(bench.clients));
    arrfree(bench.clients);
    client_buffers_destroy(bench.buffers);
    close(bench.listener);
    assert_true(store_close(bench.options.store));
    sync_destroy(bench.options.sync);
    world_destroy(bench.world);
    content_free(bench.content);
    event_base_free(bench.options.events);
    arrfree(bench.commands);
    return leave_scratch_folder(state);
}

/* Returns once the sessions have the bytes. */
static struct client *connect_and_send(const char *login)
{
    struct address address = address_of_socket(bench.listener);
    struct client *client = client_connect(&address, bench.buffers, NULL, &(struct failure){0});
    assert_non_null(client);
    arrput(bench.clients, client);
    sessions_accept_socket(bench.sessions, accept4(bench.listener, NULL, NULL, SOCK_NONBLOCK));
    client_send_raw(client, bytes_of_text(login));
    client_finish_sending(client);
    event_base_loop(bench.options.events, EVLOOP_ONCE);
    return client;
}

static void run_ticks(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        sessions_gather_commands(bench.sessions);
        sessions_begin_logins(bench.sessions, false);
    }
}

static bool is_connected(const struct client *client)
{
    return sessions_find_connection(bench.sessions, client_local_port(client));
}

static void assert_refused(struct client *client, Sl__Reason reason)
{
    assert_false(is_connected(client));
    client_read_until(client, UINT64_MAX);
    assert_int_equal(client_state(client), CLIENT_DISMISSED);
    assert_int_equal(mirror_bye(client_mirror(client))->reason, reason);
}

static void spectator_is_refused_unless_allowed(void **state)
{
    (void)state;
    struct client *spectator = connect_and_send(SPECTATOR_LOGIN);
    run_ticks(1);
    assert_refused(spectator, SL__REASON__REASON_NOT_ALLOWED);
}

static void login_gives_up_on_a_disk_that_hangs(void **state)
{
    (void)state;
    struct client *tom = connect_and_send(RAW_LOGIN("Tom"));
    disk_freeze();
    run_ticks(1 + LOAD_TIMEOUT_S);
    bool was_waiting = is_connected(tom);
    run_ticks(1);
    disk_thaw();
    assert_true(was_waiting);
    assert_refused(tom, SL__REASON__REASON_STORAGE_UNAVAILABLE);
}

static void load_that_a_logout_overtook_is_done_again(void **state)
{
    (void)state;
    struct client *first = connect_and_send(RAW_LOGIN("Tom"));
    assert_true(sessions_catch_up(bench.sessions, client_local_port(first), 1, false));
    connect_and_send(RAW_LOGIN("Tom"));
    run_ticks(1);
    store_wait(bench.options.store);

    /* A whole tick, with the logout and its save, passes before that load is taken. */
    client_close(first);
    while (!sessions_catch_up(bench.sessions, client_local_port(first), 1, true))
        continue;
    save_player(bench.options.store, 1, 1, 7, "");
    sessions_begin_logins(bench.sessions, false);
    arrclear(bench.commands);
    for (int i = 0; i < 2; i++) {
        run_ticks(1);
        store_wait(bench.options.store);
    }

    size_t join_count = 0;
    struct bytes stream = {bench.commands, arrlenu(bench.commands)}, body;
    while (frame_take(&stream, SIZE_MAX, &body) == FRAME_READY) {
        Sl__Command *command = sl__command__unpack(NULL, body.size, body.data);
        if (command->body_case == SL__COMMAND__BODY_JOIN) {
            assert_player_at(command->join, 7);
            join_count++;
        }
        sl__command__free_unpacked(command, NULL);
    }
    assert_int_equal(join_count, 1);
}

/* A peer that is far behind, and goes on talking as it catches up. */
struct laggard {
    int socket;
    struct event *readable;
    size_t received_bytes;
};

static void catch_up(evutil_socket_t socket, short what, void *context)
{
    (void)what;
    struct laggard *laggard = context;
    send(socket, "x", 1, MSG_NOSIGNAL);
    uint8_t bytes[1 << 16];
    ssize_t size = recv(socket, bytes, sizeof bytes, 0);
    if (size > 0)
        laggard->received_bytes += (size_t)size;
    else
        event_del(laggard->readable);
}

static void assert_laggard_hears_the_shutdown(size_t behind_bytes, bool is_backed_up)
{
    struct laggard laggard = {.socket = socket(AF_INET, SOCK_STREAM, 0)};
    setsockopt(laggard.socket, SOL_SOCKET, SO_RCVBUF, &(int){4096}, sizeof(int));
    struct address address = address_of_socket(bench.listener);
    assert_int_equal(connect(laggard.socket, address_raw(&address), address.size), 0);
    sessions_accept_socket(bench.sessions, accept4(bench.listener, NULL, NULL, SOCK_NONBLOCK));
    address = address_of_socket(laggard.socket);
    struct connection *connection =
        sessions_find_connection(bench.sessions, address_port(&address));
    uint8_t *frames = allocate_zeroed(behind_bytes, 1);
    connection_write(connection, frames, behind_bytes);
    free(frames);
    assert_int_equal(connection_is_backed_up(connection), is_backed_up);

    laggard.readable =
        event_new(bench.options.events, laggard.socket, EV_READ | EV_PERSIST, catch_up, &laggard);
    event_add(laggard.readable, NULL);
    sessions_end_all(bench.sessions);
    sessions_destroy(bench.sessions);
    bench.sessions = sessions_create(&bench.options);
    event_base_dispatch(bench.options.events);

    event_free(laggard.readable);
    close(laggard.socket);
    assert_true(laggard.received_bytes > behind_bytes);
}

static void shutdown_waits_for_what_the_kernel_has_not_sent(void **state)
{
    (void)state;
    assert_laggard_hears_the_shutdown(SEND_BUFFER_BYTES, false);
}

static void shutdown_waits_for_more_connections_than_may_otherwise_linger(void **state)
{
    (void)state;
    process_raise_descriptor_limit();
    int peers[MAX_LINGERING];
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        int sockets[2];
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
        sessions_accept_socket(bench.sessions, sockets[0]);
        peers[i] = sockets[1];
    }
    assert_laggard_hears_the_shutdown((size_t)4 * SEND_BUFFER_BYTES, true);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        close(peers[i]);
}

/* The event loop may turn again for a laggard, and by then the store is closed. */
static void shutdown_stops_asking_the_store_about_hand_offs(void **state)
{
    (void)state;
    struct client *tom = connect_and_send(RAW_LOGIN("Tom"));
    assert_true(sessions_catch_up(bench.sessions, client_local_port(tom), 1, false));
    sessions_redirect(bench.sessions, "Tom", &(struct redirect){.serial = 1});
    client_close(tom);
    sessions_end_all(bench.sessions);
    assert_int_equal(event_base_get_num_events(bench.options.events, EVENT_BASE_COUNT_ADDED), 0);
}

#define bench_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(spectator_is_refused_unless_allowed),
        bench_test(login_gives_up_on_a_disk_that_hangs),
        bench_test(load_that_a_logout_overtook_is_done_again),
        bench_test(shutdown_waits_for_what_the_kernel_has_not_sent),
        bench_test(shutdown_waits_for_more_connections_than_may_otherwise_linger),
        bench_test(shutdown_stops_asking_the_store_about_hand_offs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
