/* One name is one player, who is in the world once and is never rolled back. */
#include "stage.h"

static const struct vec2 AWAY = {123.25F, 45.5F};

/* The move is a tick old, so it has very likely not been saved. */
static struct player *join_and_move_away(const char *name)
{
    struct player *player = join(name);
    teleport(name, AWAY.x, AWAY.y);
    return player;
}

static void assert_once_and_away(const char *name)
{
    assert_near(vec2_distance(true_position(name), AWAY), 0, 0);
}

static void wrong_key_is_refused_and_disturbs_nobody(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    assert_dropped(begin_login("Ada", "a guess"), REASON(WRONG_KEY));
    assert_playing(ada);
    leave(ada);
    run_ticks(1);
    assert_dropped(begin_login("Ada", "a guess"), REASON(WRONG_KEY));
    assert_playing(join("Ada"));
}

static void names_of_the_server_and_of_npcs_cannot_be_claimed(void **state)
{
    (void)state;
    start_server(NULL);
    join("Smith");
    stop_server();
    static const char npcs[] = "name,greeting\nmayor,Hello\nsmith,Hello\n";
    write_file("world/npcs.csv", npcs, strlen(npcs));
    start_server(NULL);

    const char *const names[] = {"mayor", "MAYOR", "ｍayor", "Server"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct player *impostor = begin_login(names[i], "");
        assert_dropped(impostor, REASON(BAD_NAME));
        assert_contains(bye_detail(impostor), "belongs to the server or to an NPC");
    }
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 1, 0);
    assert_playing(join("Smith")); /* who had the name first */
}

static void second_login_takes_the_player_over(void **state)
{
    (void)state;
    struct player *witness = join_and_move_away("Witness"), *first = join_and_move_away("Ada");
    struct player *second = join("Ada");
    assert_dropped(first, REASON(REPLACED));
    assert_once_and_away("Ada");
    assert_playing(second);
    assert_playing(witness);
    assert_int_equal(mirror_entity_count(client_mirror(witness->client)), 2);
    assert_int_equal(mirror_entity_count(client_mirror(second->client)), 2);
}

static void last_of_several_logins_in_one_tick_stays(void **state)
{
    (void)state;
    struct player *earlier = join_and_move_away("Ada");
    for (int i = 0; i < 3; i++) {
        struct player *later = begin_login("Ada", "");
        assert_dropped(earlier, REASON(REPLACED));
        earlier = later;
    }
    run_ticks(1);
    assert_playing(earlier);
    assert_once_and_away("Ada");
}

static void relogin_in_the_tick_of_the_logout_keeps_the_state(void **state)
{
    (void)state;
    leave(join_and_move_away("Ada"));
    assert_playing(join("Ada"));
    assert_once_and_away("Ada");
}

static void relogin_in_the_next_tick_keeps_the_state(void **state)
{
    (void)state;
    leave(join_and_move_away("Ada"));
    run_ticks(1);
    assert_int_equal(whole_truth()->n_entities, 0);
    assert_playing(join("Ada"));
    assert_once_and_away("Ada");
}

/* Awaiting a login would finish it at once. This one takes its usual two ticks, and the first
 * connection closes before its load, in the tick of its join, and after that. */
static void logout_around_a_load_rolls_nothing_back(void **state)
{
    (void)state;
    for (uint32_t delay_ticks = 0; delay_ticks < 3; delay_ticks++) {
        char *name = format_text("Ada%u", delay_ticks);
        struct player *first = join_and_move_away(name), *second = connect_player();
        double received_bytes = counter("received_bytes_total", NULL);
        client_log_in(second->client, name, "");
        received_bytes += (double)client_traffic(second->client).sent_bytes;
        while (counter("received_bytes_total", NULL) < received_bytes)
            client_flush(second->client);

        run_ticks(delay_ticks);
        leave(first);
        run_ticks(4);
        assert_once_and_away(name);
        free(name);
    }
}

static void login_and_logout_in_one_tick_keep_the_state(void **state)
{
    (void)state;
    leave(join_and_move_away("Ada"));
    leave(begin_login("Ada", ""));
    run_ticks(1);
    assert_int_equal(whole_truth()->n_entities, 0);
    join("Ada");
    assert_once_and_away("Ada");
}

/* The simulator's key derives from the name as typed, so each form comes with another key. */
static void case_and_unicode_form_make_one_name(void **state)
{
    (void)state;
    struct player *zoe = join("Zo\u00eb");
    const char *const forms[] = {"ZO\u00cb", "zoe\u0308", "\uff3ao\u00eb", "Zo\u200d\u00eb"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_dropped(begin_login(forms[i], ""), REASON(WRONG_KEY));
    assert_playing(zoe);
    assert_playing(join("Zoe"));
}

static void another_form_of_the_name_replaces_the_player(void **state)
{
    (void)state;
    struct player *first = connect_player(), *second = connect_player();
    client_send_raw(first->client, bytes_of_text(RAW_LOGIN("Tom")));
    await_messages(first, 1);
    teleport("Tom", AWAY.x, AWAY.y);
    client_send_raw(second->client, bytes_of_text(RAW_LOGIN("tOM")));
    await_messages(second, 1);
    run_ticks(1);
    assert_dropped(first, REASON(REPLACED));
    assert_int_equal(whole_truth()->n_entities, 1);
    assert_once_and_away("Tom");
}

static void messages_sent_right_behind_a_login_are_kept(void **state)
{
    (void)state;
    struct player *witness = join("Witness"), *ada = connect_player();
    client_log_in(ada->client, "Ada", "");
    say(ada->client, SL__SCOPE__SCOPE_WORLD, "", "first!");
    await_messages(ada, 2);
    run_ticks(1);
    assert_int_equal(witness->chat_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(wrong_key_is_refused_and_disturbs_nobody),
        folder_test(names_of_the_server_and_of_npcs_cannot_be_claimed),
        stage_test(second_login_takes_the_player_over),
        stage_test(last_of_several_logins_in_one_tick_stays),
        stage_test(relogin_in_the_tick_of_the_logout_keeps_the_state),
        stage_test(relogin_in_the_next_tick_keeps_the_state),
        stage_test(logout_around_a_load_rolls_nothing_back),
        stage_test(login_and_logout_in_one_tick_keep_the_state),
        stage_test(case_and_unicode_form_make_one_name),
        stage_test(another_form_of_the_name_replaces_the_player),
        stage_test(messages_sent_right_behind_a_login_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
