#include "sqlite_schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/memory.h>

#include "sqlite_calls.h"

/* Entry n takes a database from version n to n + 1. Add to the end; never edit a released one. */
static const char *const MIGRATIONS[] = {
    "CREATE TABLE players (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  name TEXT NOT NULL,\n"
    "  name_fold TEXT NOT NULL UNIQUE,\n"
    "  key_hash BLOB NOT NULL,\n"
    "  scene TEXT NOT NULL DEFAULT '',\n"
    "  x REAL,\n"
    "  y REAL,\n"
    "  heading INTEGER NOT NULL DEFAULT 0,\n"
    "  hp INTEGER NOT NULL DEFAULT 0,\n"
    "  look INTEGER NOT NULL DEFAULT 0,\n"
    "  guild TEXT NOT NULL DEFAULT ''\n"
    ") STRICT;"
    "CREATE TABLE friendships (\n"
    "  lower_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,\n"
    "  higher_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,\n"
    "  PRIMARY KEY (lower_id, higher_id)\n"
    ") STRICT, WITHOUT ROWID;"
    "CREATE INDEX friendships_by_higher_id ON friendships (higher_id);",

    "ALTER TABLE players ADD COLUMN account TEXT;"
    "ALTER TABLE players ADD COLUMN properties TEXT NOT NULL DEFAULT '{}';"
    "ALTER TABLE players ADD COLUMN statuses TEXT NOT NULL DEFAULT '[]';"
    "ALTER TABLE players ADD COLUMN way_back_scene TEXT;"
    "ALTER TABLE players ADD COLUMN way_back_x REAL;"
    "ALTER TABLE players ADD COLUMN way_back_y REAL;"
    "CREATE INDEX players_by_account ON players (account) WHERE account IS NOT NULL;"
    "CREATE TABLE sanctions (\n"
    "  name_fold TEXT PRIMARY KEY,\n"
    "  banned_until INTEGER NOT NULL DEFAULT 0,\n"
    "  muted_until INTEGER NOT NULL DEFAULT 0\n"
    ") STRICT, WITHOUT ROWID;",
};

enum {
    SCHEMA_VERSION = COUNT_OF(MIGRATIONS),
    APPLICATION_ID = 0x53474c4e, /* "SGLN" */
    SMALLEST_DATABASE_BYTES = 512,
    MAX_FULL_CHECK_BYTES = 16 << 20,
};

struct marks {
    int application_id, version, object_count;
};

/* Returns the statement at its first row, for the caller to finalize, or NULL. */
static sqlite3_stmt *first_row(sqlite3 *sqlite, const char *query, struct failure *failure)
{
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(sqlite, query, -1, &row, NULL) == SQLITE_OK &&
        sqlite3_step(row) == SQLITE_ROW)
        return row;
    sqlite_failed(sqlite, failure);
    sqlite3_finalize(row);
    return NULL;
}

static bool read_marks(sqlite3 *sqlite, struct marks *marks, struct failure *failure)
{
    sqlite3_stmt *row = first_row(sqlite,
                                  "SELECT application_id, user_version,"
                                  " (SELECT count(*) FROM sqlite_schema)"
                                  " FROM pragma_application_id, pragma_user_version",
                                  failure);
    if (!row)
        return false;
    *marks = (struct marks){sqlite3_column_int(row, 0), sqlite3_column_int(row, 1),
                            sqlite3_column_int(row, 2)};
    sqlite3_finalize(row);
    return true;
}

/* Both checks read every page and row. The full one also looks each row up in each index, which
 * takes seconds for a million accounts. */
static bool check_integrity(sqlite3 *sqlite, int64_t size_bytes, struct failure *failure)
{
    const char *check =
        size_bytes <= MAX_FULL_CHECK_BYTES ? "PRAGMA integrity_check(1)" : "PRAGMA quick_check(1)";
    sqlite3_stmt *row = first_row(sqlite, check, failure);
    if (!row)
        return false;
    /* A finding comes after a line that names the database. */
    const char *report = (const char *)sqlite3_column_text(row, 0), *line = strrchr(report, '\n');
    bool whole = strcmp(report, "ok") == 0 || failed(failure, "%s", line ? line + 1 : report);
    sqlite3_finalize(row);
    return whole;
}

static bool vet(sqlite3 *sqlite, int64_t size_bytes, struct failure *failure)
{
    struct marks marks;
    if (!read_marks(sqlite, &marks, failure))
        return failed(failure, "it is damaged, or not a database: %s", failure->text);
    if (!marks.application_id && !marks.version && !marks.object_count)
        return true;
    if (marks.application_id != APPLICATION_ID || marks.version < 1)
        return failed(failure, "it is another program's database");
    if (marks.version > SCHEMA_VERSION)
        return failed(failure, "it is from a newer version (format %d; this server knows up to %d)",
                      marks.version, SCHEMA_VERSION);
    return check_integrity(sqlite, size_bytes, failure) ||
           failed(failure, "it is damaged: %s", failure->text);
}

/* Even a reader leaves a log and its index beside the file, unless told that it is immutable. That
 * would hide a log that is there already, with the latest commits before a crash. */
static char *reading_uri(const char *absolute_path)
{
    char *log_path = format_text("%s-wal", absolute_path);
    bool has_log = access(log_path, F_OK) == 0;
    free(log_path);

    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *at = absolute_path; *at; at++) {
        if (strchr("%?#", *at))
            sqlite3_str_appendf(uri, "%%%02x", *at);
        else
            sqlite3_str_appendchar(uri, 1, *at);
    }
    sqlite3_str_appendf(uri, "?immutable=%d", !has_log);
    return sqlite3_str_finish(uri);
}

sqlite3 *sqlite_schema_open_vetted(const char *absolute_path, struct failure *failure)
{
    /* SQLite would take a file of one byte for an empty database. */
    struct stat status = {0};
    if (stat(absolute_path, &status) == 0 && status.st_size > 0 &&
        status.st_size < SMALLEST_DATABASE_BYTES) {
        failed(failure, "it is damaged, or not a database: the file is too short");
        return NULL;
    }

    sqlite3 *sqlite;
    char *uri = reading_uri(absolute_path);
    int result = sqlite3_open_v2(uri, &sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    bool usable =
        result == SQLITE_OK ? vet(sqlite, status.st_size, failure) : sqlite_failed(sqlite, failure);
    sqlite3_free(uri);
    if (usable)
        return sqlite;
    sqlite3_close(sqlite);
    return NULL;
}

bool sqlite_schema_stamp(sqlite3 *sqlite, struct failure *failure)
{
    char script[128];
    snprintf(script, sizeof script, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, SCHEMA_VERSION);
    return sqlite_run_script(sqlite, script, failure);
}

bool sqlite_schema_migrate(sqlite3 *sqlite, struct failure *failure)
{
    struct marks marks;
    if (!read_marks(sqlite, &marks, failure))
        return false;
    if (marks.version == SCHEMA_VERSION)
        return true;

    bool applied = sqlite_run_script(sqlite, "BEGIN IMMEDIATE", failure);
    for (int version = marks.version; applied && version < SCHEMA_VERSION; version++)
        applied = sqlite_run_script(sqlite, MIGRATIONS[version], failure);
    return sqlite_end_transaction(sqlite, applied && sqlite_schema_stamp(sqlite, failure), failure);
}
