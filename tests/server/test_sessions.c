/* Two refusals that a server on loopback with a working disk never makes, so the sessions run here
 * in the test's own process. Nobody gets far enough to need a world. */
#include <sys/socket.h>
#include <unistd.h>

#include <common/array.h>
#include <proto/sync.pb-c.h>
#include <session/limits.h>
#include <session/sessions.h>

#include "fake_disk.h"
#include "raw_logins.h"
#include "store_testing.h"

/* Runs ticks until the client is told something, which must be this reason. Returns how many. */
static uint32_t ticks_until_refused(const char *login, Sl__Reason reason)
{
    uint8_t *commands = NULL;
    struct sessions_options options = {.events = event_base_new(),
                                       .store = open_store(DATABASE),
                                       .commands = &commands,
                                       .tick_hz = 1,
                                       .max_clients = 1};
    struct sessions *sessions = sessions_create(&options);
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, sockets), 0);
    assert_int_equal(write(sockets[1], login, strlen(login)), strlen(login));
    sessions_accept_socket(sessions, sockets[0]);
    event_base_loop(options.events, EVLOOP_ONCE);

    disk_freeze();
    uint8_t reply[256];
    ssize_t reply_bytes = -1;
    uint32_t tick_count = 0;
    for (; reply_bytes < 0 && tick_count < 1000; tick_count++) {
        sessions_gather_commands(sessions);
        sessions_begin_logins(sessions, false);
        reply_bytes = read(sockets[1], reply, sizeof reply);
    }
    disk_thaw();

    assert_true(reply_bytes > 1);
    Sl__Frame *frame = sl__frame__unpack(NULL, (size_t)reply_bytes - 1, reply + 1);
    assert_true(frame && frame->bye);
    assert_int_equal(frame->bye->reason, reason);
    sl__frame__free_unpacked(frame, NULL);

    close(sockets[1]);
    sessions_destroy(sessions);
    assert_true(store_close(options.store));
    event_base_free(options.events);
    arrfree(commands);
    return tick_count;
}

static void spectator_is_refused_unless_allowed(void **state)
{
    (void)state;
    assert_int_equal(ticks_until_refused(SPECTATOR_LOGIN, SL__REASON__REASON_NOT_ALLOWED), 1);
}

static void login_gives_up_on_a_disk_that_hangs(void **state)
{
    (void)state;
    uint32_t tick_count =
        ticks_until_refused(RAW_LOGIN("Tom"), SL__REASON__REASON_STORAGE_UNAVAILABLE);
    assert_in_range(tick_count, LOAD_TIMEOUT_S, LOAD_TIMEOUT_S + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(spectator_is_refused_unless_allowed),
        scratch_test(login_gives_up_on_a_disk_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
