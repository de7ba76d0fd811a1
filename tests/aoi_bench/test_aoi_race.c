/* The referee, and through it every contender on every kind of workload. */
#include <signal.h>
#include <unistd.h>

#include <common/array.h>
#include <testing.h>

#include "cliffs.h"
#include "library.h"
#include "report.h"
#include "trials.h"

static const struct race_rules patient = {.budget_s = MAX_TRIAL_S, .timeout_s = MAX_TRIAL_S};

static void race_in_miniature(const struct workload *workload, const struct race_rules *rules,
                              struct result *results, size_t count)
{
    struct workload small = workload_in_miniature(workload);
    struct script *script = workload_script(&small, 3);
    race(script, rules, results, count);
    script->destroy(script);
}

static void all_contenders_agree_on_every_workload(void **state)
{
    (void)state;
    struct trials trials = {.indexes = "brute,all", .thread_count = 1};
#ifdef HAVE_PEERS
    trials.peers = true;
#endif
    struct result *results = trials_entries(&trials);
    for (size_t i = 0; i < workload_count; i++) {
        /* The cliffs are grid's, which comes after brute. */
        size_t count = workloads[i].is_cliff ? 2 : arrlenu(results);
        race_in_miniature(&workloads[i], &patient, results, count);
        for (size_t j = 0; j < count; j++) {
            assert_string_equal(outcome_text(results[j].outcome), "ok");
            assert_true(results[j].mean_events > 0);
        }
    }
    arrfree(results);
}

/* Races a grid whose steps are played by `play` against an honest one. */
static enum outcome outcome_of(struct tally (*play)(void *, const struct step *))
{
    struct contender_calls calls = library_calls;
    calls.play = play;
    struct result results[] = {{.contender = library_contender("grid")},
                               {.contender = library_contender("grid")}};
    results[1].contender.calls = &calls;
    race_in_miniature(&workloads[0], &patient, results, COUNT_OF(results));
    assert_int_equal(results[0].outcome, OUTCOME_OK);
    return results[1].outcome;
}

static struct tally play_with_one_pair_reversed(void *world, const struct step *step)
{
    struct tally tally = library_calls.play(world, step), right = {0}, reversed = {0};
    tally_pair(&right, 1, 2, 0, 1);
    tally_pair(&reversed, 2, 1, 0, 1);
    tally.checksum += reversed.checksum - right.checksum;
    return tally;
}

/* Brings the time-out forward, if one is set, so that the test need not wait for it. */
static void time_out_if_timed(void)
{
    if (alarm(0) > 0)
        raise(SIGALRM);
}

static struct tally play_until_timed_out(void *world, const struct step *step)
{
    time_out_if_timed();
    return library_calls.play(world, step);
}

static struct tally play_and_be_killed(void *world, const struct step *step)
{
    raise(SIGKILL);
    return library_calls.play(world, step);
}

static void a_contender_that_goes_astray_is_named_for_it(void **state)
{
    (void)state;
    assert_int_equal(outcome_of(library_calls.play), OUTCOME_OK);
    assert_int_equal(outcome_of(play_with_one_pair_reversed), OUTCOME_WRONG);
    assert_int_equal(outcome_of(play_until_timed_out), OUTCOME_TIMED_OUT);
    assert_int_equal(outcome_of(play_and_be_killed), OUTCOME_CRASHED);
}

static void *create_until_timed_out(const struct contender *contender, const struct arena *arena)
{
    time_out_if_timed();
    return library_calls.create(contender, arena);
}

static void creating_a_world_is_timed_where_steps_start_from_empty(void **state)
{
    (void)state;
    struct contender_calls calls = library_calls;
    calls.create = create_until_timed_out;
    for (size_t i = 0; i < workload_count; i++) {
        struct result result = {.contender = library_contender("grid")};
        result.contender.calls = &calls;
        race_in_miniature(&workloads[i], &patient, &result, 1);
        assert_int_equal(result.outcome, workloads[i].from_empty ? OUTCOME_TIMED_OUT : OUTCOME_OK);
    }
}

static struct tally play_slowly(void *world, const struct step *step)
{
    for (volatile int i = 0; i < 1000000; i++) {
    }
    return library_calls.play(world, step);
}

static void the_quick_and_the_slow_time_the_same_steps(void **state)
{
    (void)state;
    struct contender_calls slow_calls = library_calls;
    slow_calls.play = play_slowly;
    struct result results[] = {{.contender = library_contender("grid")},
                               {.contender = library_contender("grid")}};
    results[1].contender.calls = &slow_calls;
    race_in_miniature(&workloads[0],
                      &(struct race_rules){.budget_s = 0.001, .timeout_s = MAX_TRIAL_S}, results,
                      COUNT_OF(results));
    assert_true(results[0].step_count > 0);
    assert_int_equal(results[0].step_count, results[1].step_count);
    assert_near(results[0].mean_events, results[1].mean_events, 0);
}

static void cliffs_are_held_to_their_baseline_and_to_their_own_past(void **state)
{
    (void)state;
    const struct workload kinds[] = {{.name = "flat"},
                                     {.name = "slow", .cliff = {"flat", .time_ratio = 2}},
                                     {.name = "large", .cliff = {.memory_ratio = 1.5}}};
    struct result flat = {.contender = library_contender("grid"), .median_ms = 2};
    struct result steep = {
        .contender = flat.contender, .median_ms = 5, .bytes = 150, .warm_bytes = 100};
    const struct heat heats[] = {
        {&kinds[0], &flat, 1}, {&kinds[1], &steep, 1}, {&kinds[2], &steep, 1}};
    json_t *cliffs = cliffs_json(heats, COUNT_OF(heats));
    assert_int_equal(json_array_size(cliffs), 2);
    assert_true(json_is_false(json_object_get(json_array_get(cliffs, 0), "met")));
    assert_true(json_is_true(json_object_get(json_array_get(cliffs, 1), "met")));
    json_decref(cliffs);
}

static void a_spent_budget_still_leaves_one_step(void **state)
{
    (void)state;
    struct result result = {.contender = library_contender("grid")};
    race_in_miniature(&workloads[0],
                      &(struct race_rules){.stops_each_alone = true, .timeout_s = MAX_TRIAL_S},
                      &result, 1);
    assert_int_equal(result.step_count, 1);
    assert_true(result.bytes > 0);
}

static void the_ratio_is_to_the_faster_peer_that_finished(void **state)
{
    (void)state;
    struct result results[] = {
        {.contender = library_contender("grid"), .median_ms = 2},
        {.contender = {.name = "slow", .peer = true}, .median_ms = 100},
        {.contender = {.name = "fast", .peer = true}, .median_ms = 22},
        {.contender = {.name = "stopped", .peer = true}, .outcome = OUTCOME_TIMED_OUT},
    };
    json_t *rows = json_array(), *targets = json_array();
    append_heat_json(&(struct heat){&workloads[0], results, COUNT_OF(results)}, rows, targets);
    assert_int_equal(json_array_size(targets), 1);
    assert_near(json_real_value(json_object_get(json_array_get(targets, 0), "ratio")), 11, 0);
    assert_true(json_is_false(json_object_get(json_array_get(targets, 0), "met")));
    assert_true(json_is_null(json_object_get(json_array_get(rows, 3), "ms")));
    json_decref(rows);
    json_decref(targets);
}

static bool scaling_is_met(const struct heat *heats)
{
    json_t *json = scaling_json(scaling_of(heats, 2));
    bool is_met = json_is_true(json_object_get(json, "met"));
    json_decref(json);
    return is_met;
}

static void ten_times_the_entities_are_held_to_both_limits(void **state)
{
    (void)state;
    struct result small = {.contender = library_contender("grid"), .median_ms = 2, .bytes = 100};
    struct result large = {.contender = small.contender, .median_ms = 30, .bytes = 1200};
    const struct heat heats[] = {{&workloads[0], &small, 1}, {&workloads[1], &large, 1}};
    assert_true(json_is_null(scaling_json(scaling_of(heats, 1))));
    assert_true(scaling_is_met(heats));
    large.bytes = 1201;
    assert_false(scaling_is_met(heats));
    large.bytes = 1200;
    large.median_ms = 31;
    assert_false(scaling_is_met(heats));
}

static void waiting_for_a_processor_shows_a_busy_machine(void **state)
{
    (void)state;
    struct result results[] = {{.total_ms = 100, .cpu_ms = 190}, {.total_ms = 100, .cpu_ms = 99}};
    assert_false(machine_was_busy(results, COUNT_OF(results)));
    results[1].cpu_ms = 50;
    assert_true(machine_was_busy(results, COUNT_OF(results)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_contenders_agree_on_every_workload),
        cmocka_unit_test(a_contender_that_goes_astray_is_named_for_it),
        cmocka_unit_test(creating_a_world_is_timed_where_steps_start_from_empty),
        cmocka_unit_test(the_quick_and_the_slow_time_the_same_steps),
        cmocka_unit_test(cliffs_are_held_to_their_baseline_and_to_their_own_past),
        cmocka_unit_test(a_spent_budget_still_leaves_one_step),
        cmocka_unit_test(the_ratio_is_to_the_faster_peer_that_finished),
        cmocka_unit_test(ten_times_the_entities_are_held_to_both_limits),
        cmocka_unit_test(waiting_for_a_processor_shows_a_busy_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
