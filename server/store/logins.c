#include "logins.h"

#include <time.h>

#include <common/array.h>

#include "player_state.h"

/* ---- Reading ---- */

enum {
    COLUMN_ID,
    COLUMN_NAME,
    COLUMN_KEY_HASH,
    COLUMN_ACCOUNT,
    COLUMN_STATE,
    COLUMN_OWNER = COLUMN_STATE + STATE_COLUMN_COUNT,
    COLUMN_EPOCH
};

#define FIND_PLAYER_WITH(ownership)                                                                \
    "SELECT id, name, key_hash, account, " STATE_COLUMNS ", " ownership                            \
    " FROM players WHERE name_fold = $1"
static const char FIND_PLAYER[] = FIND_PLAYER_WITH("0, 0");
static const char FIND_SHARED_PLAYER[] = FIND_PLAYER_WITH("owner, epoch");

static const char LIST_FRIENDS[] =
    "SELECT friend.id, friend.name FROM players me"
    " JOIN friendships ON lower_id = me.id JOIN players friend ON friend.id = higher_id"
    " WHERE me.name_fold = $1"
    " UNION SELECT friend.id, friend.name FROM players me"
    " JOIN friendships ON higher_id = me.id JOIN players friend ON friend.id = lower_id"
    " WHERE me.name_fold = $1";

static const char FIND_NAME[] = "SELECT id, name FROM players WHERE id = $1";

/* A row for this name and for each other name of the account, with nulls where it is clear. */
static const char LIST_SANCTIONS[] =
    "SELECT names.name_fold, banned_until, muted_until FROM"
    " (SELECT CAST($1 AS TEXT) AS name_fold UNION SELECT name_fold FROM players WHERE account = $2)"
    " names LEFT JOIN sanctions ON sanctions.name_fold = names.name_fold";

/* What the database says about one login. */
struct reading {
    struct login *login;
    const struct changes *unwritten;
    Sl__PlayerRecord *player; /* NULL when the name is free */
    bool is_damaged, key_matches, account_matches, has_account;
    int64_t owner, epoch;
    int64_t until_unix_s[SANCTION_COUNT];
};

static Sl__PlayerRecord *latest_state(struct reading *reading, const struct sql_value *row)
{
    uint32_t id = (uint32_t)row[COLUMN_ID].integer;
    const struct player_change *change = hash_map_find(reading->unwritten->players, KEY_OF(id));
    if (change)
        return player_change_unpack(change);
    Sl__PlayerRecord player = SL__PLAYER_RECORD__INIT;
    player.player_id = id;
    reading->is_damaged = !player_state_from_columns(&row[COLUMN_STATE], &player);
    return copy_bytes(&player, sizeof player);
}

static void read_player(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    const struct credentials *given = &reading->login->credentials;
    struct bytes key_hash = row[COLUMN_KEY_HASH].blob;
    const char *account = row[COLUMN_ACCOUNT].text;
    reading->key_matches = key_hash.size == sizeof given->key_hash &&
                           sodium_memcmp(key_hash.data, given->key_hash, key_hash.size) == 0;
    reading->has_account = account;
    reading->account_matches = account && given->account && strcmp(account, given->account) == 0;
    reading->owner = row[COLUMN_OWNER].integer;
    reading->epoch = row[COLUMN_EPOCH].integer;

    reading->player = latest_state(reading, row);
    if (reading->player->name != protobuf_c_empty_string)
        free(reading->player->name);
    reading->player->name = copy_text(row[COLUMN_NAME].text);
}

static void add_friend(void *context, const struct sql_value *row)
{
    Sl__PlayerRecord *player = ((struct reading *)context)->player;
    Sl__Friend friend = SL__FRIEND__INIT;
    friend.player_id = (uint32_t)row[0].integer;
    friend.name = copy_text(row[1].text);

    /* In order of id, so that it makes no difference which of them were written already. */
    player->friends = reallocate(player->friends, (player->n_friends + 1) * sizeof(void *));
    size_t place = player->n_friends++;
    for (; place > 0 && player->friends[place - 1]->player_id > friend.player_id; place--)
        player->friends[place] = player->friends[place - 1];
    player->friends[place] = copy_bytes(&friend, sizeof friend);
}

static void read_friend(void *context, const struct sql_value *row)
{
    const struct reading *reading = context;
    if (reading->player && !changes_find_friendship(reading->unwritten, reading->player->player_id,
                                                    (uint32_t)row[0].integer))
        add_friend(context, row);
}

static void read_sanctions(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    for (size_t i = 0; i < SANCTION_COUNT; i++) {
        const struct sanction_change *change =
            hash_map_find(reading->unwritten->sanctions[i], text_key(row[0].text));
        int64_t until_unix_s = change ? change->until_unix_s : row[1 + i].integer;
        if (until_unix_s > reading->until_unix_s[i])
            reading->until_unix_s[i] = until_unix_s;
    }
}

static void ask_about_name(struct sql *sql, struct reading *reading)
{
    const struct credentials *given = &reading->login->credentials;
    struct sql_value name = sql_text(given->name_fold);
    sql_send(sql, &(struct sql_statement){sql->node_id ? FIND_SHARED_PLAYER : FIND_PLAYER,
                                          SQL_VALUES(name), read_player, reading});
    sql_send(sql, &(struct sql_statement){LIST_FRIENDS, SQL_VALUES(name), read_friend, reading});
    sql_send(sql,
             &(struct sql_statement){LIST_SANCTIONS, SQL_VALUES(name, sql_text(given->account)),
                                     read_sanctions, reading});
}

static void ask_about_unwritten_friends(struct sql *sql, struct reading *reading)
{
    if (!reading->player)
        return;
    uint32_t id = reading->player->player_id;
    for (const struct hash_map *at = reading->unwritten->friendships; at; at = hash_map_next(at)) {
        const struct friendship_change *change = hash_map_value(at);
        struct friend_pair pair = change->pair;
        if (change->ended || (pair.lower_id != id && pair.higher_id != id))
            continue;
        struct sql_value friend_id =
            sql_integer(pair.lower_id == id ? pair.higher_id : pair.lower_id);
        sql_send(sql,
                 &(struct sql_statement){FIND_NAME, SQL_VALUES(friend_id), add_friend, reading});
    }
}

static bool read_all(struct sql *sql, struct reading *readings, struct failure *failure)
{
    for (size_t i = 0; i < arrlenu(readings); i++)
        ask_about_name(sql, &readings[i]);
    if (!sql_finish(sql, failure))
        return false;
    for (size_t i = 0; i < arrlenu(readings); i++)
        ask_about_unwritten_friends(sql, &readings[i]);
    return sql_finish(sql, failure);
}

/* ---- Deciding ---- */

static enum login_outcome wait_for(struct login *login, enum login_need need)
{
    login->need = need;
    failed(&login->failure, "its account could not be written");
    return LOGIN_UNAVAILABLE;
}

static enum login_outcome decide(const struct reading *reading, int64_t node_id)
{
    struct login *login = reading->login;
    bool is_theirs = reading->has_account ? reading->account_matches : reading->key_matches;
    if (reading->player && !is_theirs)
        return LOGIN_WRONG_KEY;
    login->result.banned_until_unix_s = reading->until_unix_s[SANCTION_BAN];
    login->result.muted_until_unix_s = reading->until_unix_s[SANCTION_MUTE];
    if (login->result.banned_until_unix_s > time(NULL))
        return LOGIN_BANNED;
    if (!reading->player)
        return login->credentials.may_create ? wait_for(login, NEEDS_ROW) : LOGIN_NO_ACCOUNT;
    if (reading->is_damaged) {
        failed(&login->failure, "the properties or statuses of \"%s\" are not the JSON of a save",
               reading->player->name);
        return LOGIN_UNAVAILABLE;
    }
    if (login->credentials.account && !reading->has_account)
        return wait_for(login, NEEDS_ACCOUNT);
    return reading->owner == node_id ? LOGIN_ACCEPTED : wait_for(login, NEEDS_OWNERSHIP);
}

void logins_decide(struct sql *sql, const struct changes *unwritten, struct login *logins,
                   size_t count)
{
    struct reading *readings = NULL;
    for (size_t i = 0; i < count; i++)
        if (logins[i].result.outcome == LOGIN_UNAVAILABLE)
            arrput(readings, ((struct reading){.login = &logins[i], .unwritten = unwritten}));

    struct failure failure;
    bool was_read = read_all(sql, readings, &failure);
    for (size_t i = 0; i < arrlenu(readings); i++) {
        struct login *login = readings[i].login;
        login->need = NEEDS_NOTHING;
        if (was_read)
            login->result.outcome = decide(&readings[i], sql->node_id);
        else
            login->failure = failure;
        login->epoch = readings[i].epoch;
        if (login->result.outcome == LOGIN_ACCEPTED)
            login->result.player = readings[i].player;
        else
            sl__player_record__free_unpacked(readings[i].player, NULL);
    }
    arrfree(readings);
}

/* ---- Writing ---- */

/* Of two claims on a name, the first wins. Looking first keeps the loser from using up an id. */
static const char ADD_PLAYER[] =
    "INSERT INTO players (name, name_fold, key_hash, account) SELECT $1, $2, $3, $4"
    " WHERE NOT EXISTS (SELECT 1 FROM players WHERE name_fold = $2) ON CONFLICT DO NOTHING";

static const char GIVE_TO_ACCOUNT[] = "UPDATE players SET account = $2, key_hash = $3"
                                      " WHERE name_fold = $1 AND account IS NULL";

/* From here on, saves by the node that had the player match no row. */
static const char TAKE_OWNERSHIP[] =
    "UPDATE players SET owner = $4, epoch = epoch + 1"
    " WHERE name_fold = $1 AND (key_hash = $2 OR account = $3) AND owner != $4";

void login_send_need(struct sql *sql, const struct login *login)
{
    const struct credentials *given = &login->credentials;
    struct sql_value name_fold = sql_text(given->name_fold), account = sql_text(given->account);
    struct sql_value key_hash = sql_blob(given->key_hash, sizeof given->key_hash);
    struct sql_value no_key = sql_blob("", 0);

    if (login->need == NEEDS_ROW)
        sql_send(sql,
                 &(struct sql_statement){.text = ADD_PLAYER,
                                         SQL_VALUES(sql_text(given->name), name_fold,
                                                    given->account ? no_key : key_hash, account)});
    if (login->need == NEEDS_ACCOUNT)
        sql_send(sql, &(struct sql_statement){.text = GIVE_TO_ACCOUNT,
                                              SQL_VALUES(name_fold, account, no_key)});
    if (login->need != NEEDS_NOTHING && sql->node_id)
        sql_send(sql, &(struct sql_statement){
                          .text = TAKE_OWNERSHIP,
                          SQL_VALUES(name_fold, key_hash, account, sql_integer(sql->node_id))});
}
