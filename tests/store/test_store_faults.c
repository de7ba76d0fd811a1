/* The store on a disk that fails, fills or stops. */
#include <poll.h>
#include <unistd.h>

#include <proto/text.h>

#include "fake_disk.h"
#include "store_testing.h"

enum {
    ADA = 1,
    BO,
    CY
};

static struct store *open_with_three_players(void)
{
    unlink(DATABASE);
    struct store *store = open_store(DATABASE);
    log_in(store, "Ada");
    log_in(store, "Bo");
    log_in(store, "Cy");
    save_player(store, 1, ADA, 1, "");
    save_friendship(store, 2, ADA, BO, false);
    store_wait(store);
    return store;
}

static void failure_is_reported_and_nothing_is_acknowledged(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_fail_after(0);
    save_player(store, 3, ADA, 2, "");
    store_wait(store);

    struct failure failure;
    assert_false(store_is_healthy(store, &failure));
    assert_contains(failure.text, "disk is full");
    assert_int_equal(store_saved_through_id(store), 2);
    assert_true(store_counter(store, "store_failed_writes_total") >= 1);
    assert_near(store_counter(store, "store_healthy"), 0, 0);
    assert_false(store_close(store));
    assert_true(disk_repair());

    store = open_store(DATABASE);
    assert_player_at(log_in(store, "Ada"), 1);
    assert_true(store_close(store));
}

static void known_players_log_in_to_their_latest_state(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_fail_after(0);
    save_player(store, 3, ADA, 2, "Owls");
    save_friendship(store, 4, BO, ADA, true);
    save_friendship(store, 5, CY, ADA, false);

    const Sl__PlayerRecord *ada = log_in(store, "Ada");
    assert_player_at(ada, 2);
    assert_string_equal(ada->guild, "Owls");
    assert_int_equal(ada->n_friends, 1);
    assert_string_equal(ada->friends[0]->name, "Cy");
    assert_int_equal(try_login(store, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(store, "Di", KEY).outcome, LOGIN_UNAVAILABLE);
    assert_true(disk_repair());
    assert_true(store_close(store));
}

static void ban_holds_before_it_can_be_written(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_fail_after(0);
    uint64_t serial = store_set_sanction(store, SANCTION_BAN, "Ada", SANCTION_FOREVER);
    assert_int_equal(try_login(store, "Ada", KEY).outcome, LOGIN_BANNED);
    assert_int_equal(store_sanctions_saved_through(store), 0);
    assert_true(disk_repair());
    store_wait(store);
    assert_int_equal(store_sanctions_saved_through(store), serial);
    assert_true(store_close(store));
}

static void failure_at_any_point_of_a_migration_loses_nothing(void **state)
{
    (void)state;
    long operation_count = 0;
    for (bool was_reached = true; was_reached; operation_count++) {
        copy_file(VERSION_1_FIXTURE, DATABASE);
        disk_fail_after(operation_count);
        struct store *store = store_open(DATABASE, &(struct failure){0});
        if (store)
            assert_true(store_close(store));
        was_reached = disk_repair();

        store = open_store(DATABASE);
        assert_has_version_1_players(store);
        assert_true(store_close(store));
    }
    assert_true(operation_count >= 9);
}

static void queue_holds_one_entry_for_each_player(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_fail_after(0);
    for (uint32_t i = 3; i < 10000; i++)
        save_player(store, i, ADA + i % 3, (float)i, "");
    store_wait(store);
    assert_near(store_counter(store, "store_queued_changes"), 3, 0);
    assert_true(disk_repair());
    assert_true(store_close(store));
}

static void health_returns_unprompted_with_nothing_to_save(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_fail_after(0);
    assert_int_equal(try_login(store, "Di", KEY).outcome, LOGIN_UNAVAILABLE);
    store_wait(store);
    assert_false(is_healthy(store));
    assert_true(disk_repair());
    while (!is_healthy(store))
        poll(NULL, 0, 10);
    assert_int_equal(log_in(store, "Di")->player_id, CY + 1);
    assert_true(store_close(store));
}

static void calls_return_while_the_disk_hangs(void **state)
{
    (void)state;
    struct store *store = open_with_three_players();
    disk_freeze();
    for (uint32_t i = 3; i <= 1000; i++)
        save_player(store, i, ADA, (float)i, "");
    assert_true(store_begin_login(store, 0, "Di", bytes_of_text(KEY), true));
    assert_false(store_take_login(store, &(struct login_result){0}));
    assert_int_equal(store_saved_through_id(store), 2);
    disk_thaw();

    assert_int_equal(take_login(store).outcome, LOGIN_ACCEPTED);
    assert_int_equal(store_saved_through_id(store), 1000);
    assert_true(store_close(store));
}

/* Returns whether the failure was reached. */
static bool save_with_failure_after(long operation_count)
{
    struct store *store = open_with_three_players();
    disk_fail_after(operation_count);
    save_player(store, 3, ADA, 2, "Owls");
    store_wait(store);
    bool is_acknowledged = store_saved_through_id(store) == 3;
    assert_int_equal(is_acknowledged, is_healthy(store));
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players WHERE guild = 'Owls'"),
                is_acknowledged, 0);
    bool has_account = try_login(store, "Di", KEY).outcome == LOGIN_ACCEPTED;
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), CY + has_account, 0);
    save_friendship(store, 4, ADA, CY, false);
    store_wait(store);

    bool was_reached = disk_repair();
    store_wait(store);
    assert_true(is_healthy(store));
    assert_int_equal(store_saved_through_id(store), 4);
    store = reopen_store(store);
    assert_player_at(log_in(store, "Ada"), 2);
    assert_int_equal(log_in(store, "Ada")->n_friends, 2);
    assert_true(store_close(store));
    return was_reached;
}

static void failure_of_any_write_loses_nothing(void **state)
{
    (void)state;
    long operation_count = 0;
    while (save_with_failure_after(operation_count))
        operation_count++;
    assert_true(operation_count >= 9);
}

static void failure_at_any_point_of_creation_leaves_a_usable_file(void **state)
{
    (void)state;
    long operation_count = 0;
    for (bool was_reached = true; was_reached; operation_count++) {
        unlink(DATABASE);
        disk_fail_after(operation_count);
        struct store *store = store_open(DATABASE, &(struct failure){0});
        if (store)
            assert_true(store_close(store));
        was_reached = disk_repair();

        store = open_store(DATABASE);
        assert_int_equal(log_in(store, "Ada")->player_id, ADA);
        assert_true(store_close(store));
    }
    assert_true(operation_count >= 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(failure_is_reported_and_nothing_is_acknowledged),
        scratch_test(known_players_log_in_to_their_latest_state),
        scratch_test(ban_holds_before_it_can_be_written),
        scratch_test(failure_at_any_point_of_a_migration_loses_nothing),
        scratch_test(queue_holds_one_entry_for_each_player),
        scratch_test(health_returns_unprompted_with_nothing_to_save),
        scratch_test(calls_return_while_the_disk_hangs),
        scratch_test(failure_of_any_write_loses_nothing),
        scratch_test(failure_at_any_point_of_creation_leaves_a_usable_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
