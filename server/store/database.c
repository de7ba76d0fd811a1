#include "database.h"

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

#include "file_claim.h"
#include "schema.h"
#include "sql.h"

enum statement {
    ADD_ACCOUNT,
    SAVE_PLAYER,
    BEGIN_FRIENDSHIP,
    END_FRIENDSHIP,
    FIND_PLAYER,
    FIND_NAME,
    LIST_FRIENDS,
    LIST_GUILDS,
    STATEMENT_COUNT
};

/* None of the writes can break a constraint, since one bad row would hold back every later save. */
static const char *const STATEMENTS[STATEMENT_COUNT] = {
    [ADD_ACCOUNT] = "INSERT OR IGNORE INTO players (name, name_fold, key_hash) VALUES (?, ?, ?)",
    [SAVE_PLAYER] = "UPDATE players SET (scene, x, y, heading, hp, look, guild)"
                    " = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
    [BEGIN_FRIENDSHIP] = "INSERT OR IGNORE INTO friendships SELECT lower.id, higher.id"
                         " FROM players lower, players higher WHERE lower.id = ? AND higher.id = ?",
    [END_FRIENDSHIP] = "DELETE FROM friendships WHERE lower_id = ? AND higher_id = ?",
    [FIND_PLAYER] = "SELECT key_hash, id, name, scene, x, y, heading, hp, look, guild"
                    " FROM players WHERE name_fold = ?",
    [FIND_NAME] = "SELECT id, name FROM players WHERE id = ?",
    [LIST_FRIENDS] = "SELECT id, name FROM players WHERE id IN"
                     " (SELECT higher_id FROM friendships WHERE lower_id = ?1"
                     " UNION SELECT lower_id FROM friendships WHERE higher_id = ?1) ORDER BY id",
    [LIST_GUILDS] = "SELECT guild, count(*) FROM players WHERE guild != ''"
                    " GROUP BY guild ORDER BY guild",
};

/* Temporary tables stay in memory, so that saving works in a process with no descriptor left. */
static const char SETTINGS[] = "PRAGMA busy_timeout = 1000;"
                               "PRAGMA journal_mode = WAL;"
                               "PRAGMA journal_size_limit = 16777216;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA foreign_keys = ON;"
                               "PRAGMA temp_store = MEMORY";

struct database {
    struct file_claim claim;
    sqlite3 *sqlite;
    sqlite3_stmt *statements[STATEMENT_COUNT];
};

/* ---- Opening ---- */

static bool connect_to(struct database *database, const char *path, struct failure *failure)
{
    if (sqlite3_open_v2(path, &database->sqlite, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        return sql_failed(database->sqlite, failure);
    if (sqlite3_db_readonly(database->sqlite, "main"))
        return failed(failure, "it is read-only");
    if (!sql_run(database->sqlite, SETTINGS, failure) || !schema_migrate(database->sqlite, failure))
        return false;
    for (size_t i = 0; i < STATEMENT_COUNT; i++)
        if (sqlite3_prepare_v3(database->sqlite, STATEMENTS[i], -1, SQLITE_PREPARE_PERSISTENT,
                               &database->statements[i], NULL) != SQLITE_OK)
            return sql_failed(database->sqlite, failure);
    return true;
}

static bool connect_to_file(struct database *database, const char *path, struct failure *failure)
{
    return file_claim_take(&database->claim, path, failure) &&
           schema_vet_file(database->claim.path, failure) &&
           connect_to(database, database->claim.path, failure);
}

struct database *database_open(const char *path, struct failure *failure)
{
    struct database *database = allocate_zeroed(1, sizeof *database);
    if (strcmp(path, ":memory:") == 0 ? connect_to(database, path, failure)
                                      : connect_to_file(database, path, failure))
        return database;
    database_close(database);
    return NULL;
}

void database_close(struct database *database)
{
    for (size_t i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(database->statements[i]);
    sqlite3_close(database->sqlite);
    file_claim_release(&database->claim);
    free(database);
}

/* Readies a statement for its next use, and says whether this one went well. */
static bool finish(sqlite3_stmt *statement, struct failure *failure)
{
    return sqlite3_reset(statement) == SQLITE_OK ||
           sql_failed(sqlite3_db_handle(statement), failure);
}

/* ---- Writing ---- */

static bool run(sqlite3_stmt *statement, struct failure *failure)
{
    sqlite3_step(statement);
    return finish(statement, failure);
}

static bool add_account(struct database *database, const struct credentials *account,
                        struct failure *failure)
{
    sqlite3_stmt *statement = database->statements[ADD_ACCOUNT];
    sqlite3_bind_text(statement, 1, account->name, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, account->name_fold, -1, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 3, account->key_hash, sizeof account->key_hash, SQLITE_STATIC);
    return run(statement, failure);
}

static bool save_player(struct database *database, const struct player_change *player,
                        struct failure *failure)
{
    sqlite3_stmt *statement = database->statements[SAVE_PLAYER];
    sqlite3_bind_text(statement, 1, player->scene, -1, SQLITE_STATIC);
    sqlite3_bind_double(statement, 2, player->x);
    sqlite3_bind_double(statement, 3, player->y);
    sqlite3_bind_int64(statement, 4, player->heading);
    sqlite3_bind_int64(statement, 5, player->hp);
    sqlite3_bind_int64(statement, 6, player->look);
    sqlite3_bind_text(statement, 7, player->guild, -1, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 8, player->id);
    return run(statement, failure);
}

static bool save_friendship(struct database *database, const struct friendship_change *friendship,
                            struct failure *failure)
{
    sqlite3_stmt *statement =
        database->statements[friendship->ended ? END_FRIENDSHIP : BEGIN_FRIENDSHIP];
    sqlite3_bind_int64(statement, 1, friendship->pair.lower_id);
    sqlite3_bind_int64(statement, 2, friendship->pair.higher_id);
    return run(statement, failure);
}

bool database_write(struct database *database, const struct changes *changes,
                    const struct credentials *const *new_accounts, size_t new_account_count,
                    struct failure *failure)
{
    bool written = sql_run(database->sqlite, "BEGIN IMMEDIATE", failure);
    for (size_t i = 0; written && i < new_account_count; i++)
        written = add_account(database, new_accounts[i], failure);
    for (const struct player_change *at = changes->players; written && at; at = at->hh.next)
        written = save_player(database, at, failure);
    for (const struct friendship_change *at = changes->friendships; written && at; at = at->hh.next)
        written = save_friendship(database, at, failure);
    if (written && !new_account_count && !changes_count(changes))
        written = schema_stamp(database->sqlite, failure);
    if (sql_end_transaction(database->sqlite, written, failure))
        return true;

    /* On a full disk, this lets the next try write over the log instead of growing it. */
    sqlite3_wal_checkpoint(database->sqlite, NULL);
    return false;
}

/* ---- Reading. Each part of a message is allocated as protobuf-c's unpacking would. ---- */

static char *copy_column_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return copy_text(text ? text : "");
}

static uint32_t column_uint32(sqlite3_stmt *row, int column)
{
    return (uint32_t)sqlite3_column_int64(row, column);
}

Sl__Guilds *database_read_guilds(struct database *database, struct failure *failure)
{
    Sl__Guilds *guilds = copy_bytes(&(Sl__Guilds)SL__GUILDS__INIT, sizeof *guilds);
    sqlite3_stmt *row = database->statements[LIST_GUILDS];
    while (sqlite3_step(row) == SQLITE_ROW) {
        Sl__Guilds__Guild guild = SL__GUILDS__GUILD__INIT;
        guild.name = copy_column_text(row, 0);
        guild.member_count = column_uint32(row, 1);
        guilds->guilds = reallocate(guilds->guilds, (guilds->n_guilds + 1) * sizeof(void *));
        guilds->guilds[guilds->n_guilds++] = copy_bytes(&guild, sizeof guild);
    }
    if (finish(row, failure))
        return guilds;
    sl__guilds__free_unpacked(guilds, NULL);
    return NULL;
}

static sqlite3_stmt *find_player(struct database *database, const struct credentials *credentials)
{
    sqlite3_stmt *row = database->statements[FIND_PLAYER];
    sqlite3_bind_text(row, 1, credentials->name_fold, -1, SQLITE_STATIC);
    return row;
}

bool database_has_account(struct database *database, const struct credentials *credentials)
{
    sqlite3_stmt *row = find_player(database, credentials);
    bool found = sqlite3_step(row) == SQLITE_ROW;
    sqlite3_reset(row);
    return found;
}

static bool key_matches(sqlite3_stmt *row, const struct credentials *credentials)
{
    const void *key_hash = sqlite3_column_blob(row, 0);
    return sqlite3_column_bytes(row, 0) == sizeof credentials->key_hash &&
           sodium_memcmp(key_hash, credentials->key_hash, sizeof credentials->key_hash) == 0;
}

static Sl__PlayerRecord *player_of_row(sqlite3_stmt *row)
{
    Sl__Point position = SL__POINT__INIT;
    position.x = (float)sqlite3_column_double(row, 4);
    position.y = (float)sqlite3_column_double(row, 5);

    Sl__PlayerRecord player = SL__PLAYER_RECORD__INIT;
    player.player_id = column_uint32(row, 1);
    player.name = copy_column_text(row, 2);
    player.scene = copy_column_text(row, 3);
    player.position = copy_bytes(&position, sizeof position);
    player.heading = column_uint32(row, 6);
    player.hp = column_uint32(row, 7);
    player.look = column_uint32(row, 8);
    player.guild = copy_column_text(row, 9);
    return copy_bytes(&player, sizeof player);
}

static void add_friend_of_row(Sl__PlayerRecord *player, sqlite3_stmt *row)
{
    Sl__Friend friend = SL__FRIEND__INIT;
    friend.player_id = column_uint32(row, 0);
    friend.name = copy_column_text(row, 1);
    player->friends = reallocate(player->friends, (player->n_friends + 1) * sizeof(void *));
    player->friends[player->n_friends++] = copy_bytes(&friend, sizeof friend);
}

static bool add_written_friends(struct database *database, Sl__PlayerRecord *player,
                                const struct changes *unwritten, struct failure *failure)
{
    sqlite3_stmt *row = database->statements[LIST_FRIENDS];
    sqlite3_bind_int64(row, 1, player->player_id);
    while (sqlite3_step(row) == SQLITE_ROW)
        if (!changes_find_friendship(unwritten, player->player_id, column_uint32(row, 0)))
            add_friend_of_row(player, row);
    return finish(row, failure);
}

static bool add_unwritten_friends(struct database *database, Sl__PlayerRecord *player,
                                  const struct changes *unwritten, struct failure *failure)
{
    sqlite3_stmt *row = database->statements[FIND_NAME];
    for (const struct friendship_change *at = unwritten->friendships; at; at = at->hh.next) {
        bool is_lower = at->pair.lower_id == player->player_id;
        if (at->ended || (!is_lower && at->pair.higher_id != player->player_id))
            continue;
        sqlite3_bind_int64(row, 1, is_lower ? at->pair.higher_id : at->pair.lower_id);
        if (sqlite3_step(row) == SQLITE_ROW)
            add_friend_of_row(player, row);
        if (!finish(row, failure))
            return false;
    }
    return true;
}

enum login_outcome database_log_in(struct database *database, const struct credentials *credentials,
                                   const struct changes *unwritten, Sl__PlayerRecord **player,
                                   struct failure *failure)
{
    sqlite3_stmt *row = find_player(database, credentials);
    if (sqlite3_step(row) != SQLITE_ROW) {
        if (finish(row, failure))
            failed(failure, "its account could not be created");
        return LOGIN_UNAVAILABLE;
    }
    Sl__PlayerRecord *loaded = key_matches(row, credentials) ? player_of_row(row) : NULL;
    sqlite3_reset(row);
    if (!loaded)
        return LOGIN_WRONG_KEY;

    if (!add_written_friends(database, loaded, unwritten, failure) ||
        !add_unwritten_friends(database, loaded, unwritten, failure)) {
        sl__player_record__free_unpacked(loaded, NULL);
        return LOGIN_UNAVAILABLE;
    }
    changes_update_player(unwritten, loaded);
    *player = loaded;
    return LOGIN_ACCEPTED;
}
