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
    walkers_play(&walkers, (size_t)4 * WALKERS_PERIOD);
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
    assert_steady(plan, 200);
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

static void a_burst_gives_its_memory_back_but_regular_ones_stop_allocating(void **state)
{
    (void)state;
    struct walkers walkers;
    walkers_begin(&walkers,
                  (struct walkers_plan){.thread_count = 1, .count = 2000, .one_watches_in = 1});
    size_t released_count = 0, late_request_count = 0;
    for (uint32_t burst = 0; burst < 8; burst++) {
        size_t request_count = walkers.meter.request_count;
        for (size_t id = 0; id < walkers.plan.count; id++)
            assert_int_equal(aoi_refresh(walkers.world, walkers.handles[id]), AOI_OK);
        assert_int_equal(aoi_update(walkers.world), AOI_OK);
        size_t burst_bytes = walkers.meter.live_bytes;
        for (int quiet = 0; quiet < 10; quiet++)
            assert_int_equal(aoi_update(walkers.world), AOI_OK);
        released_count += walkers.meter.live_bytes < burst_bytes - 1000000;
        late_request_count += burst >= 2 ? walkers.meter.request_count - request_count : 0;
    }
    walkers_end(&walkers);
    assert_int_equal(released_count, 1);
    assert_int_equal(late_request_count, 0);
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
        cmocka_unit_test(a_burst_gives_its_memory_back_but_regular_ones_stop_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
