#include "stage.h"

#include <stdio.h>

static void new_player_starts_whole_at_the_first_scenes_spawn(void **state)
{
    (void)state;
    COMMAND(0, JOIN, .join = RECORD("ann", .position = POINT(0, 0)));
    join("bob", "a scene since deleted", 1, 1);
    tick(1);
    assert_at("ann", 50, 50);
    assert_at("bob", 50, 50);
    assert_int_equal(the("ann")->hp, 100);
    assert_int_equal(the("bob")->scene_index, PLAIN);
}

static void leaver_is_saved_as_it_was_without_its_disguise(void **state)
{
    (void)state;
    join("ann", "town", 10, 10);
    SET_HP("ann", 40);
    cast("ann", MASK, NULL);
    walk("ann", 20, 10);
    tick(2);
    leave("ann");
    tick(1);
    const Sl__PlayerRecord *saved = world_save(the_world())->players[0];
    assert_string_equal(saved->scene, "town");
    assert_near(saved->position->x, 11, 0.001);
    assert_int_equal(saved->hp, 40);
    assert_int_equal(saved->look, 0);
    assert_null(world_find_player(the_world(), player_id("ann")));
}

static void stale_record_never_rolls_a_player_back(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    walk("ann", 20, 10);
    tick(4);
    join("ann", "plain", 10, 10);
    tick(2);
    assert_at("ann", 12, 10);
    leave("ann");
    join("ann", "plain", 10, 10);
    tick(2);
    assert_at("ann", 12, 10);
    assert_near(counter_value("entities"), 1, 0);
}

static void player_back_within_a_tick_hears_no_combat_about_its_old_id(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    join("bob", "plain", 11, 10);
    tick(1);
    cast("bob", SLASH, "ann");
    leave("ann");
    join("ann", "plain", 10, 10);
    cast("bob", SLASH, "ann");
    tick(1);
    assert_int_equal(HEARD("bob", DAMAGE), 2);
    assert_int_equal(HEARD("ann", DAMAGE), 1);
    assert_int_equal(LAST("ann", DAMAGE)->damage->subject_id, the("ann")->id);
}

static void saves_are_spread_over_three_seconds_and_skip_the_unchanged(void **state)
{
    (void)state;
    for (int i = 0; i < 60; i++) {
        char name[32];
        snprintf(name, sizeof name, "bot%d", i);
        join(name, "plain", 10, 10);
    }
    tick(1);
    for (uint64_t i = 1; i <= 30; i++) {
        tick(1);
        assert_int_equal(world_save(the_world())->save_id, i);
        assert_int_equal(world_save(the_world())->n_players, 2);
    }
    walk("bot7", 11, 10);
    size_t saved_count = 0;
    for (int i = 0; i < 30; i++) {
        tick(1);
        saved_count += world_save(the_world()) ? world_save(the_world())->n_players : 0;
    }
    assert_int_equal(saved_count, 1);
}

static void one_who_logged_out_dead_comes_back_dead_and_respawns(void **state)
{
    (void)state;
    COMMAND(0, JOIN, .join = RECORD("ann", .scene = "town", .position = POINT(5, 5), .hp = 0));
    tick(1);
    assert_int_equal(the("ann")->hp, 0);
    tick(50);
    assert_int_equal(the("ann")->hp, 100);
}

static void bad_order_says_why_and_changes_nothing(void **state)
{
    (void)state;
    float radii_m[] = {20, 10};
    join("ann", "plain", 10, 10);
    SET("ann", .has_hp_case = SL__SETTINGS__HAS_HP_HP, .hp = 5,
        .view = MAKE(Settings__View, settings__view, .n_radii_m = 2, .radii_m = radii_m));
    tick(1);
    assert_contains(order_error(), "nearest first");
    assert_int_equal(the("ann")->hp, 100);
    teleport("ann", "moon", 1, 1);
    tick(1);
    assert_contains(order_error(), "ann: there is no such scene");
    teleport("eve", "", 1, 1);
    tick(1);
    assert_contains(order_error(), "eve: nobody in the world has that name");
}

static void unknown_index_is_named(void **state)
{
    (void)state;
    struct failure failure;
    struct world_options options = {.content = sample_content(), .tick_hz = 10, .aoi_index = "k-d"};
    assert_null(world_create(&options, &failure));
    assert_contains(failure.text, "\"k-d\"");
}

static void cooldown_runs_on_while_its_player_is_away(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    cast("ann", SLAM, NULL);
    leave("ann");
    tick(18);
    join("ann", "plain", 10, 10);
    tick(1);
    cast("ann", SLAM, NULL);
    assert_refused("ann", ON_COOLDOWN);
    cast("ann", SLAM, NULL);
    tick(1);
    assert_near(counter_value("casts_total"), 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(new_player_starts_whole_at_the_first_scenes_spawn),
        stage_test(leaver_is_saved_as_it_was_without_its_disguise),
        stage_test(stale_record_never_rolls_a_player_back),
        stage_test(player_back_within_a_tick_hears_no_combat_about_its_old_id),
        stage_test(saves_are_spread_over_three_seconds_and_skip_the_unchanged),
        stage_test(one_who_logged_out_dead_comes_back_dead_and_respawns),
        stage_test(bad_order_says_why_and_changes_nothing),
        stage_test(unknown_index_is_named),
        stage_test(cooldown_runs_on_while_its_player_is_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
