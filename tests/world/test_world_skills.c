#include "stage.h"

static void ann_meets_rat(float rat_x)
{
    join("ann", "plain", 100, 100);
    dummy("rat", "plain", rat_x, 100);
}

static void damage_is_less_defence_but_at_least_one(void **state)
{
    (void)state;
    ann_meets_rat(101);
    SET("rat", .has_defence_case = SL__SETTINGS__HAS_DEFENCE_DEFENCE, .defence = 12);
    cast("ann", SLASH, "rat");
    cast("ann", NOVA, NULL);
    tick(1);
    assert_int_equal(the("rat")->hp, 100 - 1 - 18);
    assert_int_equal(LAST("ann", DAMAGE)->damage->hp_left, 81);
}

static void area_spares_the_caster_its_party_and_npcs(void **state)
{
    (void)state;
    ann_meets_rat(101);
    join("bob", "plain", 102, 100);
    join("cat", "plain", 103, 100);
    SPAWN("smith", NPC, "plain", 100, 101, .monster_type = "guard");
    SET_PARTY("ann", "p");
    SET_PARTY("bob", "p");
    cast("ann", NOVA, NULL);
    tick(1);
    assert_int_equal(HEARD("ann", DAMAGE), 2);
    assert_int_equal(the("cat")->hp, 70);
    assert_int_equal(the("rat")->hp, 70);
}

static void players_cannot_harm_players_in_a_peaceful_scene(void **state)
{
    (void)state;
    join("ann", "town", 10, 10);
    join("bob", "town", 11, 10);
    cast("ann", NOVA, NULL);
    cast("ann", KICK, "bob");
    assert_refused("ann", PROTECTED_TARGET);
    assert_int_equal(the("bob")->hp, 100);
    assert_at("bob", 11, 10);
}

static void sector_opens_toward_its_aim_however_far(void **state)
{
    (void)state;
    ann_meets_rat(97);
    dummy("ahead", "plain", 103, 100);
    dummy("far", "plain", 10, 100);
    cast("ann", SWEEP, "far");
    tick(1);
    assert_int_equal(the("rat")->hp, 90);
    assert_int_equal(the("ahead")->hp, 100);
    assert_near(LAST("ann", CAST)->cast->aim->x, 95, 0.001);
}

static void each_bad_cast_is_refused_with_its_cause(void **state)
{
    (void)state;
    ann_meets_rat(103);
    cast("ann", SAMPLE_SKILL_COUNT, NULL);
    assert_refused("ann", UNKNOWN_SKILL);
    cast("ann", SLASH, "rat");
    assert_refused("ann", OUT_OF_RANGE);
    cast("ann", SLASH, "nobody");
    assert_refused("ann", NO_SUCH_TARGET);
    cast("ann", SLAM, "rat");
    cast("ann", NOVA, NULL);
    assert_refused("ann", WINDING_UP);
    tick(18);
    cast("ann", SLAM, "rat");
    assert_refused("ann", ON_COOLDOWN);
    cast("ann", SLAM, "rat");
    SET_HP("ann", 0);
    cast("ann", NOVA, NULL);
    assert_refused("ann", DEAD);
    assert_int_equal(HEARD("ann", CAST), 2);
}

static void circle_lands_where_it_was_aimed_when_the_windup_ends(void **state)
{
    (void)state;
    ann_meets_rat(108);
    dummy("late", "plain", 150, 100);
    cast("ann", SLAM, "rat");
    tick(5);
    teleport("rat", "", 100, 108);
    teleport("late", "", 109, 100);
    tick(1);
    assert_int_equal(the("rat")->hp, 100);
    assert_int_equal(the("late")->hp, 90);
}

static void single_target_that_leaves_during_the_windup_is_missed(void **state)
{
    (void)state;
    ann_meets_rat(110);
    cast("ann", SNIPE, "rat");
    tick(3);
    teleport("rat", "", 130, 100);
    assert_refused("ann", OUT_OF_RANGE);
    teleport("rat", "", 99, 99);
    cast("ann", SNIPE, "rat");
    tick(3);
    teleport("rat", "town", 99, 99);
    assert_refused("ann", NO_SUCH_TARGET);
    assert_int_equal(the("rat")->hp, 100);
}

static void casters_death_ends_its_windup(void **state)
{
    (void)state;
    ann_meets_rat(110);
    cast("ann", SNIPE, "rat");
    tick(1);
    SET_HP("ann", 0);
    tick(5);
    assert_int_equal(the("rat")->hp, 100);
}

static void pull_never_passes_the_caster(void **state)
{
    (void)state;
    ann_meets_rat(104);
    cast("ann", HOOK, "rat");
    tick(1);
    assert_at("rat", 100, 100);
    assert_int_equal(LAST("ann", DISPLACE)->displace->cause, SL__DISPLACE__CAUSE__PULL);
}

static void push_is_stopped_by_a_wall(void **state)
{
    (void)state;
    sample_add_wall(14, 0, 14.5F, 20);
    join("ann", "maze", 10, 10);
    dummy("rat", "maze", 11, 10);
    cast("ann", KICK, "rat");
    tick(1);
    assert_at("rat", 14, 10);
}

static void pushed_walker_goes_on_to_its_goal(void **state)
{
    (void)state;
    ann_meets_rat(101);
    walk("rat", 107, 110);
    cast("ann", KICK, "rat");
    tick(10);
    assert_at("rat", 107, 105);
}

static void heal_stops_at_full_health(void **state)
{
    (void)state;
    join("ann", "plain", 100, 100);
    SET_HP("ann", 85);
    cast("ann", MEND, NULL);
    cast("ann", MEND, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 100);
    assert_int_equal(HEARD("ann", HEAL), 1);
    assert_int_equal(LAST("ann", HEAL)->heal->amount, 15);
}

static void skill_that_harms_and_heals_does_one_to_each_target(void **state)
{
    (void)state;
    ann_meets_rat(101);
    SET_HP("ann", 50);
    cast("ann", SMITE, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 55);
    assert_int_equal(the("rat")->hp, 90);
}

static void flight_and_disguise_last_their_duration(void **state)
{
    (void)state;
    join("ann", "plain", 100, 100);
    cast("ann", SOAR, NULL);
    cast("ann", MASK, NULL);
    SET("ann", .has_look_case = SL__SETTINGS__HAS_LOOK_LOOK, .look = 2);
    tick(10);
    assert_near(the("ann")->view.radii_m[2], 120, 0);
    assert_int_equal(the("ann")->look, 9);
    tick(1);
    assert_near(the("ann")->view.radii_m[2], 80, 0);
    assert_int_equal(the("ann")->look, 2);
}

static void dead_player_respawns_after_five_seconds(void **state)
{
    (void)state;
    ann_meets_rat(101);
    SET_HP("ann", 4);
    cast("rat", SLASH, "ann");
    tick(50);
    assert_int_equal(LAST("ann", DAMAGE)->damage->amount, 4);
    assert_int_equal(LAST("ann", DEATH)->death->killer_id, the("rat")->id);
    assert_int_equal(the("ann")->hp, 0);
    tick(1);
    assert_int_equal(the("ann")->hp, 100);
    assert_at("ann", 50, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(damage_is_less_defence_but_at_least_one),
        stage_test(area_spares_the_caster_its_party_and_npcs),
        stage_test(players_cannot_harm_players_in_a_peaceful_scene),
        stage_test(sector_opens_toward_its_aim_however_far),
        stage_test(each_bad_cast_is_refused_with_its_cause),
        stage_test(circle_lands_where_it_was_aimed_when_the_windup_ends),
        stage_test(single_target_that_leaves_during_the_windup_is_missed),
        stage_test(casters_death_ends_its_windup),
        stage_test(pull_never_passes_the_caster),
        stage_test(push_is_stopped_by_a_wall),
        stage_test(pushed_walker_goes_on_to_its_goal),
        stage_test(heal_stops_at_full_health),
        stage_test(skill_that_harms_and_heals_does_one_to_each_target),
        stage_test(flight_and_disguise_last_their_duration),
        stage_test(dead_player_respawns_after_five_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
