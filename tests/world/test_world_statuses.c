#include "stage.h"

enum {
    VENOM,
    DAZE,
    SHADE,
    STING,
};

static const struct status statuses[] = {
    [VENOM] = {"venom", SIDE_FOES, 3000, .pulse_ms = 1000, .damage = 4, .speed_percent = 50},
    [DAZE] = {"daze", SIDE_FOES, 2000, .speed_percent = 100, .stun = true},
    [SHADE] = {"shade", SIDE_CASTER, 60000, .speed_percent = 100, .stealth = true},
    [STING] = {"sting", SIDE_FOES, 250, .pulse_ms = 130, .damage = 1, .speed_percent = 100},
};

/* Each status has the skill of the same id. */
enum {
    GUST = COUNT_OF(statuses),
    BLOOM,
};

static const struct skill skills[] = {
    [VENOM] = {"venom", SKILL_SINGLE, .range_m = 20, .status = &statuses[VENOM]},
    [DAZE] = {"daze", SKILL_SINGLE, .range_m = 20, .status = &statuses[DAZE]},
    [SHADE] = {"shade", SKILL_SINGLE, .status = &statuses[SHADE]},
    [STING] = {"sting", SKILL_SINGLE, .range_m = 20, .status = &statuses[STING]},
    [GUST] = {"gust", SKILL_CIRCLE, .radius_m = 20, .push_m = 1},
    [BLOOM] = {"bloom", SKILL_CIRCLE, .radius_m = 20, .heal = 1},
};

/* Ann stands right beside the portal to the town. */
static int open_with_two(void **state)
{
    stage_open(state);
    struct content *content = sample_tables();
    content->statuses = statuses;
    content->status_count = COUNT_OF(statuses);
    content->skills = skills;
    content->skill_count = COUNT_OF(skills);
    content->monster_count = 0;
    join("ann", "plain", 189.9F, 2);
    join("bob", "plain", 185, 2);
    return 0;
}

static bool has(const char *name, size_t status)
{
    size_t count;
    const struct active_status *active = world_statuses(the_world(), the(name)->slot, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(active[i].status->name, statuses[status].name) == 0)
            return true;
    return false;
}

/* ---- Portals and logouts ---- */

static void status_goes_through_a_portal_on_time(void **state)
{
    (void)state;
    cast("bob", VENOM, "ann");
    walk("ann", 192, 2);
    tick(30);
    assert_int_equal(the("ann")->scene_index, TOWN);
    assert_int_equal(the("ann")->hp, 92);
    assert_near(the("ann")->walk_speed_m_s, 2.5, 0);
    tick(1);
    assert_int_equal(the("ann")->hp, 88);
    assert_near(the("ann")->walk_speed_m_s, 5, 0);
}

static void stealth_goes_through_a_portal(void **state)
{
    (void)state;
    join("cat", "town", 21, 20);
    cast("ann", SHADE, NULL);
    walk("ann", 192, 2);
    tick(2);
    assert_int_equal(the("ann")->scene_index, TOWN);
    assert_false(world_may_see(the_world(), the("cat")->slot, the("ann")->slot));
}

static void stun_waits_for_its_player_to_log_in_again(void **state)
{
    (void)state;
    cast("bob", DAZE, "ann");
    tick(5);
    assert_int_equal(log_out("ann")->statuses[0]->left_ms, 1500);
    tick(100);
    log_in("ann");
    tick(14);
    walk("ann", 100, 100);
    assert_refused("ann", STUNNED);
    tick(1);
    assert_false(has("ann", DAZE));
}

static void logout_at_any_tick_neither_adds_nor_skips_a_pulse(void **state)
{
    static const struct {
        uint32_t status, hp_left;
        int ticks;
    } cases[] = {{VENOM, 88, 31}, {STING, 99, 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int ticks = 0; ticks <= cases[i].ticks; ticks++) {
            cast("bob", cases[i].status, "ann");
            tick(ticks);
            log_out("ann");
            log_in("ann");
            tick(40);
            assert_int_equal(the("ann")->hp, cases[i].hp_left);
            stage_close(state);
            open_with_two(state);
        }
    }
}

static void saved_status_obeys_a_changed_table(void **state)
{
    (void)state;
    cast("bob", VENOM, "ann");
    cast("bob", DAZE, "ann");
    log_out("ann");
    restart();
    struct status shorter = statuses[DAZE];
    shorter.duration_ms = 300;
    sample_tables()->statuses = &shorter;
    sample_tables()->status_count = 1;
    log_in("ann");
    tick(3);
    assert_true(has("ann", DAZE));
    assert_near(counter_value("statuses"), 1, 0);
    tick(1);
    assert_false(has("ann", DAZE));
    restart();
}

static void death_ends_every_status_for_good(void **state)
{
    (void)state;
    cast("bob", VENOM, "ann");
    cast("bob", DAZE, "ann");
    SET_HP("ann", 0);
    assert_int_equal(log_out("ann")->n_statuses, 0);
}

/* ---- Stealth ---- */

static void push_or_heal_does_not_tell_its_caster_of_one_who_hides(void **state)
{
    (void)state;
    SET_HP("ann", 50);
    cast("ann", SHADE, NULL);
    tick(2);
    cast("bob", BLOOM, NULL);
    cast("bob", GUST, NULL);
    tick(1);
    assert_int_equal(HEARD("ann", HEAL) + HEARD("ann", DISPLACE), 2);
    assert_int_equal(HEARD("bob", HEAL) + HEARD("bob", DISPLACE), 0);
}

static void healer_hears_of_a_party_mate_who_hides_far_off(void **state)
{
    (void)state;
    SET_PARTY("ann", "red");
    SET_PARTY("bob", "red");
    SET("bob", .view = MAKE(Settings__View, settings__view, .n_radii_m = 0));
    SET_HP("ann", 50);
    cast("ann", SHADE, NULL);
    cast("bob", BLOOM, NULL);
    tick(1);
    assert_int_equal(HEARD("bob", HEAL), 1);
}

static void monster_does_not_notice_a_stun_from_hiding(void **state)
{
    (void)state;
    SPAWN("rat", MONSTER, "plain", 175, 10, .aggro_m = 1);
    SET_HP("rat", 50);
    cast("ann", SHADE, NULL);
    cast("ann", DAZE, "rat");
    tick(15);
    assert_true(has("rat", DAZE));
    tick(15);
    assert_int_equal(the("rat")->hp, 50);
}

static void poison_of_a_dead_player_does_not_send_a_monster_home_to_heal(void **state)
{
    (void)state;
    SPAWN("rat", MONSTER, "plain", 175, 10, .aggro_m = 1);
    SET_HP("rat", 50);
    cast("bob", SHADE, NULL);
    cast("bob", VENOM, "rat");
    SET_HP("bob", 0);
    tick(35);
    assert_int_equal(the("rat")->hp, 38);
}

#define pair_test(test) cmocka_unit_test_setup_teardown(test, open_with_two, stage_close)

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(status_goes_through_a_portal_on_time),
        pair_test(stealth_goes_through_a_portal),
        pair_test(stun_waits_for_its_player_to_log_in_again),
        pair_test(logout_at_any_tick_neither_adds_nor_skips_a_pulse),
        pair_test(saved_status_obeys_a_changed_table),
        pair_test(death_ends_every_status_for_good),
        pair_test(push_or_heal_does_not_tell_its_caster_of_one_who_hides),
        pair_test(healer_hears_of_a_party_mate_who_hides_far_off),
        pair_test(monster_does_not_notice_a_stun_from_hiding),
        pair_test(poison_of_a_dead_player_does_not_send_a_monster_home_to_heal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
