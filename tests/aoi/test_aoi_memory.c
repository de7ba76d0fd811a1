/* What the library does with its allocator. */
#include <common/memory.h>
#include <testing.h>

#include "trial.h"
#include "walkers.h"

static void every_index_survives_each_allocation_failing(void **state)
{
    (void)state;
    struct trial_plan plans[] = {
        {1, &terrains[1], &view_mixes[4], BATCHED, 70, 4, NULL, 0},
        {2, &terrains[2], &view_mixes[2], ON_A_BUDGET, 40, 6, NULL, 0},
        {3, &terrains[2], &view_mixes[0], AFTER_EACH_CHANGE, 30, 2, NULL, 0},
    };
    for (size_t i = 0; aoi_index_name(i); i++) {
        for (struct trial_plan *plan = plans; plan < plans + COUNT_OF(plans); plan++) {
            plan->index = aoi_index_name(i);
            plan->request_to_refuse = 0;
            size_t request_count = trial_run(plan);
            assert_true(request_count > 10);
            while (plan->request_to_refuse++ < request_count)
                trial_run(plan);
        }
    }
}

/* Large enough for an update to fail halfway through linking, and for the workers to wake. */
static void a_large_grid_on_threads_survives_each_allocation_failing(void **state)
{
    (void)state;
    struct walkers_plan plan = {
        .index = "grid", .thread_count = 2, .count = 2100, .one_moves_in = 1, .one_watches_in = 1};
    struct walkers untroubled;
    walkers_begin(&untroubled, plan);
    walkers_play(&untroubled, 2);
    walkers_end(&untroubled);
    while (plan.request_to_refuse++ < untroubled.meter.request_count)
        assert_int_equal(walkers_digest(plan, 2), untroubled.digest);
}

static void the_expected_count_changes_no_event_however_wrong(void **state)
{
    (void)state;
    struct walkers_plan plan = {
        .index = "brute", .thread_count = 1, .count = 1200, .one_moves_in = 1, .one_watches_in = 1};
    uint64_t digest = walkers_digest(plan, 3);
    plan.index = "grid";
    const uint32_t guesses[] = {1, 65, 600, 1200, 2000, 100000};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        plan.expected_count = guesses[i];
        assert_int_equal(walkers_digest(plan, 3), digest);
    }
}

static void assert_steady(struct walkers_plan plan, size_t tick_count)
{
    struct walkers walkers;
    walkers_begin(&walkers, plan);
    walkers_play(&walkers, (size_t)8 * WALKERS_PERIOD);
    size_t request_count = walkers.meter.request_count, event_count = walkers.event_count;
    walkers_play(&walkers, tick_count);
    walkers_end(&walkers);
    assert_true(walkers.event_count > event_count);
    if (walkers.meter.request_count != request_count)
        fail_msg("%s allocated %zu times", plan.index, walkers.meter.request_count - request_count);
}

static void no_index_allocates_in_steady_state(void **state)
{
    (void)state;
    struct walkers_plan plan = {
        .thread_count = 1, .count = 200, .one_moves_in = 1, .one_watches_in = 2};
    for (size_t i = 0; (plan.index = aoi_index_name(i)); i++)
        assert_steady(plan, 100);
}

static void grid_on_threads_does_not_allocate_in_steady_state(void **state)
{
    (void)state;
    struct walkers_plan plan = {
        .index = "grid", .thread_count = 3, .count = 2100, .one_moves_in = 1, .one_watches_in = 1};
    assert_steady(plan, 100);
}

static void a_world_that_is_never_updated_does_not_grow(void **state)
{
    (void)state;
    struct walkers walkers;
    walkers_begin(&walkers,
                  (struct walkers_plan){.thread_count = 1, .count = 9, .one_watches_in = 1});
    size_t early_bytes = 0;
    for (int i = 0; i < 5000; i++) {
        aoi_handle visitor;
        struct aoi_view view = aoi_circle_view((float)i, 0);
        assert_int_equal(aoi_add(walkers.world, (struct aoi_vec){0}, &view, 0, &visitor), AOI_OK);
        assert_int_equal(aoi_remove(walkers.world, visitor), AOI_OK);
        early_bytes = i == 10 ? walkers.meter.live_bytes : early_bytes;
    }
    assert_true(walkers.meter.live_bytes < 2 * early_bytes);
    walkers_end(&walkers);
}

/* ---- Giving memory back ---- */

#define UPDATES_TO_GIVE_BACK 20

static void update_times(struct walkers *walkers, size_t count)
{
    while (count-- > 0)
        while (meter_explains(&walkers->meter, aoi_update(walkers->world))) {
        }
}

static void gather_and_disperse(struct walkers *walkers)
{
    for (size_t id = 0; id < walkers->plan.count / 4; id++)
        while (meter_explains(
            &walkers->meter, aoi_move(walkers->world, walkers->handles[id], (struct aoi_vec){0}))) {
        }
    update_times(walkers, 1);
    walkers_play(walkers, 1);
}

static void every_burst_gives_its_memory_back(void **state)
{
    (void)state;
    struct walkers walkers;
    walkers_begin(&walkers,
                  (struct walkers_plan){
                      .thread_count = 2, .count = 2400, .one_moves_in = 1, .one_watches_in = 1});
    walkers_play(&walkers, UPDATES_TO_GIVE_BACK);
    size_t usual_bytes = walkers.meter.live_bytes;
    for (int burst = 0; burst < 3; burst++) {
        gather_and_disperse(&walkers);
        assert_true(walkers.meter.live_bytes > 5 * usual_bytes);
        walkers_play(&walkers, UPDATES_TO_GIVE_BACK);
        assert_true(walkers.meter.live_bytes < usual_bytes * 3 / 2);
    }
    walkers_end(&walkers);
}

/* Gives the digest of the events, and counts the requests before the burst and in all. */
static uint64_t play_a_burst(size_t request_to_refuse, size_t request_counts[2])
{
    struct walkers walkers;
    walkers_begin(&walkers, (struct walkers_plan){.thread_count = 1,
                                                  .count = 400,
                                                  .one_moves_in = 1,
                                                  .one_watches_in = 1,
                                                  .request_to_refuse = request_to_refuse});
    walkers_play(&walkers, 1);
    request_counts[0] = walkers.meter.request_count;
    gather_and_disperse(&walkers);
    walkers_play(&walkers, UPDATES_TO_GIVE_BACK);
    request_counts[1] = walkers.meter.request_count;
    walkers_end(&walkers);
    return walkers.digest;
}

static void giving_memory_back_survives_each_allocation_failing(void **state)
{
    (void)state;
    size_t counts[2], unused[2];
    uint64_t digest = play_a_burst(0, counts);
    for (size_t request = counts[0] + 1; request <= counts[1]; request++)
        assert_int_equal(play_a_burst(request, unused), digest);
}

static void a_world_that_shrinks_to_fit_empties_and_never_repeats_a_handle(void **state)
{
    (void)state;
    struct walkers walkers;
    walkers_begin(&walkers, (struct walkers_plan){.thread_count = 1,
                                                  .count = 3000,
                                                  .one_moves_in = 1,
                                                  .one_watches_in = 3,
                                                  .shrinks_to_fit = true});
    walkers_play(&walkers, 2);
    assert_int_equal(aoi_remove_many(walkers.world, walkers.handles, walkers.plan.count, NULL),
                     AOI_OK);
    update_times(&walkers, UPDATES_TO_GIVE_BACK);
    assert_in_range(walkers.meter.live_bytes, 1, 16000);

    for (size_t id = 0; id < walkers.plan.count; id++) {
        aoi_handle newcomer;
        assert_int_equal(aoi_add(walkers.world, (struct aoi_vec){0}, NULL, 0, &newcomer), AOI_OK);
    }
    for (size_t id = 0; id < walkers.plan.count; id++)
        assert_int_equal(aoi_refresh(walkers.world, walkers.handles[id]), AOI_STALE_HANDLE);
    walkers_end(&walkers);
}

static void an_empty_world_is_small_and_its_updates_allocate_nothing(void **state)
{
    (void)state;
    struct meter meter = {0};
    struct aoi_options options;
    aoi_options_init(&options);
    options.allocator = meter_allocator(&meter);
    struct aoi_world *world;
    assert_int_equal(aoi_create(&options, &world), AOI_OK);
    size_t request_count = meter.request_count;
    assert_int_equal(aoi_update(world), AOI_OK);
    assert_int_equal(meter.request_count, request_count);
    assert_in_range(meter.live_bytes, 1, 5000);
    aoi_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_survives_each_allocation_failing),
        cmocka_unit_test(a_large_grid_on_threads_survives_each_allocation_failing),
        cmocka_unit_test(the_expected_count_changes_no_event_however_wrong),
        cmocka_unit_test(no_index_allocates_in_steady_state),
        cmocka_unit_test(grid_on_threads_does_not_allocate_in_steady_state),
        cmocka_unit_test(a_world_that_is_never_updated_does_not_grow),
        cmocka_unit_test(every_burst_gives_its_memory_back),
        cmocka_unit_test(giving_memory_back_survives_each_allocation_failing),
        cmocka_unit_test(a_world_that_shrinks_to_fit_empties_and_never_repeats_a_handle),
        cmocka_unit_test(an_empty_world_is_small_and_its_updates_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
