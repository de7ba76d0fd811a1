#include "stage.h"

#include <stdio.h>

#include <game/scenes.h>

/* The town is instanced here, so the plain's portal leads to a copy of it. */
static int open_with_instances(void **state)
{
    stage_open(state);
    sample_scene(TOWN)->is_instanced = true;
    sample_scene(TOWN)->idle_ms = 1000;
    join("ann", "plain", 10, 10);
    join("bob", "plain", 20, 10);
    join("cat", "plain", 30, 10);
    return 0;
}

static void go_in(const char *name)
{
    teleport(name, "town", 20, 20);
}

static void go_out(const char *name)
{
    teleport(name, "plain", 10, 10);
}

/* Unlike an index, this is never another copy's. */
static uint32_t copy_of(const char *name)
{
    struct scene_view scene = world_scene(the_world(), the(name)->scene_index);
    assert_int_equal(scene.plan_index, TOWN);
    return scene.generation;
}

static void form_party(const char *host, const char *guest)
{
    SOCIAL(host, INVITE, PARTY, guest);
    SOCIAL(guest, ACCEPT, PARTY, host);
}

/* ---- Whose copy ---- */

static void party_shares_a_copy_and_a_stranger_gets_another(void **state)
{
    (void)state;
    form_party("ann", "bob");
    go_in("ann");
    go_in("cat");
    go_in("bob");
    tick(1);
    assert_int_equal(copy_of("ann"), copy_of("bob"));
    assert_int_not_equal(copy_of("ann"), copy_of("cat"));
    assert_near(counter_value("instances"), 2, 0);
}

static void each_copy_has_its_own_inhabitants(void **state)
{
    (void)state;
    sample_add_inhabitants();
    sample_scene(MAZE)->is_instanced = true;
    tick(1);
    assert_near(counter_value("entities"), 3, 0);
    teleport("ann", "maze", 1, 1);
    teleport("bob", "maze", 1, 1);
    tick(1);
    assert_near(counter_value("entities"), 3 + 2 * 41, 0);
}

static void one_who_went_in_alone_can_invite_others_in(void **state)
{
    (void)state;
    go_in("ann");
    tick(1);
    form_party("bob", "ann");
    go_in("bob");
    tick(1);
    assert_int_equal(copy_of("ann"), copy_of("bob"));
}

static void one_who_left_the_party_cannot_return_to_its_copy(void **state)
{
    (void)state;
    form_party("ann", "bob");
    go_in("ann");
    go_in("bob");
    go_out("bob");
    SOCIAL("bob", LEAVE, PARTY, "");
    go_in("bob");
    tick(1);
    assert_int_not_equal(copy_of("ann"), copy_of("bob"));
}

/* ---- Closing ---- */

static void empty_copy_closes_after_its_idle_time_with_all_in_it(void **state)
{
    (void)state;
    go_in("ann");
    dummy("rat", "town", 22, 20);
    tick(50);
    go_out("ann");
    tick(10);
    assert_non_null(world_find_name(the_world(), "rat"));
    tick(1);
    assert_near(counter_value("instances"), 0, 0);
    assert_null(world_find_name(the_world(), "rat"));
}

static void player_finds_its_copy_again_until_that_closes(void **state)
{
    (void)state;
    go_in("ann");
    tick(1);
    uint32_t first = copy_of("ann");
    go_out("ann");
    tick(9);
    go_in("ann");
    tick(1);
    assert_int_equal(copy_of("ann"), first);
    go_out("ann");
    tick(11);
    go_in("ann");
    tick(1);
    assert_int_not_equal(copy_of("ann"), first);
}

/* ---- The way back ---- */

static void player_logs_in_to_the_copy_that_its_party_kept_open(void **state)
{
    (void)state;
    form_party("ann", "bob");
    go_in("ann");
    go_in("bob");
    log_out("ann");
    tick(50);
    log_in("ann");
    tick(1);
    assert_int_equal(copy_of("ann"), copy_of("bob"));
    assert_at("ann", 20, 20);
}

static void player_whose_copy_has_closed_logs_in_just_outside_the_portal(void **state)
{
    (void)state;
    teleport("ann", "plain", 188.2F, 2);
    walk("ann", 192, 2);
    tick(5);
    assert_string_equal(log_out("ann")->scene, "town");
    tick(11);
    log_in("ann");
    tick(5);
    assert_int_equal(the("ann")->scene_index, PLAIN);
    assert_at("ann", 189.7F, 2);
    assert_null(log_out("ann")->way_back);
}

static void way_back_outlasts_a_relogin_a_second_instance_and_a_restart(void **state)
{
    (void)state;
    sample_scene(MAZE)->is_instanced = true;
    go_in("bob");
    log_out("bob");
    log_in("bob");
    teleport("bob", "maze", 5, 5);
    log_out("bob");
    restart();
    log_in("bob");
    tick(1);
    assert_int_equal(the("bob")->scene_index, PLAIN);
    assert_at("bob", 20, 10);
}

static void way_back_inside_a_portal_gives_way_to_a_spawn(void **state)
{
    (void)state;
    teleport("ann", "plain", 192, 2);
    tick(1);
    log_out("ann");
    restart();
    log_in("ann");
    tick(2);
    assert_at("ann", 50, 50);
}

static void first_scene_may_be_instanced(void **state)
{
    (void)state;
    sample_scene(PLAIN)->is_instanced = true;
    tick(1);
    assert_near(counter_value("instances"), 3, 0);
    assert_at("ann", 50, 50);
}

/* ---- The limit ---- */

/* Leaves bob, cat and the solo players each in a copy, and ann outside. */
static void open_every_copy(void)
{
    sample_scene(TOWN)->idle_ms = 60000;
    sample_scene(MAZE)->is_instanced = true;
    go_in("bob");
    dummy("rat", "town", 22, 20);
    go_in("cat");
    for (uint32_t i = 2; i < MAX_INSTANCES; i++) {
        char name[32];
        snprintf(name, sizeof name, "solo%u", i);
        COMMAND(0, JOIN,
                .join = MAKE(PlayerRecord, player_record, .player_id = 100 + i, .name = name));
        go_in(name);
    }
    tick(1);
    assert_near(counter_value("instances"), MAX_INSTANCES, 0);
}

static void at_the_limit_only_an_empty_copy_makes_room(void **state)
{
    (void)state;
    open_every_copy();
    go_in("ann");
    tick(1);
    assert_contains(order_error(), "no more instances");
    teleport("ann", "plain", 189.9F, 2);
    walk("ann", 192, 2);
    assert_refused("ann", NO_ROOM);

    go_out("ann");
    go_out("bob");
    tick(1);
    go_out("cat");
    tick(1);
    go_in("ann");
    tick(1);
    assert_near(counter_value("instances"), MAX_INSTANCES, 0);
    assert_null(world_find_name(the_world(), "rat")); /* bob's had been empty longest */
}

static void copy_does_not_close_under_a_monster_that_is_leaving_it(void **state)
{
    (void)state;
    open_every_copy();
    go_out("bob");
    tick(2);
    teleport("rat", "maze", 5, 5);
    tick(1);
    assert_contains(order_error(), "no more instances");
    assert_at("rat", 22, 20);
}

#define instance_test(test) cmocka_unit_test_setup_teardown(test, open_with_instances, stage_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        instance_test(party_shares_a_copy_and_a_stranger_gets_another),
        instance_test(each_copy_has_its_own_inhabitants),
        instance_test(one_who_went_in_alone_can_invite_others_in),
        instance_test(one_who_left_the_party_cannot_return_to_its_copy),
        instance_test(empty_copy_closes_after_its_idle_time_with_all_in_it),
        instance_test(player_finds_its_copy_again_until_that_closes),
        instance_test(player_logs_in_to_the_copy_that_its_party_kept_open),
        instance_test(player_whose_copy_has_closed_logs_in_just_outside_the_portal),
        instance_test(way_back_outlasts_a_relogin_a_second_instance_and_a_restart),
        instance_test(way_back_inside_a_portal_gives_way_to_a_spawn),
        instance_test(first_scene_may_be_instanced),
        instance_test(at_the_limit_only_an_empty_copy_makes_room),
        instance_test(copy_does_not_close_under_a_monster_that_is_leaving_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
