/* Accounts and saves, on a database that works: SQLite, or PostgreSQL (see store_testing.h). */
#include <unistd.h>

#include <common/array.h>
#include <proto/text.h>

#include "store_testing.h"

static int set_up(void **state)
{
    int result = start_with_no_database(state);
    *state = open_store(test_database());
    return result;
}

static int tear_down(void **state)
{
    assert_true(store_close(*state));
    return leave_scratch_folder(state);
}

static void ids_follow_the_order_of_first_login(void **state)
{
    assert_int_equal(log_in(*state, "Ada")->player_id, 1);
    assert_int_equal(log_in(*state, "Bo")->player_id, 2);
    assert_int_equal(log_in(*state, "Ada")->player_id, 1);
    *state = reopen_store(*state);
    const Sl__PlayerRecord *player = log_in(*state, "Cy");
    assert_int_equal(player->player_id, 3);
    assert_string_equal(player->scene, "");
}

static void wrong_key_is_refused(void **state)
{
    log_in(*state, "Ada");
    assert_int_equal(try_login(*state, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(*state, "Ada", KEY).outcome, LOGIN_ACCEPTED);
}

static void key_is_not_stored(void **state)
{
    log_in(*state, "Ada");
    *state = reopen_store(*state);
    assert_near(ask_database("SELECT length(key_hash) FROM players"), 32, 0);
    if (strcmp(test_database(), DATABASE) != 0)
        return;
    uint8_t *bytes = read_file(DATABASE);
    assert_non_null(memmem(bytes, arrlenu(bytes), "Ada", strlen("Ada")));
    assert_null(memmem(bytes, arrlenu(bytes), KEY, strlen(KEY)));
    arrfree(bytes);
}

static void case_and_unicode_form_make_one_name(void **state)
{
    log_in(*state, "Zo\u00eb");
    const char *const forms[] = {"ZO\u00cb", "zoe\u0308", "\uff3ao\u00eb", "Zo\u200d\u00eb"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(log_in(*state, forms[i])->name, "Zo\u00eb");
        assert_int_equal(try_login(*state, forms[i], KEY "!").outcome, LOGIN_WRONG_KEY);
    }
    assert_int_equal(log_in(*state, "Zoe")->player_id, 2);
}

static void name_stays_text(void **state)
{
    const char *name = "'); DROP TABLE players; --";
    save_player(*state, 1, log_in(*state, name)->player_id, 1, name);
    *state = reopen_store(*state);
    assert_string_equal(log_in(*state, name)->guild, name);
}

static void first_of_two_claims_on_a_name_wins(void **state)
{
    assert_true(store_begin_login(*state, 1, "Ada", bytes_of_text(KEY), true));
    assert_true(store_begin_login(*state, 2, "ADA", bytes_of_text(KEY "!"), true));
    assert_int_equal(take_login(*state).outcome, LOGIN_ACCEPTED);
    assert_int_equal(take_login(*state).outcome, LOGIN_WRONG_KEY);
}

static void account_is_on_disk_before_its_login_is_answered(void **state)
{
    log_in(*state, "Ada");
    assert_near(ask_database("SELECT count(*) FROM players"), 1, 0);
}

static void logins_are_bounded_and_answered_in_order(void **state)
{
    for (uint64_t ticket = 0; ticket < STORE_MAX_LOGINS; ticket++)
        assert_true(store_begin_login(*state, ticket, "Ada", bytes_of_text(KEY), true));
    assert_false(store_begin_login(*state, 0, "Ada", bytes_of_text(KEY), true));
    assert_near(store_counter(*state, "store_queued_logins"), STORE_MAX_LOGINS, 0);

    for (uint64_t ticket = 0; ticket < STORE_MAX_LOGINS; ticket++)
        assert_int_equal(take_login(*state).ticket, ticket);
    assert_false(store_take_login(*state, &(struct login_result){0}));
    assert_true(
        store_begin_login(*state, 0, "Left for the close to free", bytes_of_text(KEY), true));
}

static void login_sees_every_earlier_save(void **state)
{
    uint32_t id = log_in(*state, "Ada")->player_id;
    for (uint32_t i = 1; i <= 20; i++) {
        save_player(*state, i, id, (float)i, "");
        assert_player_at(log_in(*state, "Ada"), (float)i);
    }
}

static void close_writes_what_is_queued(void **state)
{
    uint32_t id = log_in(*state, "Ada")->player_id;
    for (uint32_t i = 1; i <= 1000; i++)
        save_player(*state, i, id, (float)i, "");
    *state = reopen_store(*state);
    assert_player_at(log_in(*state, "Ada"), 1000);
}

static void friendship_holds_both_ways_until_either_ends_it(void **state)
{
    log_in(*state, "Ada");
    log_in(*state, "Bo");
    save_friendship(*state, 1, 2, 1, false);
    *state = reopen_store(*state);
    assert_int_equal(log_in(*state, "Ada")->n_friends, 1);
    assert_string_equal(log_in(*state, "Ada")->friends[0]->name, "Bo");
    assert_int_equal(log_in(*state, "Bo")->friends[0]->player_id, 1);

    save_friendship(*state, 1, 1, 2, true);
    assert_int_equal(log_in(*state, "Ada")->n_friends, 0);
    assert_int_equal(log_in(*state, "Bo")->n_friends, 0);
}

static void login_lacks_a_friendship_that_ended_while_it_was_under_way(void **state)
{
    uint32_t ada = log_in(*state, "Ada")->player_id, bo = log_in(*state, "Bo")->player_id;
    uint32_t cy = log_in(*state, "Cy")->player_id;
    save_friendship(*state, 1, ada, bo, false);
    save_friendship(*state, 2, cy, bo, false);
    assert_true(store_begin_login(*state, 0, "Cy", bytes_of_text(KEY), true));
    assert_true(store_begin_login(*state, 0, "Bo", bytes_of_text(KEY), true));
    store_wait(*state);

    save_friendship(*state, 3, ada, bo, true);
    save_friendship(*state, 4, ada, bo, false);
    assert_true(store_begin_login(*state, 0, "Bo", bytes_of_text(KEY), true));
    assert_int_equal(take_login(*state).player->n_friends, 1);
    const Sl__PlayerRecord *overtaken = take_login(*state).player;
    assert_int_equal(overtaken->n_friends, 1);
    assert_int_equal(overtaken->friends[0]->player_id, cy);
    assert_int_equal(take_login(*state).player->n_friends, 2);
}

static void guilds_are_counted_at_opening(void **state)
{
    const char *const members[][2] = {{"Ada", "Owls"}, {"Bo", ""}, {"Cy", "Owls"}, {"Di", "Elks"}};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        save_player(*state, i + 1, log_in(*state, members[i][0])->player_id, 1, members[i][1]);
    *state = reopen_store(*state);

    const Sl__Guilds *guilds = store_guilds(*state);
    assert_int_equal(guilds->n_guilds, 2);
    assert_string_equal(guilds->guilds[1]->name, "Owls");
    assert_int_equal(guilds->guilds[1]->member_count, 2);
}

static void save_about_nobody_holds_nothing_back(void **state)
{
    save_player(*state, 1, 98, 1, "");
    save_friendship(*state, 2, 98, 99, false);
    store_wait(*state);
    assert_int_equal(store_saved_through_id(*state), 2);
    assert_near(ask_database("SELECT count(*) FROM friendships"), 0, 0);
}

static void assert_same_record(const Sl__PlayerRecord *actual, const Sl__PlayerRecord *expected)
{
    uint8_t *actual_bytes = NULL, *expected_bytes = NULL;
    frame_append(&actual_bytes, &actual->base);
    frame_append(&expected_bytes, &expected->base);
    assert_int_equal(arrlenu(actual_bytes), arrlenu(expected_bytes));
    assert_memory_equal(actual_bytes, expected_bytes, arrlenu(actual_bytes));
    arrfree(actual_bytes);
    arrfree(expected_bytes);
}

/* Loads it while the save may still be queued, and again from the disk alone. */
static void assert_round_trip(void **state, Sl__PlayerRecord *record)
{
    save_record(*state, 1, record);
    assert_same_record(log_in(*state, record->name), record);
    *state = reopen_store(*state);
    assert_same_record(log_in(*state, record->name), record);
}

#define VALUE(type, ...)                                                                           \
    {                                                                                              \
        PROTOBUF_C_MESSAGE_INIT(&sl__value__descriptor), type,                                     \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static void save_replaces_properties_statuses_and_the_way_back(void **state)
{
    static uint8_t text[] = "\"quoted\" \\ \0 \u9f8d'); --";
    Sl__Value values[] = {
        VALUE(SL__VALUE__TYPE_INTEGER, .integer = -(INT64_C(1) << 53)),
        VALUE(SL__VALUE__TYPE_NUMBER, .number = 0.1),
        VALUE(SL__VALUE__TYPE_NUMBER, .number = 3), /* stays a float */
        VALUE(SL__VALUE__TYPE_NUMBER, .number = 1e300),
        VALUE(SL__VALUE__TYPE_FLAG, .flag = false),
        VALUE(SL__VALUE__TYPE_TEXT, .text = {sizeof text - 1, text}),
        VALUE(SL__VALUE__TYPE_TEXT, .text = {0, NULL}),
    };
    char *names[] = {"gold", "luck", "fame", "debt", "brave", "title", "m\u00f6tto"};
    Sl__NamedValue properties[COUNT_OF(values)], *property_list[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        sl__named_value__init(property_list[i] = &properties[i]);
        properties[i].name = names[i];
        properties[i].value = &values[i];
    }
    Sl__SavedStatus poison = SL__SAVED_STATUS__INIT;
    poison.name = "poison";
    poison.left_ms = UINT32_MAX;
    poison.next_pulse_ms = 300;
    Sl__Point position = SL__POINT__INIT;
    position.x = 1.0F / 3;
    position.y = 16383.99F;
    Sl__Place way_back = SL__PLACE__INIT;
    way_back.scene = "cave";
    way_back.position = &position;

    Sl__PlayerRecord bare = SL__PLAYER_RECORD__INIT;
    bare.player_id = log_in(*state, "Ada")->player_id;
    bare.name = "Ada";
    bare.scene = "crypt";
    bare.position = &position;
    Sl__PlayerRecord full = bare;
    full.n_properties = COUNT_OF(values);
    full.properties = property_list;
    full.n_statuses = 1;
    full.statuses = (Sl__SavedStatus *[]){&poison};
    full.way_back = &way_back;
    assert_round_trip(state, &full);
    assert_round_trip(state, &bare);
}

static void broken_json_keeps_only_that_player_out_and_is_not_written_over(void **state)
{
    log_in(*state, "Ada");
    ask_database("UPDATE players SET properties = '{gold: 5}'");
    assert_int_equal(try_login(*state, "Ada", KEY).outcome, LOGIN_UNAVAILABLE);
    log_in(*state, "Bo");
    assert_true(is_healthy(*state));
    ask_database("UPDATE players SET properties = replace(properties, 'gold', '\"gold\"')");
    assert_int_equal(log_in(*state, "Ada")->properties[0]->value->integer, 5);
}

static void login_that_may_not_create_claims_no_name(void **state)
{
    log_in(*state, "Ada");
    assert_true(store_begin_login(*state, 0, "Ada", bytes_of_text(KEY), false));
    assert_true(store_begin_login(*state, 0, "Bo", bytes_of_text(KEY), false));
    assert_int_equal(take_login(*state).outcome, LOGIN_ACCEPTED);
    assert_int_equal(take_login(*state).outcome, LOGIN_NO_ACCOUNT);
    assert_near(ask_database("SELECT count(*) FROM players"), 1, 0);
}

static void name_belongs_to_the_token_account_that_claimed_it(void **state)
{
    assert_int_equal(try_token(*state, "Ada", "user-1", KEY).player->player_id, 1);
    assert_int_equal(try_token(*state, "Alt", "user-1", "").player->player_id, 2);
    *state = reopen_store(*state);
    assert_int_equal(try_token(*state, "ADA", "user-1", "").player->player_id, 1);
    assert_int_equal(try_token(*state, "Ada", "USER-1", KEY).outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(*state, "Ada", KEY).outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(*state, "Alt", "").outcome, LOGIN_WRONG_KEY);
}

static void name_passes_to_a_token_account_only_with_its_key(void **state)
{
    save_player(*state, 1, log_in(*state, "Ada")->player_id, 7, "");
    assert_int_equal(try_token(*state, "Ada", "thief", "").outcome, LOGIN_WRONG_KEY);
    assert_player_at(try_token(*state, "Ada", "user-1", KEY).player, 7);
    assert_player_at(try_token(*state, "Ada", "user-1", "").player, 7);
    assert_int_equal(try_token(*state, "Ada", "thief", KEY).outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(*state, "Ada", KEY).outcome, LOGIN_WRONG_KEY);
}

static void ban_outlasts_a_restart_until_it_ends_or_is_lifted(void **state)
{
    log_in(*state, "Ada");
    store_set_sanction(*state, SANCTION_BAN, "ADA", SANCTION_FOREVER);
    store_set_sanction(*state, SANCTION_BAN, "Unclaimed", SANCTION_FOREVER);
    uint64_t serial = store_set_sanction(*state, SANCTION_BAN, "Long ago", 1);
    store_wait(*state);
    assert_int_equal(store_sanctions_saved_through(*state), serial);
    *state = reopen_store(*state);

    struct login_result result = try_login(*state, "Ada", KEY);
    assert_int_equal(result.outcome, LOGIN_BANNED);
    assert_int_equal(result.banned_until_unix_s, SANCTION_FOREVER);
    assert_int_equal(try_login(*state, "Ada", KEY "!").outcome, LOGIN_WRONG_KEY);
    assert_int_equal(try_login(*state, "Unclaimed", KEY).outcome, LOGIN_BANNED);
    log_in(*state, "Long ago");
    store_set_sanction(*state, SANCTION_BAN, "Ada", 0);
    log_in(*state, "Ada");
    assert_near(ask_database("SELECT count(*) FROM sanctions"), 2, 0);
}

static void mute_comes_with_the_login_and_survives_an_unban(void **state)
{
    store_set_sanction(*state, SANCTION_MUTE, "Ada", 12345);
    store_set_sanction(*state, SANCTION_BAN, "Ada", 0);
    *state = reopen_store(*state);
    assert_int_equal(try_login(*state, "Ada", KEY).muted_until_unix_s, 12345);
    assert_int_equal(try_login(*state, "Bo", KEY).muted_until_unix_s, 0);
}

static void ban_covers_every_name_of_a_token_account(void **state)
{
    try_token(*state, "Ada", "user-1", "");
    try_token(*state, "Alt", "user-1", "");
    store_set_sanction(*state, SANCTION_BAN, "Ada", SANCTION_FOREVER);
    assert_int_equal(try_token(*state, "Alt", "user-1", "").outcome, LOGIN_BANNED);
    assert_int_equal(try_token(*state, "Fresh", "user-1", "").outcome, LOGIN_BANNED);
    assert_int_equal(try_token(*state, "Bo", "user-2", "").outcome, LOGIN_ACCEPTED);
}

static void memory_store_keeps_nothing(void **state)
{
    (void)state;
    for (int run = 0; run < 2; run++) {
        struct store *store = open_store(":memory:");
        assert_string_equal(log_in(store, "Ada")->scene, "");
        save_player(store, 1, 1, 5, "");
        assert_player_at(log_in(store, "Ada"), 5);
        assert_true(store_close(store));
    }
    assert_int_not_equal(access(":memory:", F_OK), 0);
}

#define store_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        store_test(ids_follow_the_order_of_first_login),
        store_test(wrong_key_is_refused),
        store_test(key_is_not_stored),
        store_test(case_and_unicode_form_make_one_name),
        store_test(name_stays_text),
        store_test(first_of_two_claims_on_a_name_wins),
        store_test(account_is_on_disk_before_its_login_is_answered),
        store_test(logins_are_bounded_and_answered_in_order),
        store_test(login_sees_every_earlier_save),
        store_test(close_writes_what_is_queued),
        store_test(friendship_holds_both_ways_until_either_ends_it),
        store_test(login_lacks_a_friendship_that_ended_while_it_was_under_way),
        store_test(guilds_are_counted_at_opening),
        store_test(save_about_nobody_holds_nothing_back),
        store_test(save_replaces_properties_statuses_and_the_way_back),
        store_test(broken_json_keeps_only_that_player_out_and_is_not_written_over),
        store_test(login_that_may_not_create_claims_no_name),
        store_test(name_belongs_to_the_token_account_that_claimed_it),
        store_test(name_passes_to_a_token_account_only_with_its_key),
        store_test(ban_outlasts_a_restart_until_it_ends_or_is_lifted),
        store_test(mute_comes_with_the_login_and_survives_an_unban),
        store_test(ban_covers_every_name_of_a_token_account),
        store_test(memory_store_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
