/* When the machine lets the server down: at the start, and while it runs. */
#include <signal.h>
#include <sys/resource.h>

#include <common/cli.h>
#include <common/clock.h>

#include "stage.h"

enum {
    ROOM_FOR_THE_LOG_BYTES = 4000, /* and for no page of the database */
    ACCEPT_RETRY_MS = 100
};

static void assert_one_line(struct run run, enum exit_status status, const char *cause)
{
    assert_contains(run.output, cause);
    assert_int_equal(count_occurrences(run.output, "\n"), 1);
    assert_int_equal(run.status, status);
}

static void second_server_on_one_database_is_refused(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    assert_one_line(run_server("--db ./" DATABASE), EXIT_BAD_INPUT, "in use by another server");
    assert_playing(ada);
    assert_playing(join("Bo"));
}

static void assert_database_refused(const char *cause)
{
    copy_file(DATABASE, "before");
    assert_one_line(run_server("--db " DATABASE), EXIT_BAD_INPUT, cause);
    assert_files_equal(DATABASE, "before");
}

static void newer_database_is_left_untouched(void **state)
{
    (void)state;
    stop_server();
    run_sql(DATABASE, "PRAGMA user_version = 1000");
    assert_database_refused("newer version");
}

static void damaged_database_is_left_untouched(void **state)
{
    (void)state;
    join("Ada");
    stop_server();
    invert_file_byte(DATABASE, (size_t)run_sql(DATABASE, "PRAGMA page_size"));
    assert_database_refused("damaged");
}

static void port_in_use_gets_one_line(void **state)
{
    (void)state;
    const char *const flags[] = {"--listen", "--http", "--control"};
    const char *taken = running_server()->game.text;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        struct run run = run_server("%s %s", flags[i], taken);
        assert_one_line(run, EXIT_RUN_FAILED, "Address already in use");
        assert_contains(run.output, taken);
    }
}

static void missing_folder_gets_one_line(void **state)
{
    (void)state;
    assert_one_line(run_server("--data nowhere"), EXIT_BAD_INPUT, "nowhere");
    assert_one_line(run_server("--db nowhere/x.db"), EXIT_BAD_INPUT, "nowhere/x.db");
    assert_one_line(run_server("--record nowhere/x"), EXIT_BAD_INPUT, "nowhere/x");
}

static void flags_that_cannot_work_get_one_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"--allow-origin example.com", "https://example.com"},
        {"--allow-origin https://a.example,https://b.example/", "\"https://b.example/\""},
        {"--allow-spectators --no-spectators", "exclude one another"},
        {"--record run.journal", "exclude one another"},
        {"--lock-step", "needs --control"},
        {"--tolerances 2,1", "must not shrink"},
        {"--listen 7777", "HOST:PORT"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_one_line(run_server("--check %s", cases[i][0]), EXIT_BAD_INPUT, cases[i][1]);
    assert_int_equal(run_server("--check --allow-origin 'http://a.example:80, *'").status, EXIT_OK);
}

/* Returns the limit that it replaced. */
static rlim_t limit_server(__rlimit_resource_t resource, rlim_t most)
{
    struct rlimit usual;
    pid_t pid = running_server()->pid;
    assert_int_equal(prlimit(pid, resource, NULL, &usual), 0);
    assert_int_equal(prlimit(pid, resource, &(struct rlimit){most, usual.rlim_max}, NULL), 0);
    return usual.rlim_cur;
}

static void failing_disk_shows_and_play_goes_on(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *bo = join("Bo");
    assert_contains(http_get("/healthz"), " 200 ");
    rlim_t usual = limit_server(RLIMIT_FSIZE, ROOM_FOR_THE_LOG_BYTES);
    socialise(ada->client, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD, "Owls");
    teleport("Bo", 12, 34);
    leave(bo);
    run_ticks(5 * TICK_HZ);

    assert_contains(http_get("/healthz"), " 503 ");
    assert_contains(http_get("/healthz"), "cannot save");
    assert_contains(http_get("/metrics"), "\nsightline_store_healthy 0\n");
    assert_in_range(count_occurrences(server_log(), "cannot save"), 1, 5);
    assert_int_equal(ada->joined_notice_count, 0);
    assert_playing(ada);
    assert_dropped(begin_login("Newcomer", ""), REASON(STORAGE_UNAVAILABLE));
    join("Bo");
    assert_near(true_position("Bo").y, 34, 0);

    limit_server(RLIMIT_FSIZE, usual);
    run_ticks(2);
    assert_contains(http_get("/healthz"), " 200 ");
    assert_contains(server_log(), "saving works again");
    assert_int_equal(ada->joined_notice_count, 1);
    assert_near(run_sql(DATABASE, "SELECT y FROM players WHERE name = 'Bo'"), 34, 0);
    assert_playing(join("Newcomer"));
}

static void stop_that_cannot_save_says_so(void **state)
{
    (void)state;
    join("Ada");
    limit_server(RLIMIT_FSIZE, ROOM_FOR_THE_LOG_BYTES);
    teleport("Ada", 12, 34);
    assert_int_equal(signal_server(SIGTERM), EXIT_RUN_FAILED);
    assert_contains(server_log(), "could not save");
}

static void server_out_of_descriptors_neither_spins_nor_exits(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    uint64_t began_ns = monotonic_ns();
    rlim_t usual = limit_server(RLIMIT_NOFILE, 3);
    struct player *waiting = connect_player();
    client_log_in(waiting->client, "Bo", "");
    while (counter("accept_failures_total", NULL) < 2)
        continue;

    teleport("Ada", 12, 34);
    run_ticks(5 * TICK_HZ);
    assert_playing(ada);
    assert_near(run_sql(DATABASE, "SELECT y FROM players"), 34, 0);
    double failure_count = counter("accept_failures_total", NULL);
    assert_true(failure_count <= 2 + ns_to_ms(monotonic_ns() - began_ns) / ACCEPT_RETRY_MS);
    assert_contains(server_log(), "Too many open files");

    limit_server(RLIMIT_NOFILE, usual);
    await_messages(waiting, 1);
    run_ticks(1);
    true_position("Bo");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(second_server_on_one_database_is_refused),
        stage_test(newer_database_is_left_untouched),
        stage_test(damaged_database_is_left_untouched),
        stage_test(port_in_use_gets_one_line),
        folder_test(missing_folder_gets_one_line),
        folder_test(flags_that_cannot_work_get_one_line),
        stage_test(failing_disk_shows_and_play_goes_on),
        stage_test(stop_that_cannot_save_says_so),
        stage_test(server_out_of_descriptors_neither_spins_nor_exits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
