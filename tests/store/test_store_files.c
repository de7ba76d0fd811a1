/* Which files the store takes, and that it leaves the others alone. */
#include <glob.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/memory.h>

#include "store_testing.h"

enum {
    PAGE_BYTES = 4096
};

static size_t count_files(void)
{
    glob_t found;
    size_t count = glob("*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void assert_refused(const char *path, const char *cause)
{
    struct failure failure;
    assert_null(store_open(path, &failure));
    assert_contains(failure.text, path);
    assert_contains(failure.text, cause);
}

static void assert_refused_untouched(const char *cause)
{
    copy_file(DATABASE, "before");
    size_t file_count = count_files();
    assert_refused(DATABASE, cause);
    assert_files_equal(DATABASE, "before");
    assert_int_equal(count_files(), file_count);
}

static void version_1_database_opens(void **state)
{
    (void)state;
    copy_file(VERSION_1_FIXTURE, DATABASE);
    struct store *store = open_store(DATABASE);
    assert_has_version_1_players(store);
    assert_true(store_close(store));
    assert_near(run_sql(DATABASE, "PRAGMA user_version"), 2, 0);
}

static struct store *open_with_ada(void)
{
    struct store *store = open_store(DATABASE);
    save_player(store, 1, log_in(store, "Ada")->player_id, 1, "");
    store_wait(store);
    return store;
}

static void assert_ada_is_at(const char *path, float x)
{
    struct store *store = open_store(path);
    assert_player_at(log_in(store, "Ada"), x);
    assert_true(store_close(store));
}

static void assert_rescued_ada_is_at(float x)
{
    glob_t found;
    assert_int_equal(glob(DATABASE ".rescued-*", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    struct stat status;
    assert_true(stat(found.gl_pathv[0], &status) == 0);
    assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
    assert_int_equal(rename(found.gl_pathv[0], DATABASE), 0);
    globfree(&found);
    assert_ada_is_at(DATABASE, x);
}

static void deleted_file_is_reported_and_its_players_are_rescued(void **state)
{
    (void)state;
    const char *const paths[] = {DATABASE, DATABASE "-wal", DATABASE ".lock"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct store *store = open_with_ada();
        assert_int_equal(unlink(paths[i]), 0);
        save_player(store, 2, 1, 2, "");
        store_wait(store);
        struct failure failure;
        assert_false(store_is_healthy(store, &failure));
        assert_contains(failure.text, paths[i]);
        assert_contains(failure.text, "moved, deleted or replaced");
        assert_int_equal(store_saved_through_id(store), 1);
        assert_false(store_close(store));
        assert_rescued_ada_is_at(2);
    }
}

static void file_that_is_moved_back_is_used_again(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    assert_int_equal(rename(DATABASE, "elsewhere.db"), 0);
    while (is_healthy(store))
        poll(NULL, 0, 10);
    save_player(store, 2, 1, 2, "");
    assert_int_equal(rename("elsewhere.db", DATABASE), 0);
    store_wait(store);
    assert_true(is_healthy(store));
    assert_true(store_close(store));
    assert_ada_is_at(DATABASE, 2);
}

static void file_that_takes_the_databases_place_is_left_alone(void **state)
{
    (void)state;
    struct store *store = open_with_ada();
    assert_int_equal(rename(DATABASE, "elsewhere.db"), 0);
    copy_file(VERSION_1_FIXTURE, DATABASE);
    assert_false(store_close(store));
    assert_files_equal(DATABASE, VERSION_1_FIXTURE);
    assert_ada_is_at(DATABASE, 12.5F);
    assert_ada_is_at("elsewhere.db", 1);
}

static void damage_to_a_large_file_is_refused(void **state)
{
    (void)state;
    assert_true(store_close(open_with_ada()));
    run_sql(DATABASE, "UPDATE players SET key_hash = zeroblob(17 << 20)");
    assert_true(store_close(open_store(DATABASE)));
    invert_file_byte(DATABASE, file_size(DATABASE) / 2 / PAGE_BYTES * PAGE_BYTES);
    assert_refused(DATABASE, "damaged");
}

/* The sqlite3 shell leaves foreign keys off, so the friendship stays behind. */
static void newcomer_inherits_nothing_from_a_deleted_player(void **state)
{
    (void)state;
    struct store *store = open_store(DATABASE);
    log_in(store, "Ada");
    log_in(store, "Bo");
    save_friendship(store, 1, 1, 2, false);
    assert_true(store_close(store));
    run_sql(DATABASE, "DELETE FROM players WHERE name = 'Bo'");

    store = open_store(DATABASE);
    assert_int_equal(log_in(store, "Newcomer")->n_friends, 0);
    assert_int_equal(log_in(store, "Ada")->n_friends, 0);
    assert_true(store_close(store));
}

static void empty_file_becomes_a_database(void **state)
{
    (void)state;
    write_file(DATABASE, NULL, 0);
    assert_true(store_close(open_store(DATABASE)));
    assert_near(run_sql(DATABASE, "PRAGMA user_version"), 2, 0);
    assert_int_equal(count_files(), 1);
}

static void odd_file_names_are_taken_literally(void **state)
{
    (void)state;
    const char *path = "file:50%41 a?mode=memory#\u00e9";
    for (int run = 0; run < 2; run++)
        assert_true(store_close(open_store(path)));
    assert_true(file_size(path) > 0);
    assert_int_equal(count_files(), 1);
}

static void file_in_use_is_refused_by_any_name(void **state)
{
    (void)state;
    assert_int_equal(symlink(DATABASE, "link"), 0);
    assert_int_equal(mkdir("folder", S_IRWXU), 0);
    struct store *store = open_store("link");
    assert_refused(DATABASE, "in use");
    assert_refused("link", "in use");
    assert_refused("folder/../" DATABASE, "in use");
    assert_int_equal(link(DATABASE, "twin"), 0);
    assert_refused("twin", "hard link");
    assert_int_equal(unlink("twin"), 0);

    log_in(store, "Ada");
    assert_true(store_close(reopen_store(store)));
}

static void newer_database_is_refused(void **state)
{
    (void)state;
    copy_file(VERSION_1_FIXTURE, DATABASE);
    run_sql(DATABASE, "PRAGMA user_version = 1000");
    assert_refused_untouched("newer version (format 1000");
}

/* A copy of a live database and its log is what a crash leaves. */
static void newer_version_that_is_only_in_the_log_is_refused(void **state)
{
    (void)state;
    struct store *live = open_store("live.db");
    run_sql("live.db", "PRAGMA user_version = 1000");
    copy_file("live.db", DATABASE);
    copy_file("live.db-wal", DATABASE "-wal");
    copy_file("live.db-shm", DATABASE "-shm");
    assert_refused_untouched("newer version");
    assert_files_equal(DATABASE "-wal", "live.db-wal");
    assert_true(store_close(live));
}

static void another_programs_database_is_refused(void **state)
{
    (void)state;
    run_sql(DATABASE, "CREATE TABLE recipes (name)");
    assert_refused_untouched("another program's");
    run_sql(DATABASE, "PRAGMA user_version = 1; PRAGMA journal_mode = WAL");
    assert_refused_untouched("another program's");
}

static void other_files_are_refused(void **state)
{
    (void)state;
    char text[PAGE_BYTES];
    memset(text, 'x', sizeof text);
    write_file(DATABASE, text, sizeof text);
    assert_refused_untouched("not a database");
    write_file(DATABASE, text, 1);
    assert_refused_untouched("not a database");
    assert_refused(".", "not a regular file");
    assert_refused("missing/" DATABASE, "No such file or directory");
}

static void damage_to_any_page_is_refused(void **state)
{
    (void)state;
    for (size_t at = 0; at < file_size(VERSION_1_FIXTURE); at += PAGE_BYTES) {
        copy_file(VERSION_1_FIXTURE, DATABASE);
        invert_file_byte(DATABASE, at);
        assert_refused_untouched("damaged");

        copy_file(VERSION_1_FIXTURE, DATABASE);
        assert_int_equal(truncate(DATABASE, (off_t)(at + PAGE_BYTES / 2)), 0);
        assert_refused_untouched("damaged");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(version_1_database_opens),
        scratch_test(deleted_file_is_reported_and_its_players_are_rescued),
        scratch_test(file_that_is_moved_back_is_used_again),
        scratch_test(file_that_takes_the_databases_place_is_left_alone),
        scratch_test(damage_to_a_large_file_is_refused),
        scratch_test(newcomer_inherits_nothing_from_a_deleted_player),
        scratch_test(empty_file_becomes_a_database),
        scratch_test(odd_file_names_are_taken_literally),
        scratch_test(file_in_use_is_refused_by_any_name),
        scratch_test(newer_database_is_refused),
        scratch_test(newer_version_that_is_only_in_the_log_is_refused),
        scratch_test(another_programs_database_is_refused),
        scratch_test(other_files_are_refused),
        scratch_test(damage_to_any_page_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
