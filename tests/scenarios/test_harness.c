/* The harness cleans up after itself, reports a server that fails, and cannot deadlock. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <common/memory.h>
#include <harness/lock_step.h>
#include <harness/scratch.h>
#include <harness/server_process.h>
#include <testing.h>

static struct failure failure;
static struct server_process server;

static bool start_with_flag(const char *folder, const char *flag)
{
    const char *flags[] = {"--data", folder, "--sync", "aoi", flag, NULL};
    struct server_launch launch = {.program = PROGRAM_DIR "/scene_server", .flags = flags};
    return scratch_write_text(folder, "scenes.csv", "name,width,height\nplain,50,50\n", &failure) &&
           server_process_start(&server, &launch, &failure);
}

static bool start_on_open_ground(const char *folder)
{
    return start_with_flag(folder, "--lock-step");
}

struct leftovers {
    char folder[256];
    pid_t server_pid;
};

static _Noreturn void start_and_die(int report_fd, int signal_number)
{
    signal(signal_number, SIG_DFL);
    const char *folder = scratch_create(&failure);
    if (folder && start_on_open_ground(folder)) {
        struct leftovers leftovers = {.server_pid = server.pid};
        snprintf(leftovers.folder, sizeof leftovers.folder, "%s", folder);
        if (write(report_fd, &leftovers, sizeof leftovers) > 0)
            raise(signal_number);
    }
    _exit(EXIT_FAILURE);
}

/* This runs first, since a child must not inherit the test's own scratch folders. */
static void a_signal_leaves_no_folder_and_no_server(void **state)
{
    (void)state;
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        int ends[2], status;
        assert_int_equal(pipe(ends), 0);
        pid_t child = fork();
        if (child == 0)
            start_and_die(ends[1], signals[i]);
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(WTERMSIG(status), signals[i]);

        struct leftovers leftovers;
        assert_int_equal(read(ends[0], &leftovers, sizeof leftovers), sizeof leftovers);
        assert_int_equal(access(leftovers.folder, F_OK), -1);
        assert_int_equal(waitpid(leftovers.server_pid, NULL, 0), leftovers.server_pid);
        close(ends[0]);
        close(ends[1]);
    }
}

static void removal_follows_no_link(void **state)
{
    (void)state;
    const char *kept = scratch_create(&failure), *removed = scratch_create(&failure);
    assert_true(scratch_write_text(kept, "file", "", &failure));
    char *file = format_text("%s/file", kept), *link = format_text("%s/link", removed);
    assert_int_equal(symlink(kept, link), 0);
    scratch_remove(removed);
    assert_int_equal(access(link, F_OK), -1);
    assert_int_equal(access(file, F_OK), 0);
    scratch_remove(kept);
    free(file);
    free(link);
}

static void a_server_that_cannot_start_shows_its_log(void **state)
{
    (void)state;
    char log[1024] = "";
    struct server_launch launch = {.program = PROGRAM_DIR "/scene_server",
                                   .flags = (const char *[]){"--no-such-flag", NULL},
                                   .failure_stream = fmemopen(log, sizeof log, "w")};
    assert_false(server_process_start(&server, &launch, &failure));
    fclose(launch.failure_stream);
    assert_contains(failure.text, "exited with status 2");
    assert_contains(log, "--no-such-flag");
}

static void a_server_that_died_fails_the_run(void **state)
{
    (void)state;
    const char *folder = scratch_create(&failure);
    assert_true(start_on_open_ground(folder));
    kill(server.pid, SIGKILL);
    assert_false(server_process_stop(&server, &failure));
    assert_contains(failure.text, "the server died");
    scratch_remove(folder);
}

static void queue_spawns(struct control_link *link, size_t count)
{
    Sl__Spawn spawn = SL__SPAWN__INIT;
    spawn.kind = SL__ENTITY_KIND__KIND_NPC;
    Sl__Order order = SL__ORDER__INIT;
    order.body_case = SL__ORDER__BODY_SPAWN;
    order.spawn = &spawn;
    for (size_t i = 0; i < count; i++)
        control_link_queue_order(link, &order);
}

static void a_tick_reads_frames_larger_than_the_sockets_buffers(void **state)
{
    (void)state;
    enum {
        CROWD = 10000
    };
    const char *folder = scratch_create(&failure);
    assert_true(start_on_open_ground(folder));
    struct control_link *link = control_link_open(&server.control, &failure);
    struct lock_step *driver = lock_step_create(link);
    struct client_buffers *buffers = client_buffers_create();
    struct client *clients[2];
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        clients[i] = client_connect(&server.game, buffers, NULL, &failure);
        client_log_in(clients[i], i ? "ann" : "bob", "");
        lock_step_add(driver, clients[i]);
    }
    queue_spawns(link, CROWD);
    assert_non_null(lock_step_tick(driver, &failure));

    assert_near(stats_counter(control_link_stats(link, &failure), "entities", "npc"), CROWD, 0);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        assert_int_equal(mirror_entity_count(client_mirror(clients[i])), CROWD + 2);
        client_destroy(clients[i]);
    }
    client_buffers_destroy(buffers);
    lock_step_destroy(driver);
    control_link_close(link);
    assert_true(server_process_stop(&server, &failure));
    scratch_remove(folder);
}

static void in_real_time_an_order_is_answered_with_what_became_of_it(void **state)
{
    (void)state;
    const char *folder = scratch_create(&failure);
    assert_true(start_with_flag(folder, NULL));
    struct control_link *link = control_link_open(&server.control, &failure);
    queue_spawns(link, 3);
    assert_near(stats_counter(control_link_stats(link, &failure), "entities", "npc"), 3, 0);

    Sl__Order order = SL__ORDER__INIT;
    order.subject = "ghost";
    order.body_case = SL__ORDER__BODY_REMOVE;
    order.remove = &(Sl__Empty)SL__EMPTY__INIT;
    Sl__ControlRequest request = SL__CONTROL_REQUEST__INIT;
    request.body_case = SL__CONTROL_REQUEST__BODY_ORDER;
    request.order = &order;
    queue_spawns(link, 2);
    assert_null(control_link_call(link, &request, &failure));
    assert_contains(failure.text, "ghost: nobody in the world has that name");
    assert_near(stats_counter(control_link_stats(link, &failure), "entities", "npc"), 5, 0);

    control_link_close(link);
    assert_true(server_process_stop(&server, &failure));
    scratch_remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_leaves_no_folder_and_no_server),
        cmocka_unit_test(removal_follows_no_link),
        cmocka_unit_test(a_server_that_cannot_start_shows_its_log),
        cmocka_unit_test(a_server_that_died_fails_the_run),
        cmocka_unit_test(in_real_time_an_order_is_answered_with_what_became_of_it),
        cmocka_unit_test(a_tick_reads_frames_larger_than_the_sockets_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
