/* The ends of every range that the server accepts, with each mirror held to the truth. */
#include <stage.h>

#include <common/memory.h>

#include "drill.h"

static const char *const THINNED_MODES[] = {"delta", "levels", "predict"};
static const uint32_t TICK_RATES_HZ[] = {1, 120};

/* In the far corner of the largest scene, where a float is coarsest. */
static void run_in_far_corner(struct sync_options options, enum drill_behaviour behaviour,
                              float speed_m_s)
{
    struct drill *drill = drill_create((struct drill_plan){options, behaviour, .player_count = 6,
                                                           .side_m = 16000, .corner_m = 90});
    drill_run(drill, 1);
    struct vec2 start = world_find_player(drill->world, 1)->position;
    drill_set_all(drill,
                  MAKE(Settings, settings, .has_speed_case = SL__SETTINGS__HAS_SPEED_SPEED_M_S,
                       .speed_m_s = speed_m_s));
    drill_run(drill, 60);
    const struct entity_state *player = world_find_player(drill->world, 1);
    assert_true(vec2_distance(player->position, start) > 0);
    assert_true(player->speed_m_s == 0 || player->speed_m_s == speed_m_s);
    drill_destroy(drill);
}

static void run_at_every_speed(struct sync_options options)
{
    static const float speeds_m_s[] = {0.2F, 5, 1000};
    for (size_t i = 0; i < COUNT_OF(speeds_m_s); i++) {
        run_in_far_corner(options, DRILL_WAYPOINT, speeds_m_s[i]);
        run_in_far_corner(options, DRILL_STEER, speeds_m_s[i]);
    }
}

static void run_at_every_rate(float tolerance_m)
{
    for (size_t mode = 0; mode < COUNT_OF(THINNED_MODES); mode++)
        for (size_t rate = 0; rate < COUNT_OF(TICK_RATES_HZ); rate++)
            run_at_every_speed((struct sync_options){THINNED_MODES[mode], TICK_RATES_HZ[rate],
                                                     .tolerances_m = {tolerance_m, 100, 100}});
}

static void the_finest_tolerance_holds_at_any_rate_and_speed(void **state)
{
    (void)state;
    run_at_every_rate(0.02F);
}

static void the_coarsest_tolerance_holds_at_any_rate_and_speed(void **state)
{
    (void)state;
    run_at_every_rate(100);
}

static struct drill *gather_at(uint32_t tick_hz, uint32_t budget_bytes_s)
{
    struct sync_options options = usual_options("predict", budget_bytes_s);
    options.tick_hz = tick_hz;
    struct drill *drill =
        drill_create((struct drill_plan){options, DRILL_STEER, .player_count = 40, .side_m = 40});
    drill->viewers->skips_truth = true;
    return drill;
}

/* At 120 Hz, one frame's share of this budget is smaller than any record. */
static void a_tight_budget_is_kept_and_starves_nobody_at_any_rate(void **state)
{
    (void)state;
    for (size_t rate = 0; rate < COUNT_OF(TICK_RATES_HZ); rate++) {
        struct drill *drill = gather_at(TICK_RATES_HZ[rate], 600);
        drill_run(drill, 10 * (int)TICK_RATES_HZ[rate]);
        assert_true(viewers_counter(drill->viewers, "sync_deferred_enters_total", NULL) > 0);
        for (uint32_t i = 0; i < drill->plan.player_count; i++)
            assert_int_equal(mirror_entity_count(drill->viewers->all[i]->mirror),
                             drill->plan.player_count);
        drill_destroy(drill);
    }
}

static void say_a_long_line(struct drill *drill)
{
    uint8_t line[500];
    memset(line, 'a', sizeof line);
    drill_queue_intent(
        drill, world_find_player(drill->world, 1),
        INTENT(SAY, .say = MAKE(SayIntent, say_intent, .scope = SL__SCOPE__SCOPE_SCENE,
                                .text = {sizeof line, line})));
}

static void lines_longer_than_a_share_leave_state_its_quarter(void **state)
{
    (void)state;
    struct drill *drill = gather_at(120, 4000);
    drill_run(drill, 1);
    for (int i = 0; i < 600; i++) {
        if (i % 10 == 0)
            say_a_long_line(drill);
        drill_run(drill, 1);
    }
    double chat = viewers_counter(drill->viewers, "sync_bytes_total", "chat");
    double records = viewers_counter(drill->viewers, "sync_bytes_total", "movement") +
                     viewers_counter(drill->viewers, "sync_bytes_total", "presence");
    assert_near(records / (records + chat), 0.3, 0.05);
    drill_destroy(drill);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_finest_tolerance_holds_at_any_rate_and_speed),
        cmocka_unit_test(the_coarsest_tolerance_holds_at_any_rate_and_speed),
        cmocka_unit_test(a_tight_budget_is_kept_and_starves_nobody_at_any_rate),
        cmocka_unit_test(lines_longer_than_a_share_leave_state_its_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
