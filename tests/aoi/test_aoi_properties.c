/* Every index, in every situation and at every pace, against the oracle. An argument repeats the
 * suite that many times, with fresh seeds. */
#include <stdlib.h>

#include <testing.h>

#include "trial.h"

static uint64_t repeat_count = 1;

static void try_every_situation(enum pace pace, size_t population, size_t round_count)
{
    uint64_t situation_count = (uint64_t)TERRAIN_COUNT * VIEW_MIX_COUNT;
    for (uint64_t i = 0; i < repeat_count * situation_count; i++)
        trial_run(&(struct trial_plan){.seed = i * PACE_COUNT + pace + population * 1000000,
                                       .terrain = &terrains[i % TERRAIN_COUNT],
                                       .view_mix = &view_mixes[i / TERRAIN_COUNT % VIEW_MIX_COUNT],
                                       .pace = pace,
                                       .population = population,
                                       .round_count = round_count});
}

static void batched_updates_match_the_oracle(void **state)
{
    (void)state;
    try_every_situation(BATCHED, 130, 20);
}

static void tiny_worlds_match_the_oracle(void **state)
{
    (void)state;
    try_every_situation(BATCHED, 7, 100);
}

static void an_update_after_each_change_matches_the_oracle(void **state)
{
    (void)state;
    try_every_situation(AFTER_EACH_CHANGE, 40, 14);
}

static void updates_on_a_budget_keep_to_it_and_starve_nobody(void **state)
{
    (void)state;
    try_every_situation(ON_A_BUDGET, 50, 40);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        repeat_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batched_updates_match_the_oracle),
        cmocka_unit_test(tiny_worlds_match_the_oracle),
        cmocka_unit_test(an_update_after_each_change_matches_the_oracle),
        cmocka_unit_test(updates_on_a_budget_keep_to_it_and_starve_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
