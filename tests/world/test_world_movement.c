#include "stage.h"

#include <common/memory.h>

static void walker_moves_at_its_speed_and_stops_on_the_spot(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    COMMAND(player_id("ann"), INTENT, .intent = INTENT(WALK_TO, .walk_to = POINT(13, 14)));
    tick(5);
    assert_at("ann", 11.5F, 12);
    assert_near(the("ann")->speed_m_s, 5, 0);
    assert_true(the("ann")->has_destination);
    assert_near(the("ann")->destination.y, 14, 0);
    tick(5);
    assert_at("ann", 13, 14);
    assert_near(the("ann")->speed_m_s, 0, 0);
    assert_false(the("ann")->has_destination);
    tick(1);
    assert_int_equal(world_scene(the_world(), PLAIN).changed.count, 0);
}

static void goal_off_the_map_leads_to_its_edge(void **state)
{
    (void)state;
    join("ann", "plain", 195, 100);
    walk("ann", 3000, 100);
    tick(20);
    assert_at("ann", 200, 100);
}

static void steering_stops_at_a_wall(void **state)
{
    (void)state;
    sample_add_wall(20, 0, 20.5F, 96);
    join("ann", "maze", 50, 50);
    teleport("ann", "maze", 18.2F, 10);
    INTEND("ann", WALK_DEG, .walk_deg = 0);
    tick(2);
    assert_at("ann", 19.2F, 10);
    assert_false(the("ann")->has_destination);
    tick(2);
    assert_at("ann", 20, 10);
    assert_near(the("ann")->speed_m_s, 0, 0);
}

static void nobody_slips_between_cells_that_touch_at_a_corner(void **state)
{
    (void)state;
    sample_add_wall(10, 9.5F, 10.5F, 10);
    sample_add_wall(9.5F, 10, 10, 10.5F);
    join("ann", "maze", 9, 9);
    INTEND("ann", WALK_DEG, .walk_deg = 45);
    tick(10);
    assert_at("ann", 10, 10);
}

static void facing_ends_a_walk(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    walk("ann", 50, 10);
    tick(2);
    INTEND("ann", FACE_DEG, .face_deg = 90);
    tick(2);
    assert_at("ann", 11, 10);
    assert_int_equal(the("ann")->heading, 16384);
}

static void new_speed_applies_to_a_walk_under_way(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    walk("ann", 50, 10);
    tick(2);
    SET("ann", .has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S, .speed_m_s = 10);
    tick(2);
    assert_at("ann", 13, 10);
    assert_near(the("ann")->speed_m_s, 10, 0);
}

static void placing_in_a_wall_finds_free_ground(void **state)
{
    (void)state;
    sample_add_wall(20, 20, 30, 30);
    join("ann", "maze", 21, 25);
    dummy("rat", "maze", 29, 25);
    join("bob", "maze", 5, 5);
    tick(1);
    teleport("bob", "", 25, 21);
    tick(1);
    assert_near(the("ann")->position.x, 19.75, 0.3);
    assert_near(the("rat")->position.x, 30.25, 0.3);
    assert_near(the("bob")->position.y, 19.75, 0.3);
}

static void teleport_is_announced_unless_it_places_a_newcomer(void **state)
{
    (void)state;
    join("ann", "town", 10, 10);
    COMMAND(0, JOIN, .join = RECORD("bob", .scene = ""));
    teleport("bob", "town", 90, 90);
    teleport("bob", "", 12, 10);
    tick(1);
    assert_int_equal(HEARD("ann", DISPLACE), 0);
    assert_int_equal(world_scene(the_world(), PLAIN).changed.count, 0);
    teleport("bob", "", 14, 10);
    tick(1);
    assert_near(LAST("ann", DISPLACE)->displace->to->x, 14, 0);
}

static void step_takes_one_tick_whatever_the_distance(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    tick(1);
    ORDER("ann", STEP_TO, .step_to = POINT(10, 13));
    tick(1);
    assert_at("ann", 10, 13);
    assert_near(the("ann")->speed_m_s, 30, 0.001);
    assert_int_equal(the("ann")->heading, 16384);
    tick(1);
    assert_at("ann", 10, 13);
    assert_near(the("ann")->speed_m_s, 0, 0);
    assert_int_equal(HEARD("ann", DISPLACE), 0);
}

static void portal_keeps_the_id_and_takes_the_new_scenes_view(void **state)
{
    (void)state;
    join("ann", "plain", 188, 2);
    tick(1);
    struct entity_state before = *the("ann");
    walk("ann", 193, 2);
    tick(4);
    assert_int_equal(the("ann")->scene_index, TOWN);
    assert_at("ann", 20, 20);
    assert_int_equal(the("ann")->id, before.id);
    assert_int_equal(the("ann")->view.level_count, 1);
    assert_true(world_entity(the_world(), before.slot)->removed);
}

static void walk_to_nan_is_refused(void **state)
{
    (void)state;
    join("ann", "plain", 10, 10);
    walk("ann", NAN, 10);
    assert_refused("ann", BAD_VALUE);
}

static void npc_patrols_its_route_in_a_loop(void **state)
{
    (void)state;
    sample_add_inhabitants();
    tick(1);
    const struct entity_state *guard = world_find_id(the_world(), 1);
    assert_string_equal(guard->name, "guard");
    tick(80);
    assert_near(vec2_distance(guard->position, (struct vec2){30, 30}), 0, 0.01);
    tick(57);
    assert_near(vec2_distance(guard->position, (struct vec2){10, 10}), 0, 0.01);
}

static void portal_takes_one_whose_stride_is_longer_than_it(void **state)
{
    (void)state;
    const char *const names[] = {"walker", "steerer", "passer"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        join(names[i], "plain", 188, 2);
        SET(names[i], .has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S, .speed_m_s = 100);
    }
    join("jumper", "plain", 188, 2);
    tick(1);
    walk("walker", 199, 2);
    INTEND("steerer", WALK_DEG, .walk_deg = 0);
    walk("passer", 192, 7);
    teleport("jumper", "plain", 199, 2);
    tick(2);
    assert_int_equal(the("walker")->scene_index, TOWN);
    assert_int_equal(the("steerer")->scene_index, TOWN);
    assert_at("passer", 192, 7);
    assert_at("jumper", 199, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(walker_moves_at_its_speed_and_stops_on_the_spot),
        stage_test(goal_off_the_map_leads_to_its_edge),
        stage_test(steering_stops_at_a_wall),
        stage_test(nobody_slips_between_cells_that_touch_at_a_corner),
        stage_test(facing_ends_a_walk),
        stage_test(new_speed_applies_to_a_walk_under_way),
        stage_test(placing_in_a_wall_finds_free_ground),
        stage_test(teleport_is_announced_unless_it_places_a_newcomer),
        stage_test(step_takes_one_tick_whatever_the_distance),
        stage_test(portal_keeps_the_id_and_takes_the_new_scenes_view),
        stage_test(walk_to_nan_is_refused),
        stage_test(npc_patrols_its_route_in_a_loop),
        stage_test(portal_takes_one_whose_stride_is_longer_than_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
