#include "testing.h"

#include <nav/ground.h>

enum {
    COLUMNS = 40,
    ROWS = 24
};

static uint8_t cells[ROWS][COLUMNS];
static const struct ground ground = {COLUMNS * 0.5F, ROWS * 0.5F, 0.5F, COLUMNS, ROWS, cells[0]};

static void free_only_a_few_cells(struct rng *rng)
{
    memset(cells, 1, sizeof cells);
    for (uint32_t count = 1 + rng_below(rng, 6); count > 0; count--) {
        uint32_t row = rng_below(rng, ROWS);
        cells[row][rng_below(rng, COLUMNS)] = 0;
    }
}

static float distance_to_nearest_free_centre(struct vec2 point)
{
    float nearest_m = INFINITY;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            struct vec2 centre = {(float)column * 0.5F + 0.25F, (float)row * 0.5F + 0.25F};
            if (!cells[row][column])
                nearest_m = fminf(nearest_m, vec2_distance(centre, point));
        }
    }
    return nearest_m;
}

static void the_nearest_free_ground_is_what_a_full_search_finds(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(1, 0);
    for (int round = 0; round < 500; round++) {
        free_only_a_few_cells(&rng);
        struct vec2 point = rng_in_disc(&rng, (struct vec2){10, 6}, 5.9F);
        struct vec2 found = ground_nearest_free(&ground, point);
        assert_true(ground_is_free(&ground, found));
        float expected_m =
            ground_is_free(&ground, point) ? 0 : distance_to_nearest_free_centre(point);
        assert_near(vec2_distance(found, point), expected_m, 0);
    }
}

static void any_point_at_all_leads_to_free_ground(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(2, 0);
    free_only_a_few_cells(&rng);
    const struct ground open = {20, 12, 0.5F, COLUMNS, ROWS, NULL};
    const struct vec2 points[] = {{NAN, NAN}, {INFINITY, -INFINITY}, {20, 12}, {-1, 5}};
    for (size_t i = 0; i < sizeof points / sizeof points[0]; i++) {
        assert_false(ground_is_free(&open, points[i]));
        assert_true(ground_is_free(&open, ground_nearest_free(&open, points[i])));
        assert_true(ground_is_free(&ground, ground_nearest_free(&ground, points[i])));
    }
}

static void a_pick_stays_in_its_area_while_that_has_free_ground(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(3, 0);
    memset(cells, 1, sizeof cells);
    cells[12][0] = cells[11][20] = 0;
    struct vec2 inside =
        ground_pick_free(&ground, (struct vec2){0, 6}, (struct vec2){20, 6.4F}, &rng);
    assert_true(ground_is_free(&ground, inside) && inside.x < 0.5F);
    struct vec2 beside = ground_pick_free(&ground, (struct vec2){9, 1}, (struct vec2){11, 2}, &rng);
    assert_near(beside.x, 10.25, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_free_ground_is_what_a_full_search_finds),
        cmocka_unit_test(any_point_at_all_leads_to_free_ground),
        cmocka_unit_test(a_pick_stays_in_its_area_while_that_has_free_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
