#include "stage.h"

static void monster_chases_a_player_within_its_aggro_around_a_wall(void **state)
{
    (void)state;
    sample_add_wall(13, 5, 14, 15);
    join("ann", "maze", 10, 10);
    SPAWN("imp", MONSTER, "maze", 20, 10, .aggro_m = 8, .skill = "slash");
    tick(20);
    assert_at("imp", 20, 10);
    teleport("ann", "", 12.4F, 10);
    tick(1);
    teleport("ann", "", 10, 10);
    tick(30);
    assert_true(the("ann")->hp < 100);
    assert_true(the("imp")->position.x < 13);
}

static void dummy_never_fights_back_and_a_peaceful_type_only_does(void **state)
{
    (void)state;
    join("ann", "plain", 100, 100);
    SPAWN("rat", MONSTER, "plain", 101, 100, .skill = "slash");
    SPAWN("boar", MONSTER, "plain", 99, 100, .monster_type = "boar");
    cast("ann", SLASH, "rat");
    tick(10);
    assert_int_equal(the("ann")->hp, 100);
    cast("ann", SLASH, "boar");
    tick(2);
    assert_int_equal(LAST("ann", DAMAGE)->damage->source_id, the("boar")->id);
}

static void monster_attacks_the_top_of_its_threat_table(void **state)
{
    (void)state;
    join("ann", "plain", 100, 100);
    join("bob", "plain", 102, 100);
    SPAWN("boar", MONSTER, "plain", 101, 100, .monster_type = "boar");
    cast("ann", SLASH, "boar");
    cast("bob", SLASH, "boar");
    cast("bob", SLASH, "boar");
    tick(3);
    assert_int_equal(the("ann")->hp, 100);
    assert_int_equal(the("bob")->hp, 80);
    leave("bob");
    tick(1);
    assert_int_equal(the("ann")->hp, 90);
}

static void leashed_monster_walks_home_unhurt_and_heals(void **state)
{
    (void)state;
    join("ann", "plain", 100, 100);
    SPAWN("boar", MONSTER, "plain", 101, 100, .monster_type = "boar");
    cast("ann", SLASH, "boar");
    teleport("ann", "", 160, 100);
    tick(50);
    assert_int_equal(the("boar")->heading, 32768);
    teleport("ann", "", the("boar")->position.x, 101);
    cast("ann", NOVA, NULL);
    tick(1);
    assert_int_equal(the("boar")->hp, 90);
    tick(40);
    assert_at("boar", 101, 100);
    assert_int_equal(the("boar")->hp, 100);
    assert_near(counter_value("awake_monsters"), 0, 0);
}

static void monster_respawns_at_home_with_its_id_and_label(void **state)
{
    (void)state;
    SPAWN("rat", MONSTER, "plain", 20, 20, .respawn_ms = 8000);
    tick(1);
    struct entity_state before = *the("rat");
    teleport("rat", "", 30, 30);
    SET_HP("rat", 0);
    tick(50);
    assert_int_equal(the("rat")->hp, 0);
    tick(30);
    assert_null(world_find_name(the_world(), "rat"));
    tick(1);
    assert_at("rat", 20, 20);
    assert_int_equal(the("rat")->hp, 100);
    assert_int_equal(the("rat")->id, before.id);
    assert_int_not_equal(the("rat")->serial, before.serial);
}

static void respawn_may_take_longer_than_a_turn_of_the_timer_wheel(void **state)
{
    (void)state;
    SPAWN("rat", MONSTER, "plain", 20, 20, .respawn_ms = 300000);
    SET_HP("rat", 0);
    tick(3000);
    assert_null(world_find_name(the_world(), "rat"));
    tick(1);
    assert_int_equal(the("rat")->hp, 100);
}

static void monster_with_no_respawn_frees_its_label(void **state)
{
    (void)state;
    dummy("rat", "plain", 20, 20);
    SET_HP("rat", 0);
    dummy("rat", "plain", 30, 30);
    tick(1);
    assert_contains(order_error(), "rat: the name is taken");
    tick(50);
    dummy("rat", "plain", 30, 30);
    tick(1);
    assert_at("rat", 30, 30);
}

static void wanderer_sleeps_until_seen_and_then_walks_half_the_time(void **state)
{
    (void)state;
    SPAWN("hen", MONSTER, "plain", 20, 20, .monster_type = "hen");
    tick(40);
    assert_at("hen", 20, 20);
    assert_near(counter_value("awake_monsters"), 0, 0);

    join("ann", "plain", 40, 20);
    int walking_ticks = 0;
    for (int i = 0; i < 10000; i++) {
        tick(1);
        walking_ticks += the("hen")->speed_m_s > 0;
        assert_true(vec2_distance(the("hen")->position, (struct vec2){20, 20}) <= 10.01F);
    }
    assert_in_range(walking_ticks, 4300, 5700);

    leave("ann");
    tick(320);
    assert_near(counter_value("awake_monsters"), 0, 0);
}

static void wild_monsters_do_not_hurt_one_another(void **state)
{
    (void)state;
    SPAWN("boar", MONSTER, "plain", 20, 20, .monster_type = "boar");
    SPAWN("hen", MONSTER, "plain", 21, 20, .monster_type = "hen");
    dummy("rat", "plain", 22, 20);
    cast("boar", NOVA, NULL);
    tick(1);
    assert_int_equal(the("hen")->hp, 10);
    assert_int_equal(the("rat")->hp, 70);
}

static void npc_answers_only_the_nearby_asker(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    join("bob", "plain", 20, 10);
    SPAWN("smith", NPC, "plain", 12, 10, .monster_type = "guard");
    ORDER("ann", INTENT, .target = "smith", .intent = INTENT(TALK_TO_ID, .talk_to_id = 0));
    ORDER("bob", INTENT, .target = "smith", .intent = INTENT(TALK_TO_ID, .talk_to_id = 0));
    assert_refused("bob", OUT_OF_RANGE);
    assert_string_equal(LAST("ann", CHAT)->chat->text, "Move along.");
    assert_int_equal(HEARD("bob", CHAT), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(monster_chases_a_player_within_its_aggro_around_a_wall),
        stage_test(dummy_never_fights_back_and_a_peaceful_type_only_does),
        stage_test(monster_attacks_the_top_of_its_threat_table),
        stage_test(leashed_monster_walks_home_unhurt_and_heals),
        stage_test(monster_respawns_at_home_with_its_id_and_label),
        stage_test(respawn_may_take_longer_than_a_turn_of_the_timer_wheel),
        stage_test(monster_with_no_respawn_frees_its_label),
        stage_test(wanderer_sleeps_until_seen_and_then_walks_half_the_time),
        stage_test(wild_monsters_do_not_hurt_one_another),
        stage_test(npc_answers_only_the_nearby_asker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
