/* No write here can break a constraint, since one bad row would hold back every later save. */
#include "database.h"

#include <common/array.h>
#include <common/log.h>
#include <proto/framing.h>

#include "player_state.h"
#include "sqlite_driver.h"
#include <store/postgres.h>

bool database_open(struct database *database, const char *location, int64_t node_id,
                   struct failure *failure)
{
    *database = (struct database){0};
    if (node_id)
        database->sql = postgres_open_as_node(location, node_id, failure);
    else if (is_postgres_url(location))
        database->sql = postgres_open(location, failure);
    else if (strstr(location, "://")) /* it may hold a password, so it is not quoted */
        failed(failure, "a database's URL must begin with postgresql://");
    else
        database->sql = sqlite_driver_open(location, failure);
    return database->sql;
}

void database_close(struct database *database)
{
    sql_close(database->sql);
    arrfree(database->epochs);
}

/* ---- Reading ---- */

static const char LIST_GUILDS[] =
    "SELECT guild, count(*) FROM players WHERE guild != '' GROUP BY guild ORDER BY guild";

static void add_guild(void *context, const struct sql_value *row)
{
    Sl__Guilds *guilds = context;
    Sl__Guilds__Guild guild = SL__GUILDS__GUILD__INIT;
    guild.name = copy_text(row[0].text);
    guild.member_count = (uint32_t)row[1].integer;
    guilds->guilds = reallocate(guilds->guilds, (guilds->n_guilds + 1) * sizeof(void *));
    guilds->guilds[guilds->n_guilds++] = copy_bytes(&guild, sizeof guild);
}

Sl__Guilds *database_read_guilds(struct database *database, struct failure *failure)
{
    Sl__Guilds *guilds = copy_bytes(&(Sl__Guilds)SL__GUILDS__INIT, sizeof *guilds);
    sql_send(database->sql,
             &(struct sql_statement){LIST_GUILDS, .on_row = add_guild, .context = guilds});
    if (sql_finish(database->sql, failure))
        return guilds;
    failed(failure, "cannot read the database: %s", failure->text);
    sl__guilds__free_unpacked(guilds, NULL);
    return NULL;
}

void database_decide_logins(struct database *database, const struct changes *unwritten,
                            struct login *logins, size_t login_count)
{
    logins_decide(database->sql, unwritten, logins, login_count);
    for (size_t i = 0; database->sql->node_id && i < login_count; i++) {
        const Sl__PlayerRecord *player = logins[i].result.player;
        if (!player)
            continue;
        while (arrlenu(database->epochs) <= player->player_id)
            arrput(database->epochs, 0);
        database->epochs[player->player_id] = (uint32_t)logins[i].epoch;
    }
}

/* ---- Writing ---- */

#define SET_STATE                                                                                  \
    "UPDATE players SET (" STATE_COLUMNS ")"                                                       \
    " = ($1, $2, $3, $4, $5, $6, COALESCE($7, guild), $8, $9, $10, $11, $12)"
static const char SAVE_PLAYER[] = SET_STATE " WHERE id = $13";

/* This is what stops a node that was thought dead, or a hand-off that is sent twice. */
#define IF_STILL_OURS " WHERE id = $13 AND owner = $14 AND epoch = $15 RETURNING id"
static const char SAVE_SHARED_PLAYER[] = SET_STATE ", carried = NULL" IF_STILL_OURS;
static const char HAND_OFF_PLAYER[] =
    SET_STATE ", owner = $16, epoch = epoch + 1, handed_at = now(), ticket_hash = $17,"
              " carried = $18" IF_STILL_OURS;

static const char BEGIN_FRIENDSHIP[] =
    "INSERT INTO friendships SELECT a.id, b.id FROM players a, players b"
    " WHERE a.id = $1 AND b.id = $2 ON CONFLICT DO NOTHING";
static const char END_FRIENDSHIP[] =
    "DELETE FROM friendships WHERE lower_id = $1 AND higher_id = $2";

#define SET_SANCTION(column)                                                                       \
    "INSERT INTO sanctions (name_fold, " column ") VALUES ($1, $2)"                                \
    " ON CONFLICT (name_fold) DO UPDATE SET " column " = $2"
static const char *const SET_SANCTIONS[SANCTION_COUNT] = {
    [SANCTION_BAN] = SET_SANCTION("banned_until"),
    [SANCTION_MUTE] = SET_SANCTION("muted_until"),
};
static const char FORGET_LIFTED_SANCTIONS[] =
    "DELETE FROM sanctions WHERE name_fold = $1 AND banned_until = 0 AND muted_until = 0";

static void count_row(void *count, const struct sql_value *row)
{
    (void)row;
    ++*(size_t *)count;
}

static void send_player(struct database *database, const struct player_change *change,
                        size_t *owned_count)
{
    struct sql *sql = database->sql;
    Sl__PlayerRecord *player = player_change_unpack(change);
    struct sql_value values[SQL_MAX_VALUES];
    player_state_to_columns(player, values);
    if (sql->is_node) /* a change of guild is a transaction of its own, by any node */
        values[STATE_GUILD] = sql_text(NULL);

    struct sql_statement save = {SAVE_PLAYER, values, STATE_COLUMN_COUNT, count_row, owned_count};
    values[save.value_count++] = sql_integer(change->id);
    if (sql->node_id) {
        save.text = SAVE_SHARED_PLAYER;
        values[save.value_count++] = sql_integer(sql->node_id);
        values[save.value_count++] =
            sql_integer(change->id < arrlenu(database->epochs) ? database->epochs[change->id] : 0);
    }
    uint8_t *carried = NULL;
    if (change->next_owner) {
        if (player->carried)
            frame_append(&carried, &player->carried->base);
        save.text = HAND_OFF_PLAYER;
        values[save.value_count++] = sql_integer(change->next_owner);
        values[save.value_count++] = sql_blob(&change->ticket_hash, sizeof change->ticket_hash);
        values[save.value_count++] = sql_blob(carried, arrlenu(carried));
    }
    sql_send(sql, &save);
    arrfree(carried);
    player_state_free_columns(values);
    sl__player_record__free_unpacked(player, NULL);
}

void database_send_friendship(struct sql *sql, const struct friendship_change *friendship)
{
    sql_send(sql,
             &(struct sql_statement){.text = friendship->ended ? END_FRIENDSHIP : BEGIN_FRIENDSHIP,
                                     SQL_VALUES(sql_integer(friendship->pair.lower_id),
                                                sql_integer(friendship->pair.higher_id))});
}

static void send_sanction(struct sql *sql, size_t sanction, const struct sanction_change *change)
{
    struct sql_value name = sql_text(change->name_fold);
    sql_send(sql, &(struct sql_statement){.text = SET_SANCTIONS[sanction],
                                          SQL_VALUES(name, sql_integer(change->until_unix_s))});
    sql_send(sql, &(struct sql_statement){.text = FORGET_LIFTED_SANCTIONS, SQL_VALUES(name)});
}

bool database_write(struct database *database, const struct changes *changes, struct login *logins,
                    size_t login_count, struct failure *failure)
{
    struct sql *sql = database->sql;
    if (!sql->node_id && !sql_check(sql, failure)) /* a write to a file that has gone succeeds */
        return false;
    size_t owned_count = 0;
    sql_begin(sql);
    for (const struct hash_map *at = changes->players; at; at = hash_map_next(at))
        send_player(database, hash_map_value(at), &owned_count);
    for (const struct hash_map *at = changes->friendships; at; at = hash_map_next(at))
        database_send_friendship(sql, hash_map_value(at));
    for (size_t i = 0; i < SANCTION_COUNT; i++)
        for (const struct hash_map *at = changes->sanctions[i]; at; at = hash_map_next(at))
            send_sanction(sql, i, hash_map_value(at));
    bool has_needs = false;
    for (size_t i = 0; i < login_count; i++)
        has_needs |= login_send_need(sql, &logins[i]);
    if (!changes_count(changes) && !has_needs)
        sql_send_test_write(sql);
    if (!sql_commit(sql, failure))
        return false;
    if (sql->node_id)
        database->fenced_save_count += hash_map_count(changes->players) - owned_count;
    return true;
}

bool database_rescue(struct database *database, const struct changes *unwritten)
{
    if (!sqlite_driver_begin_rescue(database->sql))
        return false;
    struct failure cause = database->sql->failure, failure;
    if (!database_write(database, unwritten, NULL, 0, &failure))
        log_error("could not save the last %zu changes: %s", changes_count(unwritten),
                  failure.text);
    char *path = sqlite_driver_finish_rescue(database->sql, &failure);
    if (path)
        log_error("%s, so the players are saved in %s", cause.text, path);
    else
        log_error("%s, and no copy could be saved: %s", cause.text, failure.text);
    free(path);
    return true;
}
