/* Which files the store takes, and that it leaves the others alone. */
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store_testing.h"

#define VERSION_1_FIXTURE SOURCE_DIR "/tests/store/fixtures/version-1.sqlite"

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
    assert_string_equal(store_guilds(store)->guilds[0]->name, "Owls");
    assert_int_equal(try_login(store, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);

    const Sl__PlayerRecord *ada = log_in(store, "ada");
    assert_player_at(ada, 12.5F);
    assert_string_equal(ada->guild, "Owls");
    assert_int_equal(ada->n_friends, 1);
    assert_string_equal(ada->friends[0]->name, "Zo\u00eb");
    assert_int_equal(log_in(store, "ZOE\u0308")->player_id, 2);
    assert_int_equal(log_in(store, "Newcomer")->player_id, 3);
    assert_true(store_close(store));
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
    assert_near(run_sql(DATABASE, "PRAGMA user_version"), 1, 0);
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
