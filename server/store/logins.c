#include "logins.h"

#include <stdio.h>
#include <time.h>

#include <sodium.h>

#include <common/array.h>
#include <proto/framing.h>

#include "player_state.h"

/* ---- Reading ---- */

enum {
    COLUMN_ID,
    COLUMN_NAME,
    COLUMN_KEY_HASH,
    COLUMN_ACCOUNT,
    COLUMN_STATE,

    /* Only in a shared database. */
    COLUMN_OWNER = COLUMN_STATE + STATE_COLUMN_COUNT,
    COLUMN_EPOCH,
    COLUMN_TICKET_HASH,
    COLUMN_HAND_OFF_IS_RECENT,
    COLUMN_CARRIED,
    COLUMN_PARTY_ID,
    COLUMN_GAME_ADDRESS, /* of the owner; null once it is dead */
    COLUMN_WEB_ADDRESS,
};

#define SELECT_PLAYER "SELECT players.id, players.name, key_hash, account, " STATE_COLUMNS
static const char FIND_PLAYER[] = SELECT_PLAYER " FROM players WHERE name_fold = $1";
static const char FIND_SHARED_PLAYER[] = SELECT_PLAYER
    ", owner, epoch, ticket_hash, handed_at > now() - interval '60 s', carried,"
    " party_id, game_address, web_address FROM players"
    " LEFT JOIN presence ON player_id = players.id LEFT JOIN nodes ON nodes.id = owner"
    " WHERE name_fold = $1";

static const char LIST_FRIENDS[] =
    "SELECT friend.id, friend.name FROM players me"
    " JOIN friendships ON lower_id = me.id JOIN players friend ON friend.id = higher_id"
    " WHERE me.name_fold = $1"
    " UNION SELECT friend.id, friend.name FROM players me"
    " JOIN friendships ON higher_id = me.id JOIN players friend ON friend.id = lower_id"
    " WHERE me.name_fold = $1";

static const char FIND_NAME[] = "SELECT id, name FROM players WHERE id = $1";

/* A row for this name and for each other name of its account, with nulls where it is clear. */
static const char LIST_SANCTIONS[] =
    "SELECT names.name_fold, banned_until, muted_until FROM"
    " (SELECT CAST($1 AS TEXT) AS name_fold UNION SELECT name_fold FROM players"
    "  WHERE account = COALESCE($2, (SELECT account FROM players WHERE name_fold = $1)))"
    " names LEFT JOIN sanctions ON sanctions.name_fold = names.name_fold";

/* What the database says about one login. */
struct reading {
    const struct sql *sql;
    struct login *login;
    const struct changes *unwritten;
    Sl__PlayerRecord *player; /* NULL when the name is free */
    char *account;
    bool is_damaged, key_matches, has_ticket, ticket_matches, is_being_handed_off, owner_is_alive;
    int64_t owner, epoch;
    int64_t until_unix_s[SANCTION_COUNT];
};

static Sl__PlayerRecord *latest_state(struct reading *reading, const struct sql_value *row)
{
    uint32_t id = (uint32_t)row[COLUMN_ID].integer;
    const struct player_change *change = hash_map_find(reading->unwritten->players, KEY_OF(id));
    if (change) {
        reading->is_being_handed_off = change->next_owner;
        return player_change_unpack(change);
    }
    Sl__PlayerRecord player = SL__PLAYER_RECORD__INIT;
    player.player_id = id;
    reading->is_damaged = !player_state_from_columns(&row[COLUMN_STATE], &player);

    struct bytes body, carried = {0};
    if (reading->sql->is_node && row[COLUMN_HAND_OFF_IS_RECENT].integer)
        carried = row[COLUMN_CARRIED].blob;
    if (carried.size && frame_take(&carried, SIZE_MAX, &body) == FRAME_READY)
        player.carried = sl__carried__unpack(NULL, body.size, body.data);
    return copy_bytes(&player, sizeof player);
}

static void replace_text(char **field, const char *text)
{
    if (*field != protobuf_c_empty_string)
        free(*field);
    *field = copy_text(text);
}

static bool matches(struct bytes stored, const struct secret_hash *given)
{
    return stored.size == sizeof *given && sodium_memcmp(stored.data, given, sizeof *given) == 0;
}

static void read_ownership(struct reading *reading, const struct sql_value *row)
{
    struct login *login = reading->login;
    reading->owner = row[COLUMN_OWNER].integer;
    reading->epoch = row[COLUMN_EPOCH].integer;
    reading->has_ticket = row[COLUMN_TICKET_HASH].type != SQL_NULL;
    reading->ticket_matches = row[COLUMN_HAND_OFF_IS_RECENT].integer &&
                              matches(row[COLUMN_TICKET_HASH].blob, &login->credentials.key_hash);
    if (!reading->sql->is_node)
        return;
    replace_text(&reading->player->guild, row[COLUMN_STATE + STATE_GUILD].text);
    reading->player->party_id = (uint32_t)row[COLUMN_PARTY_ID].integer;
    reading->owner_is_alive = row[COLUMN_GAME_ADDRESS].text;
    if (reading->owner_is_alive) {
        struct node_address *owner = &login->result.owner;
        snprintf(owner->game, sizeof owner->game, "%s", row[COLUMN_GAME_ADDRESS].text);
        snprintf(owner->web, sizeof owner->web, "%s", row[COLUMN_WEB_ADDRESS].text);
    }
}

static void read_player(void *context, const struct sql_value *row)
{
    struct reading *reading = context;
    reading->key_matches =
        matches(row[COLUMN_KEY_HASH].blob, &reading->login->credentials.key_hash);
    reading->account = row[COLUMN_ACCOUNT].text ? copy_text(row[COLUMN_ACCOUNT].text) : NULL;
    reading->player = latest_state(reading, row);
    replace_text(&reading->player->name, row[COLUMN_NAME].text);
    if (reading->sql->node_id)
        read_ownership(reading, row);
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

static bool is_theirs(const struct reading *reading)
{
    const struct credentials *given = &reading->login->credentials;
    if (given->proof != PROOF_KEY)
        return given->proof == PROOF_GIVEN || reading->ticket_matches;
    return reading->account ? given->account && strcmp(reading->account, given->account) == 0
                            : reading->key_matches;
}

static enum login_outcome decide_for_existing(const struct reading *reading)
{
    struct login *login = reading->login;
    bool is_ours = reading->owner == reading->sql->node_id;
    if (reading->is_being_handed_off)
        return wait_for(login, NEEDS_HAND_OFF);
    if (!is_ours && reading->owner_is_alive)
        return LOGIN_ELSEWHERE;
    if (reading->is_damaged) {
        failed(&login->failure, "the properties or statuses of \"%s\" are not the JSON of a save",
               reading->player->name);
        return LOGIN_UNAVAILABLE;
    }
    if (login->credentials.account && !reading->account)
        return wait_for(login, NEEDS_ACCOUNT);
    return is_ours && !reading->has_ticket ? LOGIN_ACCEPTED : wait_for(login, NEEDS_OWNERSHIP);
}

static enum login_outcome decide(const struct reading *reading)
{
    struct login *login = reading->login;
    if (reading->player ? !is_theirs(reading) : login->credentials.proof != PROOF_KEY)
        return LOGIN_WRONG_KEY;
    login->result.banned_until_unix_s = reading->until_unix_s[SANCTION_BAN];
    login->result.muted_until_unix_s = reading->until_unix_s[SANCTION_MUTE];
    if (login->result.banned_until_unix_s > time(NULL))
        return LOGIN_BANNED;
    if (reading->player)
        return decide_for_existing(reading);
    return login->credentials.may_create ? wait_for(login, NEEDS_ROW) : LOGIN_NO_ACCOUNT;
}

static void answer(struct reading *reading)
{
    struct login *login = reading->login;
    login->result.outcome = decide(reading);
    login->epoch = reading->epoch;
    if (login->result.outcome != LOGIN_ACCEPTED)
        return;
    login->result.player = reading->player;
    reading->player = NULL;
    if (login->credentials.proof != PROOF_KEY && reading->account)
        login->result.account = copy_text(reading->account);
}

void logins_decide(struct sql *sql, const struct changes *unwritten, struct login *logins,
                   size_t count)
{
    struct reading *readings = NULL;
    for (size_t i = 0; i < count; i++)
        if (logins[i].result.outcome == LOGIN_UNAVAILABLE)
            arrput(readings, ((struct reading){sql, &logins[i], .unwritten = unwritten}));

    struct failure failure;
    bool was_read = read_all(sql, readings, &failure);
    for (size_t i = 0; i < arrlenu(readings); i++) {
        readings[i].login->need = NEEDS_NOTHING;
        if (was_read)
            answer(&readings[i]);
        else
            readings[i].login->failure = failure;
        sl__player_record__free_unpacked(readings[i].player, NULL);
        free(readings[i].account);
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

/* From here on, saves by the node that had the player match no row. Of two nodes that both read
 * this epoch, the second changes nothing. Any login spends the ticket; the one that gets a row back
 * is the one that may use it. */
static const char TAKE_OWNERSHIP[] =
    "UPDATE players SET owner = $2, epoch = epoch + CAST(owner != $2 AS integer),"
    " ticket_hash = NULL WHERE name_fold = $1 AND epoch = $3"
    " AND (owner != $2 OR ticket_hash IS NOT NULL) RETURNING id";

static void note_ticket_spent(void *context, const struct sql_value *row)
{
    (void)row;
    struct credentials *given = context;
    if (given->proof == PROOF_TICKET)
        given->proof = PROOF_GIVEN;
}

bool login_send_need(struct sql *sql, struct login *login)
{
    struct credentials *given = &login->credentials;
    struct sql_value name_fold = sql_text(given->name_fold), account = sql_text(given->account);
    struct sql_value key_hash = sql_blob(&given->key_hash, sizeof given->key_hash);
    struct sql_value no_key = sql_blob("", 0);
    if (login->need == NEEDS_NOTHING || login->need == NEEDS_HAND_OFF)
        return false;

    if (login->need == NEEDS_ROW)
        sql_send(sql,
                 &(struct sql_statement){.text = ADD_PLAYER,
                                         SQL_VALUES(sql_text(given->name), name_fold,
                                                    given->account ? no_key : key_hash, account)});
    if (login->need == NEEDS_ACCOUNT)
        sql_send(sql, &(struct sql_statement){.text = GIVE_TO_ACCOUNT,
                                              SQL_VALUES(name_fold, account, no_key)});
    if (sql->node_id)
        sql_send(sql, &(struct sql_statement){TAKE_OWNERSHIP,
                                              SQL_VALUES(name_fold, sql_integer(sql->node_id),
                                                         sql_integer(login->epoch)),
                                              note_ticket_spent, given});
    return true;
}
