#include "testing.h"

#include <common/random.h>
#include <common/statistics.h>

/* The first outputs of SplitMix64 from state 0, which every journal and figure depends on. */
static void generator_is_splitmix64(void **state)
{
    (void)state;
    struct rng rng = {0};
    assert_int_equal(rng_next(&rng), 0xe220a8397b1dcdafU);
    assert_int_equal(rng_next(&rng), 0x6e789e6aa1b965f4U);
}

static void disc_points_spread_evenly_over_its_area(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(1, 0);
    struct vec2 centre = {100, -50};
    int within_half_radius = 0;
    for (int i = 0; i < 10000; i++) {
        float distance = vec2_distance(rng_in_disc(&rng, centre, 10), centre);
        assert_true(distance <= 10.001F);
        within_half_radius += distance <= 5;
    }
    assert_near(within_half_radius, 2500, 150);
}

static void percentile_takes_the_nearest_rank(void **state)
{
    (void)state;
    double samples[] = {5, 1, 4, 2, 3};
    assert_near(percentile(samples, 5, 0), 1, 0);
    assert_near(percentile(samples, 5, 50), 3, 0);
    assert_near(percentile(samples, 5, 99), 5, 0);
    assert_near(percentile(NULL, 0, 50), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generator_is_splitmix64),
        cmocka_unit_test(disc_points_spread_evenly_over_its_area),
        cmocka_unit_test(percentile_takes_the_nearest_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
