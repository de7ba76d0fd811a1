/* What is particular to PostgreSQL, on a real server. tests/deep/postgres.sh runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <common/memory.h>
#include <proto/text.h>
#include <store/import.h>
#include <store/postgres.h>

#include "store_testing.h"

enum {
    ADA = 1
};

static struct store *open_with_ada(void)
{
    struct store *store = open_store(test_database());
    save_player(store, 1, log_in(store, "Ada")->player_id, 1, "");
    store_wait(store);
    return store;
}

static void assert_refused(const char *url, const char *cause)
{
    struct failure failure;
    assert_null(store_open(url, &failure));
    assert_contains(failure.text, cause);
    assert_null(strstr(failure.text, "hunter"));
}

static void assert_unhealthy(struct store *store, const char *cause)
{
    struct failure failure;
    assert_false(store_is_healthy(store, &failure));
    assert_contains(failure.text, cause);
}

static void cut_connection(void)
{
    assert_near(ask_database("SELECT count(pg_terminate_backend(pid, 60000)) FROM pg_stat_activity"
                             " WHERE application_name = 'sightline'"),
                1, 0);
}

static void second_server_is_refused(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    assert_refused(test_database(), "in use by another server");
    assert_true(store_close(reopen_store(store)));
}

static void newer_and_foreign_databases_are_refused(void **state)
{
    (void)state;
    ask_database("CREATE TABLE players (score integer)");
    assert_refused(test_database(), "another program's");
    assert_near(ask_database("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), 1, 0);
    ask_database("DROP TABLE players");

    assert_true(store_close(open_with_ada()));
    ask_database("UPDATE sightline SET format = 1000");
    assert_refused(test_database(), "newer version (format 1000");
}

static void migration_that_fails_leaves_nothing_behind(void **state)
{
    (void)state;
    ask_database("CREATE TABLE sanctions (theirs integer)");
    assert_refused(test_database(), "\"sanctions\" already exists");
    assert_near(ask_database("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), 1, 0);
}

static void database_in_another_encoding_is_refused(void **state)
{
    (void)state;
    ask_database("CREATE DATABASE western ENCODING LATIN1 TEMPLATE template0");
    char *url = format_text("%s&dbname=western", test_database());
    assert_refused(url, "must be UTF8");
    free(url);
    ask_database("DROP DATABASE western WITH (FORCE)");
}

static void no_refusal_quotes_the_password(void **state)
{
    (void)state;
    const char *options = strchr(test_database(), '?');
    const char *const cases[][2] = {
        {"postgresql://sightline:hunter2@/postgres", "password authentication failed"},
        {"postgresql://sightline:hunter/hunter@/postgres", "write @ as %40"},
        {"postgresql://sightline:hunter%zz@/postgres", "write @ as %40"},
        {"postgresql://sightline:hunter2@[/postgres", "not of the form"},
        {"postgress://sightline:hunter2@/postgres", "must begin with postgresql://"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *url = format_text("%s%s", cases[i][0], options);
        assert_refused(url, cases[i][1]);
        free(url);
    }
    /* The rest of this password would be taken for the host, here a folder that cannot exist. */
    assert_refused("postgres://sightline:x@%2Fdev%2Fnull%2Fhunter@/postgres", "write @ as %40");
}

static void lost_connection_is_made_again_and_loses_nothing(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    cut_connection();
    save_player(store, 2, ADA, 2, "");
    while (store_saved_through_id(store) != 2)
        store_wait(store);
    assert_true(is_healthy(store));
    assert_refused(test_database(), "in use by another server");
    store = reopen_store(store);
    assert_player_at(log_in(store, "Ada"), 2);
    assert_true(store_close(store));
}

static void failed_transaction_writes_nothing_and_is_tried_again(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    uint32_t bo = log_in(store, "Bo")->player_id;
    ask_database("ALTER TABLE friendships ADD CONSTRAINT refuses CHECK (false)");
    save_friendship(store, 2, ADA, bo, false);
    save_player(store, 3, ADA, 2, "Owls");
    store_wait(store);
    assert_unhealthy(store, "refuses");
    assert_int_equal(store_saved_through_id(store), 1);
    assert_near(ask_database("SELECT count(*) FROM players WHERE guild = 'Owls'"), 0, 0);
    assert_int_equal(log_in(store, "Ada")->n_friends, 1);
    assert_int_equal(try_login(store, "Cy", KEY).outcome, LOGIN_UNAVAILABLE);

    ask_database("ALTER TABLE friendships DROP CONSTRAINT refuses");
    store_wait(store);
    assert_int_equal(store_saved_through_id(store), 3);
    assert_near(ask_database("SELECT count(*) FROM players WHERE guild = 'Owls'"), 1, 0);
    assert_true(store_close(store));
}

static void server_that_was_replaced_while_cut_off_writes_nothing(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    ask_database("UPDATE sightline SET last_node_id = last_node_id + 1"); /* as a start does */
    cut_connection();
    save_player(store, 2, ADA, 2, "Owls");
    store_wait(store);
    store_wait(store);
    assert_unhealthy(store, "another server has used the database");
    assert_int_equal(try_login(store, "Ada", KEY).outcome, LOGIN_UNAVAILABLE);
    assert_false(store_close(store));
    assert_near(ask_database("SELECT x FROM players"), 1, 0);
}

static void last_save_is_written_though_the_connection_was_lost_while_idle(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    cut_connection();
    save_player(store, 2, ADA, 2, "");
    assert_true(store_close(store));
    assert_near(ask_database("SELECT x FROM players"), 2, 0);
}

static void save_needs_the_owner_and_the_epoch_that_were_loaded(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    const char *const takeovers[] = {"UPDATE players SET owner = owner + 1",
                                     "UPDATE players SET epoch = epoch + 2"};
    for (size_t i = 0; i < COUNT_OF(takeovers); i++) {
        ask_database(takeovers[i]);
        save_player(store, 2 + i, ADA, 2, "");
        store_wait(store);
        assert_near(store_counter(store, "store_fenced_saves_total"), i + 1, 0);
        assert_player_at(log_in(store, "Ada"), 1);
    }
    save_player(store, 4, ADA, 4, "");
    assert_true(store_close(store));
    assert_near(ask_database("SELECT x FROM players"), 4, 0);
}

static void wrong_key_takes_no_ownership(void **state)
{
    (void)state;
    struct store *store = reopen_store(open_with_ada());
    assert_int_equal(try_login(store, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);
    assert_near(ask_database("SELECT epoch FROM players"), 1, 0);
    log_in(store, "Ada");
    log_in(store, "Ada");
    assert_near(ask_database("SELECT epoch FROM players"), 2, 0);
    assert_true(store_close(store));
}

/* Ids count up from 1. It is alive until its row is deleted. */
static struct store *open_node(void)
{
    struct failure failure;
    struct sql *sql = postgres_open_as_node(test_database(), 0, &failure);
    assert_non_null(sql);
    ask_database("INSERT INTO nodes SELECT last_node_id, last_node_id, 'game:' || last_node_id, '',"
                 " '', 0, 0, now(), now() FROM sightline");
    struct store *store = store_open_as_node(test_database(), sql->node_id, &failure);
    assert_non_null(store);
    sql_close(sql);
    return store;
}

static void hand_ada_to(struct store *store, int64_t node_id, const char *secret)
{
    Sl__PlayerRecord ada = SL__PLAYER_RECORD__INIT;
    ada.player_id = ADA;
    ada.scene = "field";
    store_hand_off(store, &ada, node_id, bytes_of_text(secret));
}

static void player_is_taken_only_from_a_dead_node_which_then_writes_nothing(void **state)
{
    (void)state;
    struct store *first = open_node(), *second = open_node();
    log_in(first, "Ada");
    struct login_result result = try_login(second, "Ada", KEY);
    assert_int_equal(result.outcome, LOGIN_ELSEWHERE);
    assert_string_equal(result.owner.game, "game:1");

    ask_database("DELETE FROM nodes WHERE id = 1");
    save_player(second, 1, log_in(second, "Ada")->player_id, 2, "");
    assert_true(store_close(second));
    save_player(first, 1, ADA, 1, "");
    store_wait(first);
    hand_ada_to(first, 1, "secret");
    assert_true(store_close(first));
    assert_near(ask_database("SELECT x FROM players WHERE owner = 2"), 2, 0);
}

static void login_behind_a_hand_off_is_sent_on(void **state)
{
    (void)state;
    struct store *first = open_node(), *second = open_node();
    log_in(first, "Ada");
    hand_ada_to(first, 2, "secret");
    assert_int_equal(try_login(first, "Ada", KEY).outcome, LOGIN_ELSEWHERE);

    for (int i = 0; i < 2; i++)
        assert_true(store_begin_arrival(second, 0, "Ada", bytes_of_text("secret")));
    assert_string_equal(take_login(second).player->scene, "field");
    assert_int_equal(take_login(second).outcome, LOGIN_WRONG_KEY);
    assert_true(store_close(first));
    assert_true(store_close(second));
}

/* As when the answer to its commit was lost. The owner is the same again; only the epoch differs.
 */
static void hand_off_that_is_sent_again_after_the_player_came_back_does_nothing(void **state)
{
    (void)state;
    struct store *first = open_node(), *second = open_node();
    log_in(first, "Ada");
    hand_ada_to(first, 2, "secret");
    store_wait(first);
    log_in(second, "Ada");
    hand_ada_to(second, 1, "another");
    assert_true(store_close(second));

    hand_ada_to(first, 2, "secret");
    assert_true(store_close(first));
    assert_near(ask_database("SELECT owner FROM players"), 1, 0);
}

static void old_ticket_is_refused(void **state)
{
    (void)state;
    struct store *store = open_node();
    log_in(store, "Ada");
    hand_ada_to(store, 1, "secret");
    store_wait(store);
    ask_database("UPDATE players SET handed_at = now() - interval '61 s'");
    assert_true(store_begin_arrival(store, 0, "Ada", bytes_of_text("secret")));
    assert_int_equal(take_login(store).outcome, LOGIN_WRONG_KEY);
    assert_true(store_close(store));
}

static struct import_counts import(const char *path)
{
    struct failure failure;
    struct import_counts counts;
    if (!store_import(path, test_database(), &counts, &failure))
        fail_msg("%s", failure.text);
    return counts;
}

static void assert_import_refused(const char *path, const char *cause)
{
    struct failure failure;
    assert_false(store_import(path, test_database(), &(struct import_counts){0}, &failure));
    assert_contains(failure.text, cause);
}

static void version_1_file_imports_whole_and_stays_as_it_was(void **state)
{
    (void)state;
    copy_file(VERSION_1_FIXTURE, DATABASE);
    struct import_counts counts = import(DATABASE);
    assert_int_equal(counts.players, 2);
    assert_int_equal(counts.friendships, 1);
    assert_files_equal(DATABASE, VERSION_1_FIXTURE);
    assert_import_refused(DATABASE, "not empty");

    struct store *store = open_store(test_database());
    assert_has_version_1_players(store);
    assert_true(store_close(store));
}

static void import_carries_tokens_sanctions_properties_and_used_ids(void **state)
{
    (void)state;
    struct store *store = open_store(DATABASE);
    try_token(store, "Ada", "user-1", "");
    save_friendship(store, 1, ADA, log_in(store, "Deleted")->player_id, false);
    store_set_sanction(store, SANCTION_MUTE, "Ada", 12345);
    assert_import_refused(DATABASE, "in use by another server");
    assert_true(store_close(store));
    run_sql(DATABASE, "DELETE FROM players WHERE id = 2;"
                      "UPDATE players SET properties = '{\"gold\":5}'");
    assert_int_equal(import(DATABASE).friendships, 0);

    store = open_store(test_database());
    struct login_result ada = try_token(store, "Ada", "user-1", "");
    assert_int_equal(ada.muted_until_unix_s, 12345);
    assert_int_equal(ada.player->properties[0]->value->integer, 5);
    assert_int_equal(log_in(store, "Newcomer")->player_id, 3);
    assert_true(store_close(store));
}

/* Enough rows that some are sent and answered before the bad one. */
static void import_that_fails_midway_copies_nothing(void **state)
{
    (void)state;
    assert_import_refused("missing.db", "No such file");
    assert_int_not_equal(access("missing.db", F_OK), 0);
    copy_file(VERSION_1_FIXTURE, DATABASE);
    run_sql(DATABASE, "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3000)"
                      " INSERT INTO players (name, name_fold, key_hash) SELECT i, i, x'00' FROM n;"
                      "UPDATE players SET guild = CAST(x'ff' AS TEXT) WHERE id = 2500");
    assert_import_refused(DATABASE, "invalid byte sequence");
    assert_near(ask_database("SELECT count(*) FROM players"), 0, 0);
    run_sql(DATABASE, "UPDATE players SET guild = '' WHERE id = 2500");
    import(DATABASE);
    assert_near(ask_database("SELECT count(*) FROM players"), 3002, 0);
}

#define postgres_test(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, start_with_no_database, leave_scratch_folder)

int main(void)
{
    if (strcmp(test_database(), DATABASE) == 0) {
        fputs("test_store_postgres: run it through tests/deep/postgres.sh\n", stderr);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        postgres_test(second_server_is_refused),
        postgres_test(newer_and_foreign_databases_are_refused),
        postgres_test(migration_that_fails_leaves_nothing_behind),
        postgres_test(database_in_another_encoding_is_refused),
        postgres_test(no_refusal_quotes_the_password),
        postgres_test(lost_connection_is_made_again_and_loses_nothing),
        postgres_test(failed_transaction_writes_nothing_and_is_tried_again),
        postgres_test(server_that_was_replaced_while_cut_off_writes_nothing),
        postgres_test(save_needs_the_owner_and_the_epoch_that_were_loaded),
        postgres_test(last_save_is_written_though_the_connection_was_lost_while_idle),
        postgres_test(wrong_key_takes_no_ownership),
        postgres_test(player_is_taken_only_from_a_dead_node_which_then_writes_nothing),
        postgres_test(login_behind_a_hand_off_is_sent_on),
        postgres_test(hand_off_that_is_sent_again_after_the_player_came_back_does_nothing),
        postgres_test(old_ticket_is_refused),
        postgres_test(version_1_file_imports_whole_and_stays_as_it_was),
        postgres_test(import_carries_tokens_sanctions_properties_and_used_ids),
        postgres_test(import_that_fails_midway_copies_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
