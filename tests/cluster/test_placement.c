#include <testing.h>

#include <common/array.h>

#include "placement.h"

enum {
    TOWN,
    FIELD,
    CAVE,
    SCENE_COUNT
};

static struct node_view *view;

static int set_up(void **state)
{
    (void)state;
    view = node_view_create(SCENE_COUNT);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    node_view_free(view);
    return 0;
}

/* Ids count up from 1. With SCENE_COUNT it has no preference. */
static void add_node(uint32_t player_count, size_t preferred)
{
    struct node node = {.id = arrlen(view->nodes) + 1, .player_count = player_count};
    node.occupied = allocate_zeroed(SCENE_COUNT, sizeof *node.occupied);
    if (preferred < SCENE_COUNT) {
        node.prefers = allocate_zeroed(SCENE_COUNT, sizeof(bool));
        node.prefers[preferred] = true;
    }
    arrput(view->nodes, node);
}

static void free_scenes_go_to_the_least_loaded_and_spread_out(void **state)
{
    (void)state;
    add_node(500, SCENE_COUNT);
    add_node(20, SCENE_COUNT);
    add_node(30, SCENE_COUNT);
    const int64_t expected[SCENE_COUNT] = {2, 3, 2};
    for (size_t scene = 0; scene < SCENE_COUNT; scene++) {
        view->host_ids[scene] = placement_choose(view, scene);
        assert_int_equal(view->host_ids[scene], expected[scene]);
    }
}

static void scene_does_not_move_for_load_alone(void **state)
{
    (void)state;
    add_node(5000, SCENE_COUNT);
    add_node(0, SCENE_COUNT);
    view->host_ids[TOWN] = 1;
    assert_int_equal(placement_choose(view, TOWN), 1);
}

static void empty_scenes_spread_to_a_new_node_until_the_counts_are_even(void **state)
{
    (void)state;
    add_node(10, SCENE_COUNT);
    add_node(0, SCENE_COUNT);
    view->host_ids[TOWN] = view->host_ids[FIELD] = view->host_ids[CAVE] = 1;
    view->nodes[0].occupied[TOWN] = true;
    const int64_t expected[SCENE_COUNT] = {1, 2, 1};
    for (size_t turn = 0; turn < 2 * (size_t)SCENE_COUNT; turn++) {
        size_t scene = turn % SCENE_COUNT;
        view->host_ids[scene] = placement_choose(view, scene);
        assert_int_equal(view->host_ids[scene], expected[scene]);
    }
}

static void node_with_preferences_takes_other_scenes_only_after_a_lease(void **state)
{
    (void)state;
    add_node(0, TOWN);
    assert_int_equal(placement_choose(view, TOWN), 1);
    assert_int_equal(placement_choose(view, FIELD), 0);
    view->nodes[0].is_settled = true;
    assert_int_equal(placement_choose(view, FIELD), 1);
}

static void scene_moves_to_a_node_that_prefers_it_however_loaded(void **state)
{
    (void)state;
    add_node(0, SCENE_COUNT);
    add_node(5000, FIELD);
    add_node(0, CAVE);
    view->host_ids[FIELD] = 1;
    assert_int_equal(placement_choose(view, FIELD), 2);
}

static void draining_node_keeps_a_scene_only_while_nobody_can_take_it(void **state)
{
    (void)state;
    add_node(0, TOWN);
    add_node(0, SCENE_COUNT);
    view->host_ids[TOWN] = 1;
    view->nodes[0].is_draining = view->nodes[1].has_expired = true;
    assert_int_equal(placement_choose(view, TOWN), 1);
    assert_int_equal(placement_choose(view, FIELD), 0);
    view->nodes[1].has_expired = false;
    assert_int_equal(placement_choose(view, TOWN), 2);
}

#define view_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        view_test(free_scenes_go_to_the_least_loaded_and_spread_out),
        view_test(scene_does_not_move_for_load_alone),
        view_test(empty_scenes_spread_to_a_new_node_until_the_counts_are_even),
        view_test(node_with_preferences_takes_other_scenes_only_after_a_lease),
        view_test(scene_moves_to_a_node_that_prefers_it_however_loaded),
        view_test(draining_node_keeps_a_scene_only_while_nobody_can_take_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
