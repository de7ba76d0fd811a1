/* Accounts and saves, on a disk that works. */
#include <unistd.h>

#include <common/array.h>
#include <proto/text.h>

#include "store_testing.h"

static int set_up(void **state)
{
    int result = enter_scratch_folder(state);
    *state = open_store(DATABASE);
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
    assert_true(store_begin_login(*state, 1, "Ada", bytes_of_text(KEY)));
    assert_true(store_begin_login(*state, 2, "ADA", bytes_of_text(KEY "!")));
    assert_int_equal(take_login(*state).outcome, LOGIN_ACCEPTED);
    assert_int_equal(take_login(*state).outcome, LOGIN_WRONG_KEY);
}

static void account_is_on_disk_before_its_login_is_answered(void **state)
{
    log_in(*state, "Ada");
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 1, 0);
}

static void logins_are_bounded_and_answered_in_order(void **state)
{
    for (uint64_t ticket = 0; ticket < STORE_MAX_LOGINS; ticket++)
        assert_true(store_begin_login(*state, ticket, "Ada", bytes_of_text(KEY)));
    assert_false(store_begin_login(*state, 0, "Ada", bytes_of_text(KEY)));
    assert_near(store_counter(*state, "store_queued_logins"), STORE_MAX_LOGINS, 0);

    for (uint64_t ticket = 0; ticket < STORE_MAX_LOGINS; ticket++)
        assert_int_equal(take_login(*state).ticket, ticket);
    assert_false(store_take_login(*state, &(struct login_result){0}));
    assert_true(store_begin_login(*state, 0, "Left for the close to free", bytes_of_text(KEY)));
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
    assert_true(store_begin_login(*state, 0, "Cy", bytes_of_text(KEY)));
    assert_true(store_begin_login(*state, 0, "Bo", bytes_of_text(KEY)));
    store_wait(*state);

    save_friendship(*state, 3, ada, bo, true);
    save_friendship(*state, 4, ada, bo, false);
    assert_true(store_begin_login(*state, 0, "Bo", bytes_of_text(KEY)));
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
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM friendships"), 0, 0);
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
        store_test(memory_store_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
