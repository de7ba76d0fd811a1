#include "sqlite_driver.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/hash_map.h>
#include <common/memory.h>

#include "file_lock.h"
#include "sqlite_calls.h"
#include "sqlite_schema.h"

/* Temporary tables stay in memory, so that saving works in a process with no descriptor left. The
 * last line makes SQLite open its log. */
static const char SETTINGS[] = "PRAGMA busy_timeout = 1000;"
                               "PRAGMA journal_mode = WAL;"
                               "PRAGMA journal_size_limit = 16777216;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA foreign_keys = ON;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA user_version";

/* SQLite goes on writing to a file that has lost its name, and reports no error. */
struct watched_file {
    char *path;
    dev_t device;
    ino_t inode;
};

struct sqlite_driver {
    struct sql sql;
    sqlite3 *sqlite;
    struct hash_map *prepared; /* by the address of the statement's text */
    struct file_lock lock;
    struct watched_file watched[3]; /* the database, its log and our lock */
    size_t watched_count;
};

static struct sqlite_driver *driver_of(struct sql *sql)
{
    return (struct sqlite_driver *)sql;
}

/* ---- Statements ---- */

struct prepared_statement {
    sqlite3_stmt *handle;
    int place_count;
    size_t value_numbers[SQL_MAX_VALUES]; /* by place; both count from 0 */
};

static const struct prepared_statement *prepare(struct sqlite_driver *driver, const char *text)
{
    struct prepared_statement *prepared = hash_map_find(driver->prepared, KEY_OF(text));
    sqlite3_stmt *handle;
    if (prepared || sqlite3_prepare_v3(driver->sqlite, text, -1, SQLITE_PREPARE_PERSISTENT, &handle,
                                       NULL) != SQLITE_OK)
        return prepared;
    prepared = allocate_zeroed(1, sizeof *prepared);
    prepared->handle = handle;
    prepared->place_count = sqlite3_bind_parameter_count(handle);
    assert(prepared->place_count <= SQL_MAX_VALUES);
    /* To SQLite, "$2" is a name, and places follow the order in which names first appear. */
    for (int place = 0; place < prepared->place_count; place++)
        prepared->value_numbers[place] =
            strtoul(sqlite3_bind_parameter_name(handle, place + 1) + 1, NULL, 10) - 1;
    hash_map_add(&driver->prepared, KEY_OF(text), prepared);
    return prepared;
}

static void bind_value(sqlite3_stmt *prepared, int place, const struct sql_value *value)
{
    if (value->type == SQL_INTEGER)
        sqlite3_bind_int64(prepared, place, value->integer);
    else if (value->type == SQL_REAL)
        sqlite3_bind_double(prepared, place, value->real);
    else if (value->type == SQL_BLOB)
        sqlite3_bind_blob64(prepared, place, value->blob.data, value->blob.size, SQLITE_STATIC);
    else
        sqlite3_bind_text(prepared, place, value->text, -1, SQLITE_STATIC);
}

static struct sql_value column_value(sqlite3_stmt *row, int column)
{
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_column_double(row, column));
    case SQLITE_BLOB:
        return sql_blob(sqlite3_column_blob(row, column),
                        (size_t)sqlite3_column_bytes(row, column));
    default:
        return sql_text((const char *)sqlite3_column_text(row, column));
    }
}

static bool run_statement(struct sql *sql, const struct sql_statement *statement)
{
    struct sqlite_driver *driver = driver_of(sql);
    const struct prepared_statement *prepared = prepare(driver, statement->text);
    if (!prepared)
        return sqlite_failed(driver->sqlite, &sql->failure);

    sqlite3_stmt *handle = prepared->handle;
    for (int place = 0; place < prepared->place_count; place++) {
        assert(prepared->value_numbers[place] < statement->value_count);
        bind_value(handle, place + 1, &statement->values[prepared->value_numbers[place]]);
    }
    while (sqlite3_step(handle) == SQLITE_ROW) {
        struct sql_value row[SQL_MAX_VALUES];
        assert(sqlite3_column_count(handle) <= SQL_MAX_VALUES);
        for (int column = 0; column < sqlite3_column_count(handle); column++)
            row[column] = column_value(handle, column);
        statement->on_row(statement->context, row);
    }
    return sqlite3_reset(handle) == SQLITE_OK || sqlite_failed(driver->sqlite, &sql->failure);
}

static bool have_all_run(struct sql *sql)
{
    (void)sql;
    return true;
}

static void roll_back(struct sql *sql)
{
    sqlite3 *sqlite = driver_of(sql)->sqlite;
    sqlite_end_transaction(sqlite, false, &sql->failure);
    /* On a full disk, this lets the next try write over the log instead of growing it. */
    sqlite3_wal_checkpoint(sqlite, NULL);
}

static bool test_write(struct sql *sql)
{
    return sqlite_schema_stamp(driver_of(sql)->sqlite, &sql->failure);
}

/* ---- A file that goes missing ---- */

static void watch_file(struct sqlite_driver *driver, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        driver->watched[driver->watched_count++] =
            (struct watched_file){copy_text(path), status.st_dev, status.st_ino};
}

static void stop_watching(struct sqlite_driver *driver)
{
    while (driver->watched_count)
        free(driver->watched[--driver->watched_count].path);
}

static bool files_are_in_place(struct sql *sql)
{
    struct sqlite_driver *driver = driver_of(sql);
    for (size_t i = 0; i < driver->watched_count; i++) {
        const struct watched_file *file = &driver->watched[i];
        struct stat status;
        if (stat(file->path, &status) != 0 || status.st_dev != file->device ||
            status.st_ino != file->inode)
            return failed(&sql->failure, "%s was moved, deleted or replaced", file->path);
    }
    return true;
}

bool sqlite_driver_begin_rescue(struct sql *sql)
{
    if (sql->driver->check != files_are_in_place || files_are_in_place(sql))
        return false;
    stop_watching(driver_of(sql));
    return true;
}

static bool copy_database(sqlite3 *from, sqlite3 *to, struct failure *failure)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(backup);
    return result == SQLITE_DONE || failed(failure, "%s", sqlite3_errstr(result));
}

/* Takes over the pattern, and returns it with its XXXXXX filled in, or NULL. */
static char *copy_to_new_file(sqlite3 *from, char *pattern, struct failure *failure)
{
    int fd = mkstemp(pattern);
    if (fd < 0) {
        failed(failure, "cannot create %s: %s", pattern, strerror(errno));
        free(pattern);
        return NULL;
    }
    close(fd);
    sqlite3 *to;
    bool copied = sqlite3_open(pattern, &to) == SQLITE_OK ? copy_database(from, to, failure)
                                                          : sqlite_failed(to, failure);
    sqlite3_close(to);
    if (copied)
        return pattern;
    unlink(pattern);
    free(pattern);
    return NULL;
}

char *sqlite_driver_finish_rescue(struct sql *sql, struct failure *failure)
{
    struct sqlite_driver *driver = driver_of(sql);
    /* A log with commits in it would be applied to whatever file takes the old name. */
    sqlite3_wal_checkpoint_v2(driver->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    char *beside = format_text("%s.rescued-XXXXXX", driver->lock.path);
    char *path = copy_to_new_file(driver->sqlite, beside, failure);
    /* The whole folder may have gone. */
    return path ? path
                : copy_to_new_file(driver->sqlite, copy_text(P_tmpdir "/sightline.rescued-XXXXXX"),
                                   failure);
}

/* ---- Opening and closing ---- */

static void finalize(void *prepared)
{
    sqlite3_finalize(((struct prepared_statement *)prepared)->handle);
    free(prepared);
}

static void close_driver(struct sql *sql)
{
    struct sqlite_driver *driver = driver_of(sql);
    hash_map_clear(&driver->prepared, finalize);
    sqlite3_close(driver->sqlite);
    file_lock_release(&driver->lock);
    stop_watching(driver);
    free(driver);
}

static const struct sql_driver CALLS = {
    .begin_statement = "BEGIN IMMEDIATE",
    .send = run_statement,
    .wait = have_all_run,
    .roll_back = roll_back,
    .check = files_are_in_place,
    .test_write = test_write,
    .close = close_driver,
};

static bool connect_to(struct sqlite_driver *driver, const char *path, struct failure *failure)
{
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX; /* one thread has it at a time */
    if (sqlite3_open_v2(path, &driver->sqlite, flags, NULL) != SQLITE_OK)
        return sqlite_failed(driver->sqlite, failure);
    if (sqlite3_db_readonly(driver->sqlite, "main"))
        return failed(failure, "it is read-only");
    return sqlite_run_script(driver->sqlite, SETTINGS, failure) &&
           sqlite_schema_migrate(driver->sqlite, failure);
}

static bool connect_to_file(struct sqlite_driver *driver, const char *path, struct failure *failure)
{
    struct file_lock *lock = &driver->lock;
    if (!file_lock_take(lock, path, failure))
        return false;
    sqlite3 *vetted = sqlite_schema_open_vetted(lock->path, failure);
    sqlite3_close(vetted);
    if (!vetted || !connect_to(driver, lock->path, failure))
        return false;
    watch_file(driver, lock->path);
    watch_file(driver, sqlite3_filename_wal(sqlite3_db_filename(driver->sqlite, "main")));
    watch_file(driver, lock->lock_path);
    return true;
}

static bool connect_to_copy(struct sqlite_driver *driver, const char *path, struct failure *failure)
{
    if (access(path, R_OK) != 0)
        return failed(failure, "%s", strerror(errno));
    if (!file_lock_take(&driver->lock, path, failure))
        return false;
    sqlite3 *original = sqlite_schema_open_vetted(driver->lock.path, failure);
    if (!original)
        return false;
    /* The empty name gives a temporary file, which SQLite removes. */
    bool copied = sqlite3_open("", &driver->sqlite) == SQLITE_OK
                      ? copy_database(original, driver->sqlite, failure)
                      : sqlite_failed(driver->sqlite, failure);
    sqlite3_close(original);
    return copied && sqlite_schema_migrate(driver->sqlite, failure);
}

static struct sql *open_with(bool (*connect)(struct sqlite_driver *, const char *,
                                             struct failure *),
                             const char *path, struct failure *failure)
{
    struct sqlite_driver *driver = allocate_zeroed(1, sizeof *driver);
    driver->sql.driver = &CALLS;
    if (connect(driver, path, failure))
        return &driver->sql;
    close_driver(&driver->sql);
    failed(failure, "cannot use the database %s: %s", path, failure->text);
    return NULL;
}

struct sql *sqlite_driver_open(const char *path, struct failure *failure)
{
    return open_with(strcmp(path, ":memory:") == 0 ? connect_to : connect_to_file, path, failure);
}

struct sql *sqlite_driver_open_copy(const char *path, struct failure *failure)
{
    return open_with(connect_to_copy, path, failure);
}
