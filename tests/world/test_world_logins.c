/* The edges of a stay: the place of a login, the delay of a logout, and the grace of a respawn. */
#include "stage.h"

/* ---- A login after the map was edited ---- */

/* With no door. The maze's spawn is outside it, at (50, 50). */
static void build_house(void)
{
    sample_add_wall(10, 10, 20, 11);
    sample_add_wall(10, 19, 20, 20);
    sample_add_wall(10, 10, 11, 20);
    sample_add_wall(19, 10, 20, 20);
}

static void login_in_a_new_wall_or_off_a_smaller_map_finds_free_ground(void **state)
{
    (void)state;
    sample_shrink_maze(60);
    sample_add_wall(10, 0, 14, 40);
    join("ann", "maze", 13.5F, 20.25F);
    join("bob", "maze", 90, 30.25F);
    tick(1);
    assert_true(vec2_distance(the("ann")->position, (struct vec2){14, 20.25F}) < 0.5F);
    assert_true(vec2_distance(the("bob")->position, (struct vec2){60, 30.25F}) < 0.5F);
}

static void login_in_a_new_house_with_no_door_is_put_outside_it(void **state)
{
    (void)state;
    build_house();
    join("ann", "maze", 18, 15.25F);
    tick(1);
    assert_at("ann", 20.25F, 15.25F);
}

static void login_stays_in_a_sealed_room_that_has_a_portal_out(void **state)
{
    (void)state;
    static const struct portal way_out = {{{12, 12}, {13, 13}}, TOWN, {20, 20}};
    build_house();
    sample_scene(MAZE)->portals = &way_out;
    sample_scene(MAZE)->portal_count = 1;
    join("ann", "maze", 18, 15);
    tick(1);
    assert_at("ann", 18, 15);
}

static void login_stays_in_a_sealed_room_that_a_portal_leads_to(void **state)
{
    (void)state;
    static const struct portal way_in = {{{0, 0}, {1, 1}}, MAZE, {15, 15}};
    build_house();
    sample_scene(PLAIN)->portals = &way_in;
    join("ann", "maze", 18, 15);
    tick(1);
    assert_at("ann", 18, 15);
}

/* ---- logout_ms ---- */

static void start_to_linger(void)
{
    sample_scene(PLAIN)->logout_ms = 1000;
    join("ann", "plain", 10, 10);
    join("bob", "plain", 11, 10);
    tick(1);
    walk("ann", 50, 10);
    log_out("ann");
}

static void lingering_player_stands_takes_blows_and_is_saved_as_it_goes(void **state)
{
    (void)state;
    start_to_linger();
    cast("bob", SLASH, "ann");
    tick(9);
    assert_at("ann", 10, 10);
    tick(1);
    assert_null(world_find_player(the_world(), player_id("ann")));
    assert_int_equal(world_save(the_world())->players[0]->hp, 90);
    size_t count;
    const char *const *names = world_departed_names(the_world(), &count);
    assert_int_equal(count, 1);
    assert_string_equal(names[0], "ann");
}

static void login_while_it_lingers_takes_it_over_as_it_now_is(void **state)
{
    (void)state;
    start_to_linger();
    uint32_t id = the("ann")->id;
    cast("bob", SLASH, "ann");
    tick(9);
    log_in("ann");
    tick(30);
    assert_int_equal(the("ann")->id, id);
    assert_int_equal(the("ann")->hp, 90);
}

static void whisper_to_a_lingering_player_is_refused(void **state)
{
    (void)state;
    start_to_linger();
    INTEND("bob", SAY,
           .say = MAKE(SayIntent, say_intent, .scope = SL__SCOPE__SCOPE_WHISPER,
                       .text = field_of_text("hi"), .to_name = field_of_text("ann")));
    assert_refused("bob", NO_SUCH_TARGET);
}

/* ---- grace_ms ---- */

/* Ann is back at the spawn, beside bob, in the last tick of this. */
static void respawn_with_grace(void)
{
    sample_scene(PLAIN)->grace_ms = 1000;
    join("ann", "plain", 10, 10);
    join("bob", "plain", 51, 50);
    SET_HP("ann", 0);
    tick(51);
    assert_at("ann", 50, 50);
}

static void grace_shields_for_its_time(void **state)
{
    (void)state;
    respawn_with_grace();
    cast("bob", SLASH, "ann");
    assert_refused("bob", PROTECTED_TARGET);
    tick(7);
    cast("bob", NOVA, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 100);
    cast("bob", NOVA, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 70);
}

static void cast_ends_grace_unless_it_is_refused(void **state)
{
    (void)state;
    respawn_with_grace();
    cast("ann", SLASH, NULL);
    cast("bob", NOVA, NULL);
    cast("ann", MASK, NULL);
    cast("bob", NOVA, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 70);
}

static void monster_notices_a_player_only_after_its_grace(void **state)
{
    (void)state;
    respawn_with_grace();
    leave("bob");
    SPAWN("rat", MONSTER, "plain", 45, 50, .aggro_m = 10);
    tick(9);
    assert_at("rat", 45, 50);
    tick(1);
    assert_at("rat", 45.5F, 50);
}

static void login_gives_no_grace(void **state)
{
    (void)state;
    respawn_with_grace();
    log_out("ann");
    log_in("ann");
    cast("bob", NOVA, NULL);
    tick(1);
    assert_int_equal(the("ann")->hp, 70);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(login_in_a_new_wall_or_off_a_smaller_map_finds_free_ground),
        stage_test(login_in_a_new_house_with_no_door_is_put_outside_it),
        stage_test(login_stays_in_a_sealed_room_that_has_a_portal_out),
        stage_test(login_stays_in_a_sealed_room_that_a_portal_leads_to),
        stage_test(lingering_player_stands_takes_blows_and_is_saved_as_it_goes),
        stage_test(login_while_it_lingers_takes_it_over_as_it_now_is),
        stage_test(whisper_to_a_lingering_player_is_refused),
        stage_test(grace_shields_for_its_time),
        stage_test(cast_ends_grace_unless_it_is_refused),
        stage_test(monster_notices_a_player_only_after_its_grace),
        stage_test(login_gives_no_grace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
