#include <common/array.h>
#include <testing.h>

#include "test_map.h"

enum {
    TICKS_PER_S = 10,
    CROWD = 100
};

static struct test_map map;
static struct path_totals totals;

static int free_map(void **state)
{
    (void)state;
    test_map_free(&map);
    totals = (struct path_totals){0};
    return 0;
}

#define map_test(name) cmocka_unit_test_teardown(name, free_map)

static struct walk finish_walk(struct path_finder *finder, struct walk walk)
{
    if (path_finder_allows_line(finder, &walk.request))
        walk_take_path(&walk.request, &walk.request.goal, 1);
    else
        path_finder_request(finder, &walk.request);
    while (!walk.has_path)
        path_finder_run(finder, walk_take_path, &totals);
    return walk;
}

static struct walk walk_once(struct walk walk, bool is_first_come)
{
    struct path_finder *finder = path_finder_create(map.nav, is_first_come);
    walk = finish_walk(finder, walk);
    path_finder_destroy(finder);
    return walk;
}

static struct walk walk_to(float from_x, float from_y, float x, float y)
{
    return walk_once(walk_between(&map, (struct vec2){from_x, from_y}, (struct vec2){x, y}), false);
}

static struct vec2 free_point(struct rng *rng, float left, float top, float right, float bottom)
{
    return ground_pick_free(&map.ground, (struct vec2){left, top}, (struct vec2){right, bottom},
                            rng);
}

/* ---- Many walkers ---- */

/* 3 km a side, with 9,000 houses, and a river whose only bridge is at the far end. */
static void draw_river_town(void)
{
    test_map_begin(&map, 3000);
    test_map_add_houses(&map, 9000, 1);
    test_map_add_wall(&map, 1490, 0, 1510, 2950);
    test_map_finish(&map);
}

static size_t count_with_path(const struct walk *walks)
{
    size_t count = 0;
    for (size_t i = 0; i < CROWD; i++)
        count += walks[i].has_path;
    return count;
}

/* Ten metres or so, with a house in the way. */
static struct walk short_walk(const struct path_finder *finder, struct rng *rng)
{
    for (;;) {
        struct vec2 from = free_point(rng, 100, 100, 1400, 2900);
        struct walk walk = walk_between(&map, from, vec2_add(from, (struct vec2){8, 8}));
        if (!path_finder_allows_line(finder, &walk.request))
            return walk;
    }
}

/* Each tick another bystander sets off. Returns the ticks until the whole crowd has its paths. */
static int ticks_to_serve_crowd(struct area starts, struct area goals)
{
    static struct walk crowd[CROWD];
    struct rng rng = rng_seeded(2, 0);
    struct path_finder *finder = path_finder_create(map.nav, false);
    for (size_t i = 0; i < CROWD; i++) {
        struct vec2 from = ground_pick_free(&map.ground, starts.lower, starts.upper, &rng);
        crowd[i] =
            walk_between(&map, from, ground_pick_free(&map.ground, goals.lower, goals.upper, &rng));
        path_finder_request(finder, &crowd[i].request);
    }
    int ticks = 0;
    for (; count_with_path(crowd) < CROWD; ticks++) {
        struct walk bystander = short_walk(finder, &rng);
        path_finder_request(finder, &bystander.request);
        uint64_t steps_before = totals.steps;
        path_finder_run(finder, walk_take_path, &totals);
        assert_true(bystander.has_path);
        assert_in_range(totals.steps - steps_before, 1, 30000);
    }
    path_finder_destroy(finder);
    print_message("%d long searches took %d ticks\n", CROWD, ticks);
    return ticks;
}

static void long_searches_end_in_three_seconds_and_hold_up_no_short_one(void **state)
{
    (void)state;
    draw_river_town();
    const struct area west = {{0, 0}, {1400, 1000}}, east = {{1600, 0}, {3000, 1000}};
    const struct area west_bank = {{1480, 0}, {1489, 200}}, east_bank = {{1511, 0}, {1520, 200}};
    assert_in_range(ticks_to_serve_crowd(west, east), 2, 3 * TICKS_PER_S);
    assert_in_range(ticks_to_serve_crowd(west_bank, east_bank), 2, 3 * TICKS_PER_S);
}

static void flood_of_short_searches_starves_no_long_one(void **state)
{
    (void)state;
    static struct walk flood[3000];
    test_map_begin(&map, 600);
    test_map_add_wall(&map, 300, 20, 301, 600);
    test_map_add_wall(&map, 50, 40, 51, 60);
    test_map_finish(&map);
    struct path_finder *finder = path_finder_create(map.nav, false);
    for (size_t i = 0; i < COUNT_OF(flood); i++) {
        flood[i] = walk_between(&map, (struct vec2){45, 50}, (struct vec2){55, 50});
        path_finder_request(finder, &flood[i].request);
    }
    struct walk far = walk_between(&map, (struct vec2){290, 590}, (struct vec2){310, 590});
    path_finder_request(finder, &far.request);
    path_finder_run(finder, walk_take_path, &totals);
    assert_true(far.has_path && flood[0].has_path && !flood[COUNT_OF(flood) - 1].has_path);
    path_finder_destroy(finder);
}

static void changed_request_gets_the_new_path_and_a_cancelled_one_none(void **state)
{
    (void)state;
    test_map_begin(&map, 600);
    test_map_add_wall(&map, 300, 20, 301, 600);
    test_map_finish(&map);
    struct path_finder *finder = path_finder_create(map.nav, false);
    struct walk changed = walk_between(&map, (struct vec2){290, 25}, (struct vec2){590, 590});
    struct walk cancelled = changed;
    path_finder_request(finder, &cancelled.request);
    path_finder_request(finder, &changed.request);
    path_finder_cancel(finder, &cancelled.request);
    changed.request.goal = (struct vec2){310, 25};
    path_finder_request(finder, &changed.request);
    path_finder_run(finder, walk_take_path, &totals);
    assert_true(changed.has_path && !cancelled.has_path);
    assert_near(changed.end.x, 310, 0);
    assert_int_equal(totals.searches, 1);
    path_finder_destroy(finder);
}

/* Recordings of rules version 1 replay through this finder. The figures are the first release's. */
static void first_come_finder_keeps_its_paths_and_timing(void **state)
{
    (void)state;
    static struct walk crowd[CROWD];
    struct rng rng = rng_seeded(6, 0);
    test_map_begin(&map, 700);
    test_map_add_houses(&map, 2500, 7);
    test_map_add_wall(&map, 350, 30, 352, 700);
    test_map_add_portal(&map, 340, 0, 360, 25);
    test_map_finish(&map);
    struct path_finder *finder = path_finder_create(map.nav, true);
    for (size_t i = 0; i < CROWD; i++) {
        struct vec2 from = free_point(&rng, 0, 0, 700, 700);
        float x = rng_between(&rng, 0, 699);
        crowd[i] = walk_between(&map, from, (struct vec2){x, rng_between(&rng, 0, 699)});
        path_finder_request(finder, &crowd[i].request);
    }
    size_t ticks_waited = 0;
    for (; count_with_path(crowd) < CROWD; ticks_waited += CROWD - count_with_path(crowd))
        path_finder_run(finder, walk_take_path, &totals);
    double length_m = 0;
    for (size_t i = 0; i < CROWD; i++)
        length_m += crowd[i].length_m;
    assert_int_equal(ticks_waited, 480);
    assert_int_equal(totals.steps, 214934);
    assert_near(length_m, 54656.2291, 0.0001);
    path_finder_destroy(finder);
}

/* ---- One walker ---- */

/* Rules version 1 search every room, so they are the plain version to compare with. */
static void coarse_search_ends_where_a_full_one_does_by_nearly_as_short_a_way(void **state)
{
    (void)state;
    test_map_begin(&map, 1200);
    test_map_add_houses(&map, 4000, 3);
    test_map_add_wall(&map, 600, 100, 610, 1100);
    test_map_add_wall(&map, 0, 900, 600, 905);
    test_map_finish(&map);
    struct path_finder *coarse = path_finder_create(map.nav, false);
    struct path_finder *full = path_finder_create(map.nav, true);
    struct rng rng = rng_seeded(4, 0);
    float coarse_m = 0, full_m = 0;
    for (int i = 0; i < 150; i++) {
        struct vec2 from = free_point(&rng, 0, 0, 1200, 1200);
        struct vec2 goal = {rng_between(&rng, 0, 1199), rng_between(&rng, 0, 1199)};
        struct walk a = finish_walk(coarse, walk_between(&map, from, goal));
        struct walk b = finish_walk(full, walk_between(&map, from, goal));
        assert_near(vec2_distance(a.end, goal), vec2_distance(b.end, goal), 0.001);
        assert_true(a.length_m <= b.length_m * 1.25F + 20);
        coarse_m += a.length_m;
        full_m += b.length_m;
    }
    print_message("coarse paths are %.3f times as long\n", coarse_m / full_m);
    assert_true(coarse_m <= full_m * 1.03F);
    path_finder_destroy(coarse);
    path_finder_destroy(full);
}

static void goal_deep_in_closed_ground_costs_no_more_than_the_walk(void **state)
{
    (void)state;
    test_map_begin(&map, 2000);
    test_map_add_wall(&map, 100, 0, 101, 2000);
    test_map_finish(&map);
    struct walk walk = walk_to(90, 1000, 1990, 1000);
    assert_near(walk.end.x, 99.75, 0);
    assert_in_range(totals.steps, 1, 200);
}

/* ---- Portals ---- */

static void path_goes_around_a_portal_unless_that_holds_an_end(void **state)
{
    (void)state;
    test_map_begin(&map, 100);
    test_map_add_portal(&map, 48, 48, 52, 52);
    test_map_finish(&map);
    struct walk past = walk_to(40, 50, 60, 50);
    assert_false(past.touches_portal);
    assert_near(past.length_m, 21, 0.5);
    assert_int_equal(walk_to(40, 50, 51, 50).leg_count, 1);
    assert_int_equal(walk_to(49, 50, 60, 50).leg_count, 1);

    struct walk monster = walk_between(&map, past.request.from, past.request.goal);
    assert_true(walk_once(monster, true).touches_portal);
    monster.request.avoids_portals = false;
    assert_true(walk_once(monster, false).touches_portal);
}

static void portal_that_fills_the_only_way_is_crossed(void **state)
{
    (void)state;
    test_map_begin(&map, 600);
    test_map_add_wall(&map, 50, 0, 51, 48);
    test_map_add_wall(&map, 50, 52, 51, 600);
    test_map_add_portal(&map, 48, 48, 52, 52);
    test_map_finish(&map);
    struct walk walk = walk_to(40, 50, 60, 50);
    assert_true(walk.touches_portal);
    assert_near(walk.end.x, 60, 0);
}

static void portal_in_a_doorway_is_worth_a_long_way_round(void **state)
{
    (void)state;
    test_map_begin(&map, 600);
    test_map_add_wall(&map, 50, 0, 51, 48);
    test_map_add_wall(&map, 50, 52, 51, 590);
    test_map_add_portal(&map, 48, 48, 52, 52);
    test_map_finish(&map);
    struct walk walk = walk_to(40, 50, 60, 50);
    assert_false(walk.touches_portal);
    assert_near(walk.length_m, 1081, 10);
}

/* The ends are anywhere near the portals: inside one, a hair's breadth from one, or well clear. */
static void no_walk_among_scattered_portals_touches_one(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(5, 0);
    test_map_begin(&map, 40);
    for (int i = 0; i < 16; i++) {
        int column = i % 4, row = i / 4;
        float left = (float)column * 10 + rng_between(&rng, 2, 4);
        float top = (float)row * 10 + rng_between(&rng, 2, 4), side = rng_between(&rng, 0, 4);
        test_map_add_portal(&map, left, top, left + side, top + side);
    }
    test_map_finish(&map);
    struct path_finder *finder = path_finder_create(map.nav, false);
    for (int i = 0; i < 3000; i++) {
        struct vec2 from = free_point(&rng, 0, 0, 40, 40), goal = free_point(&rng, 0, 0, 40, 40);
        struct walk walk = finish_walk(finder, walk_between(&map, from, goal));
        assert_false(walk.touches_portal);
        assert_near(vec2_distance(walk.end, goal), 0, 0);
    }
    assert_true(totals.searches > 500);
    path_finder_destroy(finder);
}

/* ---- Islands ---- */

static void area_belongs_to_the_island_that_holds_most_of_it(void **state)
{
    (void)state;
    test_map_begin(&map, 100);
    test_map_add_wall(&map, 50, 0, 54, 100);
    test_map_finish(&map);
    struct vec2 west = {10, 10}, east = {90, 90}, wall = {52, 10};
    assert_false(nav_map_connects(map.nav, west, east));
    assert_int_equal(nav_map_island_at(map.nav, wall), NAV_NO_ISLAND);
    assert_near(nav_map_nearest_reachable(map.nav, west, east).x, 49.75, 0);

    struct area_ground both = nav_map_main_island(map.nav, (struct area){{40, 10}, {84, 90}});
    assert_int_equal(both.island, nav_map_island_at(map.nav, east));
    assert_near(both.share, 0.75, 1e-6);
    assert_near(nav_map_main_island(map.nav, (struct area){west, {54, 20}}).share, 1, 0);
    assert_int_equal(nav_map_main_island(map.nav, (struct area){wall, wall}).island, NAV_NO_ISLAND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        map_test(long_searches_end_in_three_seconds_and_hold_up_no_short_one),
        map_test(flood_of_short_searches_starves_no_long_one),
        map_test(changed_request_gets_the_new_path_and_a_cancelled_one_none),
        map_test(first_come_finder_keeps_its_paths_and_timing),
        map_test(coarse_search_ends_where_a_full_one_does_by_nearly_as_short_a_way),
        map_test(goal_deep_in_closed_ground_costs_no_more_than_the_walk),
        map_test(path_goes_around_a_portal_unless_that_holds_an_end),
        map_test(portal_that_fills_the_only_way_is_crossed),
        map_test(portal_in_a_doorway_is_worth_a_long_way_round),
        map_test(no_walk_among_scattered_portals_touches_one),
        map_test(area_belongs_to_the_island_that_holds_most_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
