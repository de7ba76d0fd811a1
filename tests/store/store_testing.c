#include "store_testing.h"

#include <libpq-fe.h>

#include <common/array.h>
#include <proto/text.h>

static const char *postgres_url(void)
{
    return getenv("SIGHTLINE_TEST_POSTGRES");
}

const char *test_database(void)
{
    return postgres_url() ? postgres_url() : DATABASE;
}

double ask_database(const char *script)
{
    if (!postgres_url())
        return run_sql(DATABASE, script);
    PGconn *connection = PQconnectdb(postgres_url());
    PGresult *result = PQexec(connection, script);
    if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
        fail_msg("%s: %s", script, PQerrorMessage(connection));
    int row_count = PQntuples(result);
    double value = row_count ? strtod(PQgetvalue(result, row_count - 1, 0), NULL) : 0;
    PQclear(result);
    PQfinish(connection);
    return value;
}

int start_with_no_database(void **state)
{
    if (postgres_url())
        ask_database("SET client_min_messages = error;"
                     "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    return enter_scratch_folder(state);
}

struct store *open_store(const char *location)
{
    struct failure failure;
    struct store *store = store_open(location, &failure);
    if (!store)
        fail_msg("%s", failure.text);
    return store;
}

struct store *reopen_store(struct store *store)
{
    assert_true(store_close(store));
    return open_store(test_database());
}

struct login_result take_login(struct store *store)
{
    static struct login_result last;
    sl__player_record__free_unpacked(last.player, NULL);
    last.player = NULL;
    store_wait(store);
    assert_true(store_take_login(store, &last));
    assert_int_equal(last.outcome == LOGIN_ACCEPTED, last.player != NULL);
    return last;
}

struct login_result try_login(struct store *store, const char *name, const char *key)
{
    assert_true(store_begin_login(store, 0, name, bytes_of_text(key), true));
    return take_login(store);
}

struct login_result try_token(struct store *store, const char *name, const char *account,
                              const char *key)
{
    assert_true(store_begin_token_login(store, 0, name, account, bytes_of_text(key), true));
    return take_login(store);
}

const Sl__PlayerRecord *log_in(struct store *store, const char *name)
{
    struct login_result result = try_login(store, name, KEY);
    assert_int_equal(result.outcome, LOGIN_ACCEPTED);
    return result.player;
}

void save_player(struct store *store, uint64_t save_id, uint32_t player_id, float x,
                 const char *guild)
{
    Sl__Point position = SL__POINT__INIT;
    position.x = x;
    position.y = x / 3;
    Sl__PlayerRecord player = SL__PLAYER_RECORD__INIT;
    player.player_id = player_id;
    player.scene = "town";
    player.position = &position;
    player.heading = (uint32_t)x + 1;
    player.hp = (uint32_t)x + 2;
    player.look = UINT32_MAX - (uint32_t)x;
    player.guild = (char *)guild;
    save_record(store, save_id, &player);
}

void save_record(struct store *store, uint64_t save_id, Sl__PlayerRecord *player)
{
    Sl__Save save = SL__SAVE__INIT;
    save.save_id = save_id;
    save.n_players = 1;
    save.players = &player;
    store_save(store, &save);
}

void assert_player_at(const Sl__PlayerRecord *player, float x)
{
    assert_string_equal(player->scene, "town");
    assert_near(player->position->x, x, 0);
    assert_near(player->position->y, x / 3, 0);
    assert_int_equal(player->heading, (uint32_t)x + 1);
    assert_int_equal(player->hp, (uint32_t)x + 2);
    assert_int_equal(player->look, UINT32_MAX - (uint32_t)x);
}

void save_friendship(struct store *store, uint64_t save_id, uint32_t player_id, uint32_t friend_id,
                     bool ended)
{
    Sl__Save__Friendship friendship = SL__SAVE__FRIENDSHIP__INIT;
    friendship.player_id = player_id;
    friendship.friend_id = friend_id;
    friendship.ended = ended;
    Sl__Save save = SL__SAVE__INIT;
    save.save_id = save_id;
    save.n_friendships = 1;
    save.friendships = (Sl__Save__Friendship *[]){&friendship};
    store_save(store, &save);
}

void assert_has_version_1_players(struct store *store)
{
    assert_string_equal(store_guilds(store)->guilds[0]->name, "Owls");
    assert_int_equal(try_login(store, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);

    const Sl__PlayerRecord *ada = log_in(store, "ada");
    assert_player_at(ada, 12.5F);
    assert_string_equal(ada->guild, "Owls");
    assert_int_equal(ada->n_friends, 1);
    assert_string_equal(ada->friends[0]->name, "Zo\u00eb");
    assert_int_equal(ada->n_properties + ada->n_statuses, 0);
    assert_null(ada->way_back);
    assert_int_equal(log_in(store, "ZOE\u0308")->player_id, 2);
    assert_int_equal(log_in(store, "Newcomer")->player_id, 3);
}

bool is_healthy(struct store *store)
{
    return store_is_healthy(store, &(struct failure){0});
}

double store_counter(struct store *store, const char *name)
{
    struct counter *counters = NULL;
    store_report(store, &counters);
    double value = NAN;
    for (size_t i = 0; i < arrlenu(counters); i++)
        if (strcmp(counters[i].name, name) == 0)
            value = counters[i].value;
    arrfree(counters);
    return value;
}
