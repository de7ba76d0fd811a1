#include <store/import.h>

#include "database.h"
#include "player_state.h"
#include "sqlite_driver.h"
#include <store/postgres.h>

#define PLAYER_COLUMNS "id, name, name_fold, key_hash, account, " STATE_COLUMNS
#define SANCTION_COLUMNS "name_fold, banned_until, muted_until"

struct import {
    struct sql *to;
    struct import_counts counts;
};

static void copy_player(void *context, const struct sql_value *row)
{
    static const char INSERT[] =
        "INSERT INTO players (" PLAYER_COLUMNS ")"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)";
    struct import *import = context;
    sql_send(import->to, &(struct sql_statement){.text = INSERT, row, 5 + STATE_COLUMN_COUNT});
    import->counts.players++;
}

static void copy_friendship(void *context, const struct sql_value *row)
{
    struct import *import = context;
    struct friend_pair pair = {(uint32_t)row[0].integer, (uint32_t)row[1].integer};
    database_send_friendship(import->to, &(struct friendship_change){.pair = pair});
    import->counts.friendships++;
}

static void copy_sanction(void *context, const struct sql_value *row)
{
    static const char INSERT[] = "INSERT INTO sanctions (" SANCTION_COLUMNS ") VALUES ($1, $2, $3)";
    struct import *import = context;
    sql_send(import->to, &(struct sql_statement){.text = INSERT, row, 3});
    import->counts.sanctions++;
}

/* The ids of players who were deleted are not given out again either. */
static void copy_last_id(void *context, const struct sql_value *row)
{
    static const char SET[] = "SELECT setval(pg_get_serial_sequence('players', 'id'), $1)";
    sql_send(((struct import *)context)->to, &(struct sql_statement){.text = SET, row, 1});
}

static const struct sql_statement READS[] = {
    {"SELECT " PLAYER_COLUMNS " FROM players", .on_row = copy_player},
    {"SELECT lower_id, higher_id FROM friendships"
     " WHERE lower_id IN (SELECT id FROM players) AND higher_id IN (SELECT id FROM players)",
     .on_row = copy_friendship},
    {"SELECT " SANCTION_COLUMNS " FROM sanctions", .on_row = copy_sanction},
    {"SELECT seq FROM sqlite_sequence WHERE name = 'players' AND seq > 0", .on_row = copy_last_id},
};

static bool check_empty(struct sql *sql, struct failure *failure)
{
    static const char FIND_ANY[] =
        "SELECT 1 FROM players UNION ALL SELECT 1 FROM sanctions LIMIT 1";
    bool has_row = sql_ask_integer(sql, (struct sql_statement){.text = FIND_ANY});
    return sql_finish(sql, failure) &&
           (!has_row || failed(failure, "the PostgreSQL database is not empty"));
}

/* After a failure the caller closes the connection, which rolls the transaction back. */
static bool copy_all(struct sql *from, struct import *import, struct failure *failure)
{
    sql_begin(import->to);
    for (size_t i = 0; i < COUNT_OF(READS); i++) {
        struct sql_statement read = READS[i];
        read.context = import;
        sql_send(from, &read);
    }
    return sql_finish(from, failure) && sql_commit(import->to, failure);
}

bool store_import(const char *sqlite_path, const char *postgres_url, struct import_counts *counts,
                  struct failure *failure)
{
    if (!is_postgres_url(postgres_url) || strstr(sqlite_path, "://"))
        return failed(failure, "an import goes from a SQLite file to a postgresql:// database");
    struct sql *from = sqlite_driver_open_copy(sqlite_path, failure);
    struct import import = {.to = from ? postgres_open(postgres_url, failure) : NULL};
    bool imported =
        import.to && check_empty(import.to, failure) && copy_all(from, &import, failure);
    if (import.to)
        sql_close(import.to);
    if (from)
        sql_close(from);
    *counts = import.counts;
    return imported || failed(failure, "nothing was imported: %s", failure->text);
}
