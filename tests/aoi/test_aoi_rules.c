/* What the header promises, in examples. */
#include <common/memory.h>
#include <testing.h>

#include <aoi/aoi.h>

#define PI_F 3.14159265f

static const struct aoi_vec origin = {0}, east = {1, 0, 0};

static int make_world(void **state)
{
    return aoi_create(NULL, (struct aoi_world **)state) != AOI_OK;
}

static int destroy_world(void **state)
{
    aoi_destroy(*state);
    return 0;
}

static aoi_handle add_at(struct aoi_world *world, float x, float y, const struct aoi_view *view)
{
    aoi_handle handle = 0;
    assert_int_equal(aoi_add(world, (struct aoi_vec){x, y, 0}, view, 7, &handle), AOI_OK);
    return handle;
}

static size_t update(struct aoi_world *world)
{
    size_t count;
    assert_int_equal(aoi_update(world), AOI_OK);
    aoi_events(world, &count);
    return count;
}

static size_t count_in_sector(const struct aoi_world *world, float half_angle_rad)
{
    size_t count = 0;
    assert_int_equal(aoi_query_sector(world, origin, east, 10, half_angle_rad, AOI_ALL_CATEGORIES,
                                      NULL, 0, &count),
                     AOI_OK);
    return count;
}

static void each_level_is_kept_until_its_margin_is_passed(void **state)
{
    static const struct {
        float x;
        uint8_t level;
    } walk[] = {{30.5f, 0}, {30, 3},    {32, 3}, {20, 2},    {10, 1},    {12, 1},
                {12.5f, 2}, {10.5f, 2}, {5, 1},  {21.5f, 2}, {22.5f, 3}, {32.5f, 0}};
    struct aoi_view view = {.level_count = 3, .radii = {10, 20, 30}, .margin = 2};
    aoi_handle watcher = add_at(*state, 0, 0, &view), target = add_at(*state, 99, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(walk); i++) {
        assert_int_equal(aoi_move(*state, target, (struct aoi_vec){walk[i].x, 0, 0}), AOI_OK);
        update(*state);
        struct aoi_neighbour seen = {0};
        size_t count;
        assert_int_equal(aoi_interests(*state, watcher, &seen, 1, &count), AOI_OK);
        assert_int_equal(seen.level, walk[i].level);
    }
}

static void a_removed_entity_leaves_but_gets_no_events(void **state)
{
    struct aoi_view view = aoi_circle_view(10, 0);
    aoi_handle staying = add_at(*state, 0, 0, &view), leaving = add_at(*state, 1, 0, &view);
    assert_int_equal(update(*state), 2);
    assert_int_equal(aoi_remove(*state, leaving), AOI_OK);
    assert_int_equal(update(*state), 1);

    size_t count;
    const struct aoi_event *event = aoi_events(*state, &count);
    assert_true(event->watcher == staying && event->target == leaving);
    assert_true(event->target_user == 7 && event->old_level == 1 && event->new_level == 0);
    assert_int_equal(update(*state), 0);
}

static void a_stale_handle_never_names_a_newcomer(void **state)
{
    aoi_handle gone = add_at(*state, 0, 0, NULL);
    update(*state);
    assert_int_equal(aoi_remove(*state, gone), AOI_OK);
    assert_int_equal(aoi_remove(*state, gone), AOI_STALE_HANDLE);
    update(*state);
    assert_int_not_equal(add_at(*state, 0, 0, NULL), gone);

    const aoi_handle wrong[] = {gone, 0, 12345, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        size_t count;
        assert_int_equal(aoi_move(*state, wrong[i], origin), AOI_STALE_HANDLE);
        assert_int_equal(aoi_set_view(*state, wrong[i], NULL), AOI_STALE_HANDLE);
        assert_int_equal(aoi_set_mask(*state, wrong[i], 1, 1), AOI_STALE_HANDLE);
        assert_int_equal(aoi_refresh(*state, wrong[i]), AOI_STALE_HANDLE);
        assert_int_equal(aoi_interests(*state, wrong[i], NULL, 0, &count), AOI_STALE_HANDLE);
        assert_int_equal(aoi_observers(*state, wrong[i], NULL, 0, &count), AOI_STALE_HANDLE);
        assert_int_equal(aoi_remove(*state, wrong[i]), AOI_STALE_HANDLE);
    }
}

static void bad_positions_and_views_change_nothing(void **state)
{
    struct aoi_view good = aoi_circle_view(10, 0);
    aoi_handle entity = add_at(*state, 0, 0, &good), unused;
    add_at(*state, 1, 0, &good);
    update(*state);

    const struct aoi_vec positions[] = {{NAN, 0, 0}, {0, INFINITY, 0}, {-INFINITY, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        assert_int_equal(aoi_add(*state, positions[i], NULL, 0, &unused), AOI_BAD_ARGUMENT);
        assert_int_equal(aoi_move(*state, entity, positions[i]), AOI_BAD_ARGUMENT);
    }
    const struct aoi_view views[] = {aoi_circle_view(-1, 0),
                                     aoi_circle_view(NAN, 0),
                                     aoi_circle_view(INFINITY, 0),
                                     aoi_circle_view(1, -1),
                                     aoi_circle_view(1, NAN),
                                     aoi_box_view((struct aoi_vec){1, -1, 0}, 0),
                                     {.level_count = 0},
                                     {.level_count = AOI_MAX_LEVELS + 1},
                                     {.level_count = 2, .radii = {5, 4}},
                                     {.shape = 2, .level_count = 1}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        assert_int_equal(aoi_add(*state, origin, &views[i], 0, &unused), AOI_BAD_ARGUMENT);
        assert_int_equal(aoi_set_view(*state, entity, &views[i]), AOI_BAD_ARGUMENT);
    }
    assert_int_equal(update(*state), 0);
    assert_int_equal(count_in_sector(*state, PI_F), 2);
}

static void bad_queries_are_refused(void **state)
{
    size_t count;
    const struct aoi_vec nowhere = {NAN, 0, 0}, upwards = {0, 0, 1}, inside_out = {1, -1, 0};
    const enum aoi_status statuses[] = {
        aoi_query_circle(*state, nowhere, 1, 1, NULL, 0, &count),
        aoi_query_circle(*state, origin, -1, 1, NULL, 0, &count),
        aoi_query_circle(*state, origin, 1, 1, NULL, 5, &count),
        aoi_query_circle(*state, origin, 1, 1, NULL, 0, NULL),
        aoi_query_box(*state, origin, inside_out, 1, NULL, 0, &count),
        aoi_query_sector(*state, origin, upwards, 1, 1, 1, NULL, 0, &count),
        aoi_query_sector(*state, origin, nowhere, 1, 1, 1, NULL, 0, &count),
        aoi_query_sector(*state, origin, east, 1, -0.1f, 1, NULL, 0, &count),
        aoi_query_sector(*state, origin, east, 1, 3.2f, 1, NULL, 0, &count),
        aoi_query_sector(*state, origin, east, 1, NAN, 1, NULL, 0, &count),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], AOI_BAD_ARGUMENT);
}

static void a_sector_includes_its_apex_and_edges(void **state)
{
    add_at(*state, 0, 0, NULL);
    add_at(*state, 10, 0, NULL);
    add_at(*state, 3, -3, NULL);
    add_at(*state, 0, 10, NULL);
    add_at(*state, -10, 0, NULL);
    assert_int_equal(count_in_sector(*state, 0), 2);
    assert_int_equal(count_in_sector(*state, PI_F / 4 - 0.001f), 2);
    assert_int_equal(count_in_sector(*state, PI_F / 4), 3);
    assert_int_equal(count_in_sector(*state, PI_F / 2), 4);
    assert_int_equal(count_in_sector(*state, PI_F), 5);
}

static void a_segment_has_flat_ends_and_includes_its_edges(void **state)
{
    static const struct {
        struct aoi_vec at;
        size_t hit_count;
    } cases[] = {{{0, 0, 0}, 1},     {{300, 400, 0}, 1},    {{150, 200, 0}, 1}, {{-4, 3, 0}, 1},
                 {{304, 397, 0}, 1}, {{-4.1f, 3.1f, 0}, 0}, {{-0.1f, 0, 0}, 0}, {{300, 401, 0}, 0}};
    aoi_handle target = add_at(*state, 0, 0, NULL);
    size_t count;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(aoi_move(*state, target, cases[i].at), AOI_OK);
        assert_int_equal(aoi_query_segment(*state, origin, (struct aoi_vec){300, 400, 0}, 10, 1,
                                           NULL, 0, &count),
                         AOI_OK);
        assert_int_equal(count, cases[i].hit_count);
    }
    assert_int_equal(aoi_query_segment(*state, origin, east, -1, 1, NULL, 0, &count),
                     AOI_BAD_ARGUMENT);
    assert_int_equal(
        aoi_query_segment(*state, origin, (struct aoi_vec){NAN, 0, 0}, 1, 1, NULL, 0, &count),
        AOI_BAD_ARGUMENT);
}

static void a_batch_stops_at_its_first_failure_and_keeps_what_came_before(void **state)
{
    struct aoi_view view = aoi_circle_view(10, 0);
    const struct aoi_vec near[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {NAN, 0, 0}};
    const struct aoi_vec far[] = {{100, 0, 0}, {200, 0, 0}, {300, 0, 0}, {400, 0, 0}};
    const uint64_t users[] = {1, 2, 3, 4};
    aoi_handle handles[4] = {0};
    size_t done;
    assert_int_equal(aoi_add_many(*state, near, &view, users, 4, handles, &done), AOI_BAD_ARGUMENT);
    assert_int_equal(done, 3);
    assert_int_equal(update(*state), 6);

    assert_int_equal(aoi_remove_many(*state, handles + 1, 1, NULL), AOI_OK);
    assert_int_equal(aoi_move_many(*state, handles, far, 3, &done), AOI_STALE_HANDLE);
    assert_int_equal(done, 1);
    assert_int_equal(update(*state), 4);

    assert_int_equal(aoi_remove_many(*state, handles, 3, &done), AOI_STALE_HANDLE);
    assert_int_equal(done, 1);
    assert_int_equal(aoi_move_many(*state, NULL, NULL, 0, &done), AOI_OK);
    assert_int_equal(aoi_move_many(*state, NULL, far, 1, &done), AOI_BAD_ARGUMENT);
}

static void a_short_buffer_is_not_overrun_and_the_count_is_whole(void **state)
{
    struct aoi_view view = aoi_circle_view(10, 0);
    aoi_handle entity = 0;
    for (int i = 0; i < 3000; i++)
        entity = add_at(*state, 0, 0, i < 20 ? &view : NULL);
    update(*state);

    struct aoi_neighbour neighbours[3] = {0};
    struct aoi_hit hits[3] = {0};
    size_t count;
    assert_int_equal(aoi_observers(*state, entity, neighbours, 2, &count), AOI_OK);
    assert_true(count == 20 && neighbours[1].handle != 0 && neighbours[2].handle == 0);
    assert_int_equal(aoi_query_circle(*state, origin, 0, 1, hits, 2, &count), AOI_OK);
    assert_true(count == 3000 && hits[1].handle != 0 && hits[2].handle == 0);
}

static void a_budget_goes_only_to_the_watchers_that_a_small_change_affects(void **state)
{
    struct aoi_view view = aoi_circle_view(10, 0);
    for (int i = 0; i < 100; i++)
        add_at(*state, (float)i * 100, 0, &view);
    update(*state);

    size_t waiting, count;
    add_at(*state, 9900, 1, &view);
    assert_int_equal(aoi_update_some(*state, 0, &waiting), AOI_OK);
    assert_int_equal(waiting, 2);
    for (size_t left = 2; left-- > 0;) {
        assert_int_equal(aoi_update_some(*state, 1, &waiting), AOI_OK);
        aoi_events(*state, &count);
        assert_true(count == 1 && waiting == left);
    }
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    struct aoi_world *world = NULL;
#define assert_refused(change, status)                                                             \
    do {                                                                                           \
        struct aoi_options options;                                                                \
        aoi_options_init(&options);                                                                \
        options.change;                                                                            \
        assert_int_equal(aoi_create(&options, &world), status);                                    \
    } while (0)
    assert_refused(size = 0, AOI_BAD_ARGUMENT);
    assert_refused(dimensions = 4, AOI_BAD_ARGUMENT);
    assert_refused(thread_count = 0, AOI_BAD_ARGUMENT);
    assert_refused(thread_count = AOI_MAX_THREADS + 1, AOI_BAD_ARGUMENT);
    assert_refused(lower.x = 1, AOI_BAD_ARGUMENT);
    assert_refused(expected_entities = UINT32_MAX, AOI_BAD_ARGUMENT);
    assert_refused(index = "kd-tree", AOI_UNKNOWN_INDEX);
    assert_null(world);
}

static void options_from_a_later_version_work_until_a_new_field_is_set(void **state)
{
    (void)state;
    struct {
        struct aoi_options options;
        uint64_t new_field;
    } later;
    struct aoi_world *world;
    aoi_options_init_sized(&later.options, sizeof later);
    assert_int_equal(aoi_create(&later.options, &world), AOI_OK);
    aoi_destroy(world);
    later.new_field = 1;
    assert_int_equal(aoi_create(&later.options, &world), AOI_BAD_ARGUMENT);
}

static void the_portable_option_turns_avx2_off(void **state)
{
    (void)state;
    struct aoi_options options;
    aoi_options_init(&options);
    options.portable = true;
    struct aoi_world *world;
    assert_int_equal(aoi_create(&options, &world), AOI_OK);
    assert_string_equal(aoi_instruction_set(world), "portable");
    aoi_destroy(world);
}

#define WITH_WORLD(test) cmocka_unit_test_setup_teardown(test, make_world, destroy_world)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORLD(each_level_is_kept_until_its_margin_is_passed),
        WITH_WORLD(a_removed_entity_leaves_but_gets_no_events),
        WITH_WORLD(a_stale_handle_never_names_a_newcomer),
        WITH_WORLD(bad_positions_and_views_change_nothing),
        WITH_WORLD(bad_queries_are_refused),
        WITH_WORLD(a_sector_includes_its_apex_and_edges),
        WITH_WORLD(a_segment_has_flat_ends_and_includes_its_edges),
        WITH_WORLD(a_batch_stops_at_its_first_failure_and_keeps_what_came_before),
        WITH_WORLD(a_short_buffer_is_not_overrun_and_the_count_is_whole),
        WITH_WORLD(a_budget_goes_only_to_the_watchers_that_a_small_change_affects),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(options_from_a_later_version_work_until_a_new_field_is_set),
        cmocka_unit_test(the_portable_option_turns_avx2_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
