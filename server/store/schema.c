#include "schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <common/memory.h>

#include "sql.h"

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
};

enum {
    SCHEMA_VERSION = COUNT_OF(MIGRATIONS),
    APPLICATION_ID = 0x53474c4e, /* "SGLN" */
    SMALLEST_DATABASE_BYTES = 512,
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
    sql_failed(sqlite, failure);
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

static bool check_integrity(sqlite3 *sqlite, struct failure *failure)
{
    sqlite3_stmt *row = first_row(sqlite, "PRAGMA integrity_check(1)", failure);
    if (!row)
        return false;
    const char *verdict = (const char *)sqlite3_column_text(row, 0);
    bool whole = strcmp(verdict, "ok") == 0 || failed(failure, "%s", verdict);
    sqlite3_finalize(row);
    return whole;
}

static bool vet(sqlite3 *sqlite, struct failure *failure)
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
    return check_integrity(sqlite, failure) || failed(failure, "it is damaged: %s", failure->text);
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

bool schema_vet_file(const char *absolute_path, struct failure *failure)
{
    /* SQLite would take a file of one byte for an empty database. */
    struct stat status;
    if (stat(absolute_path, &status) == 0 && status.st_size > 0 &&
        status.st_size < SMALLEST_DATABASE_BYTES)
        return failed(failure, "it is damaged, or not a database: the file is too short");

    sqlite3 *sqlite;
    char *uri = reading_uri(absolute_path);
    int result = sqlite3_open_v2(uri, &sqlite, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    bool usable = result == SQLITE_OK ? vet(sqlite, failure) : sql_failed(sqlite, failure);
    sqlite3_close(sqlite);
    sqlite3_free(uri);
    return usable;
}

bool schema_stamp(sqlite3 *sqlite, struct failure *failure)
{
    char script[128];
    snprintf(script, sizeof script, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, SCHEMA_VERSION);
    return sql_run(sqlite, script, failure);
}

bool schema_migrate(sqlite3 *sqlite, struct failure *failure)
{
    struct marks marks;
    if (!read_marks(sqlite, &marks, failure))
        return false;
    if (marks.version == SCHEMA_VERSION)
        return true;

    bool applied = sql_run(sqlite, "BEGIN IMMEDIATE", failure);
    for (int version = marks.version; applied && version < SCHEMA_VERSION; version++)
        applied = sql_run(sqlite, MIGRATIONS[version], failure);
    return sql_end_transaction(sqlite, applied && schema_stamp(sqlite, failure), failure);
}
