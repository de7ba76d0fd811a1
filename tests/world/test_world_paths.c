#include "stage.h"

#include <stdio.h>

#include <common/array.h>

struct journey {
    float length_m;
    int turns;
};

/* Follows a walk to its end, checking that no tick covers more than the speed allows. */
static struct journey follow(const char *name)
{
    struct journey journey = {0};
    struct vec2 at = the(name)->position, destination = {0};
    int skipped_ticks = 0;
    do {
        tick(1);
        const struct entity_state *walker = the(name);
        float step_m = vec2_distance(at, walker->position);
        assert_true(step_m <= 0.502F * (float)(1 + skipped_ticks));
        skipped_ticks = step_m == 0 ? skipped_ticks + 1 : 0;
        journey.turns +=
            journey.length_m > 0 && vec2_distance(destination, walker->destination) > 0;
        journey.length_m += step_m;
        destination = walker->destination;
        at = walker->position;
    } while (the(name)->speed_m_s > 0);
    return journey;
}

static void clear_line_needs_no_search(void **state)
{
    (void)state;
    sample_add_wall(40, 40, 50, 50);
    join("ann", "maze", 5, 5);
    walk("ann", 90, 20);
    tick(1);
    assert_near(the("ann")->destination.x, 90, 0);
    assert_near(counter_value("path_searches_total"), 0, 0);
}

static void way_around_a_wall_is_short_and_has_few_turns(void **state)
{
    (void)state;
    sample_add_wall(40, 0, 41, 60);
    join("ann", "maze", 20, 30);
    tick(1);
    walk("ann", 61, 30);
    struct journey journey = follow("ann");
    assert_at("ann", 61, 30);
    assert_near(journey.length_m, 73.1, 2);
    assert_in_range(journey.turns, 1, 2);
}

static void walled_in_goal_is_approached_as_near_as_can_be(void **state)
{
    (void)state;
    sample_add_wall(60, 0, 61, 96);
    sample_add_wall(30, 10, 31, 80);
    join("ann", "maze", 10, 50);
    tick(1);
    walk("ann", 80, 40);
    follow("ann");
    assert_at("ann", 59.75F, 40);
}

/* Cells that a walk along the axes needs, by a flood from the start; 0 where it cannot go. */
static void flood(struct vec2 start, int distances[MAZE_CELLS][MAZE_CELLS])
{
    struct cell {
        int x, y, distance;
    } *pending = NULL;
    memset(distances, 0, sizeof(int[MAZE_CELLS][MAZE_CELLS]));
    arrput(pending, ((struct cell){(int)(start.x * 2), (int)(start.y * 2), 1}));
    for (size_t i = 0; i < arrlenu(pending); i++) {
        struct cell at = pending[i];
        struct vec2 centre = {(float)at.x / 2 + 0.25F, (float)at.y / 2 + 0.25F};
        if (!ground_is_free(sample_maze(), centre) || distances[at.y][at.x])
            continue;
        distances[at.y][at.x] = at.distance;
        for (int sign = -1; sign <= 1; sign += 2) {
            arrput(pending, ((struct cell){at.x + sign, at.y, at.distance + 1}));
            arrput(pending, ((struct cell){at.x, at.y + sign, at.distance + 1}));
        }
    }
    arrfree(pending);
}

static void walk_random_maze(uint64_t seed, int *reached, int *missed)
{
    static int distances[MAZE_CELLS][MAZE_CELLS];
    struct rng rng = rng_seeded(seed, 1);
    sample_add_random_walls(seed);
    join("ann", "maze", 48, 48);
    tick(1);
    for (int i = 0; i < 25; i++) {
        struct vec2 goal = {rng_between(&rng, 0, 95.9F), rng_between(&rng, 0, 95.9F)};
        flood(the("ann")->position, distances);
        int cells = distances[(int)(goal.y * 2)][(int)(goal.x * 2)];
        walk("ann", goal.x, goal.y);
        struct journey journey = follow("ann");
        assert_int_equal(vec2_distance(the("ann")->position, goal) == 0, cells > 0);
        assert_true(cells == 0 || journey.length_m <= (float)cells * 0.5F * 1.2F + 1);
        ++*(cells > 0 ? reached : missed);
    }
}

static void walker_reaches_exactly_the_goals_that_a_flood_reaches(void **state)
{
    (void)state;
    int reached = 0, missed = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        walk_random_maze(seed, &reached, &missed);
        stage_close(NULL);
        stage_open(NULL);
    }
    assert_true(reached > 100 && missed > 20);
}

static void searches_beyond_a_ticks_budget_wait_their_turn(void **state)
{
    (void)state;
    sample_add_random_walls(3);
    for (int i = 0; i < 400; i++) {
        char name[32];
        snprintf(name, sizeof name, "rat%d", i);
        dummy(name, "maze", 48, 48);
        walk(name, 2, 2);
    }
    tick(1);
    assert_true(counter_value("entities_awaiting_path") > 0);
    assert_true(counter_value("path_steps_total") < 22000);
    assert_true(the("rat0")->speed_m_s > 0);
    assert_near(the("rat399")->speed_m_s, 0, 0);
    tick(30);
    assert_near(counter_value("entities_awaiting_path"), 0, 0);
    assert_near(counter_value("path_searches_total"), 400, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(clear_line_needs_no_search),
        stage_test(way_around_a_wall_is_short_and_has_few_turns),
        stage_test(walled_in_goal_is_approached_as_near_as_can_be),
        stage_test(walker_reaches_exactly_the_goals_that_a_flood_reaches),
        stage_test(searches_beyond_a_ticks_budget_wait_their_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
