/* The ladder's bytes, and what holds in a crowd. Takes the size of the crowd. */
#include <common/array.h>

#include "drill.h"

static uint32_t crowd_count = 200;

static double counter(const struct drill *drill, const char *name)
{
    return viewers_counter(drill->viewers, name, NULL);
}

static double wire_bytes(const struct drill *drill)
{
    const double header_bytes = 52;
    return (double)drill->viewers->received_bytes +
           header_bytes * counter(drill, "sync_frames_total");
}

/* With the headers of a packet for each frame. Every mirror is held to the tolerances meanwhile. */
static double bytes_a_second(const char *mode, enum drill_behaviour behaviour)
{
    const uint32_t player_count = 60;
    struct drill *drill = drill_create(
        (struct drill_plan){usual_options(mode, 0), behaviour, player_count, .side_m = 150});
    drill_run(drill, 10);
    double before = wire_bytes(drill);
    drill_run(drill, 50);
    double bytes = wire_bytes(drill) - before;
    drill_destroy(drill);
    return bytes / player_count / 5;
}

static void each_rung_costs_less_than_the_one_before(void **state)
{
    (void)state;
    for (enum drill_behaviour behaviour = DRILL_WAYPOINT; behaviour <= DRILL_STEER; behaviour++) {
        double before = INFINITY;
        for (size_t mode = 0; sync_mode_name(mode); mode++) {
            double bytes = bytes_a_second(sync_mode_name(mode), behaviour);
            /* With someone steering nearby, every tick has a frame, and nothing can be batched. */
            bool saves_little = behaviour == DRILL_STEER && !sync_mode_name(mode + 1);
            assert_true(bytes < before * (saves_little ? 1.01 : 0.9));
            before = bytes;
        }
    }
}

static void a_still_world_gets_only_heartbeats(void **state)
{
    (void)state;
    struct drill *drill = drill_create(
        (struct drill_plan){usual_options("predict", 0), DRILL_IDLE, 20, .side_m = 100});
    drill_run(drill, 1);
    double frames = counter(drill, "sync_frames_total");
    drill_run(drill, SYNC_HEARTBEAT_S * 10 * 2);
    assert_near(counter(drill, "sync_frames_total") - frames, 20 * 2, 0);
    drill_destroy(drill);
}

/* Everyone sees everyone. */
static struct drill *gather_crowd(enum drill_behaviour behaviour, uint32_t budget_bytes_s,
                                  uint32_t side_m)
{
    struct drill *drill = drill_create((struct drill_plan){
        usual_options("predict", budget_bytes_s), behaviour, crowd_count, .side_m = side_m});
    drill->viewers->skips_truth = true;
    return drill;
}

static void assert_all_know_everyone(const struct drill *drill)
{
    for (size_t i = 0; i < arrlenu(drill->viewers->all); i++)
        assert_int_equal(mirror_entity_count(drill->viewers->all[i]->mirror), crowd_count);
}

/* The bound is the one that docs/sync.md works out. */
static void on_a_tight_budget_nobody_waits_over_six_seconds(void **state)
{
    (void)state;
    struct drill *drill = gather_crowd(DRILL_STEER, 8 * crowd_count, 56);
    drill_run(drill, 60);
    assert_all_know_everyone(drill);
    drill_run(drill, 70);
    assert_true(counter(drill, "sync_deferred_enters_total") > 0);
    assert_true(counter(drill, "sync_deferred_corrections_total") > 0);
    assert_true(counter(drill, "sync_longest_wait_ticks") <= 60);

    /* Apart from the counter: at 5 m/s nobody can be further off than both ends can go in 6 s. */
    uint32_t tick = world_tick(drill->world);
    double error_m[4] = {0}, count[4] = {0};
    for (size_t i = 0; i < arrlenu(drill->viewers->all); i++) {
        const struct mirror *mirror = drill->viewers->all[i]->mirror;
        for (size_t place = 0; place < crowd_count; place++) {
            struct mirrored_entity shown = mirror_entity_at(mirror, place, tick);
            float off_m =
                vec2_distance(shown.position, world_find_id(drill->world, shown.id)->position);
            assert_true(off_m <= (shown.id == mirror_scene(mirror).own_id ? 0.1F : 62));
            error_m[shown.level] += off_m;
            count[shown.level]++;
        }
    }
    assert_true(error_m[1] / count[1] < error_m[2] / count[2]);
    drill_destroy(drill);
}

static void a_client_catches_up_when_its_budget_is_enough(void **state)
{
    (void)state;
    struct drill *drill = gather_crowd(DRILL_STEER, 32 * crowd_count, 56);
    drill_run(drill, 3);
    assert_near(counter(drill, "sync_clients_behind"), crowd_count, 0);
    drill_run(drill, 37);
    assert_near(counter(drill, "sync_clients_behind"), 0, 0);
    drill_destroy(drill);
}

static size_t count_hits_of_tick(const struct drill *drill)
{
    size_t count, hits = 0;
    const struct world_message *messages = world_messages(drill->world, &count);
    for (size_t i = 0; i < count; i++) {
        Sl__Message *message =
            sl__message__unpack(NULL, messages[i].encoded.size, messages[i].encoded.data);
        hits += message->body_case == SL__MESSAGE__BODY_DAMAGE;
        sl__message__free_unpacked(message, NULL);
    }
    return hits;
}

static void in_a_melee_each_gets_every_hit_that_it_dealt_or_took(void **state)
{
    (void)state;
    struct drill *drill = gather_crowd(DRILL_FIGHT, 32000, 10);
    size_t hits = 0, told = 0;
    for (int i = 0; i < 60; i++) {
        drill->plan.behaviour = i < 30 ? DRILL_FIGHT : DRILL_IDLE;
        drill_run(drill, 1);
        hits += count_hits_of_tick(drill);
        assert_true(counter(drill, "sync_deepest_queue_bytes") < SYNC_MAX_QUEUE_BYTES / 8.0);
    }
    for (size_t i = 0; i < arrlenu(drill->viewers->all); i++)
        told += drill->viewers->all[i]->own_hit_count;
    assert_true(hits > (size_t)crowd_count * 50);
    assert_int_equal(told, 2 * hits);
    assert_true(counter(drill, "sync_collapsed_messages_total") > (double)hits);
    assert_all_know_everyone(drill);
    drill_destroy(drill);
}

static void overload_thins_far_movement_and_spares_the_near(void **state)
{
    (void)state;
    double baselines[2][2];
    for (int overloaded = 0; overloaded < 2; overloaded++) {
        struct drill *drill = drill_create(
            (struct drill_plan){usual_options("predict", 0), DRILL_STEER, 40, .side_m = 200});
        drill->viewers->overloaded = overloaded;
        drill_run(drill, 80);
        baselines[overloaded][0] = viewers_counter(drill->viewers, "sync_baselines_total", "1");
        baselines[overloaded][1] = viewers_counter(drill->viewers, "sync_baselines_total", "3");
        assert_int_equal(mirror_is_behind(drill->viewers->all[0]->mirror), overloaded);
        drill_destroy(drill);
    }
    assert_near(baselines[true][0], baselines[false][0], 0);
    assert_true(baselines[true][1] < baselines[false][1] * 0.6);
}

static void a_large_world_leaves_an_overload_in_steps(void **state)
{
    (void)state;
    struct drill *drill = drill_create((struct drill_plan){
        usual_options("predict", 0), DRILL_WAYPOINT, 100, 20000, .side_m = 800});
    drill->viewers->skips_truth = drill->viewers->overloaded = true;
    drill_run(drill, 100);
    drill->viewers->overloaded = false;

    /* 4,096 entities in each tick make five steps. */
    const struct mirror *mirror = drill->viewers->all[0]->mirror;
    double start = viewers_counter(drill->viewers, "sync_baselines_total", "3");
    drill_run(drill, 1);
    double first_count = viewers_counter(drill->viewers, "sync_baselines_total", "3") - start;
    drill_run(drill, 3);
    assert_true(mirror_is_behind(mirror));
    drill->viewers->skips_truth = false;
    drill_run(drill, 1);
    assert_false(mirror_is_behind(mirror));
    double count = viewers_counter(drill->viewers, "sync_baselines_total", "3") - start;
    assert_true(first_count < count * 0.3);
    drill_run(drill, 5);
    drill_destroy(drill);
}

static void overload_halves_the_frames_of_a_crowd(void **state)
{
    (void)state;
    const uint32_t player_count = 400;
    struct drill *drill = drill_create(
        (struct drill_plan){usual_options("delta", 0), DRILL_STEER, player_count, .side_m = 20});
    drill->viewers->skips_truth = drill->viewers->overloaded = true;
    drill_run(drill, 5);
    assert_near(counter(drill, "sync_frames_total"), player_count * (1 + 2), 0);
    drill->viewers->skips_truth = drill->viewers->overloaded = false;
    drill_run(drill, 1);
    assert_false(mirror_is_behind(drill->viewers->all[0]->mirror));
    drill_destroy(drill);
}

static void a_spectator_learns_a_large_scene_at_a_pace(void **state)
{
    (void)state;
    const uint32_t monster_count = 20000;
    struct drill *drill =
        drill_create((struct drill_plan){usual_options("aoi", 0), DRILL_WAYPOINT, 2,
                                         .monster_count = monster_count, .side_m = 1400});
    struct viewer *spectator = viewers_add(drill->viewers, 0);
    drill_run(drill, 1);
    assert_true(mirror_entity_count(spectator->mirror) < monster_count);
    spectator->focus_id = world_find_player(drill->world, 1)->id;
    drill_run(drill, 20);
    assert_false(mirror_is_behind(spectator->mirror));
    check_mirror_is_true(spectator);

    spectator->blocked = true;
    drill_run(drill, 50);
    spectator->blocked = false;
    drill_run(drill, 20);
    check_mirror_is_true(spectator);
    drill_destroy(drill);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        crowd_count = (uint32_t)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rung_costs_less_than_the_one_before),
        cmocka_unit_test(a_still_world_gets_only_heartbeats),
        cmocka_unit_test(on_a_tight_budget_nobody_waits_over_six_seconds),
        cmocka_unit_test(a_client_catches_up_when_its_budget_is_enough),
        cmocka_unit_test(in_a_melee_each_gets_every_hit_that_it_dealt_or_took),
        cmocka_unit_test(overload_thins_far_movement_and_spares_the_near),
        cmocka_unit_test(a_large_world_leaves_an_overload_in_steps),
        cmocka_unit_test(overload_halves_the_frames_of_a_crowd),
        cmocka_unit_test(a_spectator_learns_a_large_scene_at_a_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
