/* Every count of threads gives the same bytes. */
#include <stage.h>

#include <common/array.h>

#include "drill.h"

enum {
    PLAYER_COUNT = 260, /* several tasks of clients */
    MONSTER_COUNT = 2000,
    TICKS = 45,
    SYNC_COUNT = 3,
};

struct twin {
    struct sync *sync;
    struct sync_client *clients[PLAYER_COUNT + 1]; /* a spectator, and then the players by id */
};

static void open_twin(struct twin *twin, const struct drill *drill, uint32_t thread_count)
{
    struct sync_options options = drill->plan.sync;
    options.thread_count = thread_count;
    twin->sync = sync_create(drill->world, &options);
    twin->clients[0] = sync_add_spectator(twin->sync);
    for (uint32_t id = 1; id <= PLAYER_COUNT; id++) {
        twin->clients[id] = sync_add_player(twin->sync, id);
        sync_set_features(twin->clients[id], id % 4);
    }
}

static void build(struct twin *twin, uint32_t tick)
{
    for (uint32_t id = 0; id <= PLAYER_COUNT; id++)
        sync_set_blocked(twin->clients[id], (id + tick / 5) % 7 == 0);
    sync_build_frames(twin->sync, tick % 20 >= 16);
}

static void assert_same_frames(const struct twin *a, const struct twin *b)
{
    for (uint32_t id = 0; id <= PLAYER_COUNT; id++) {
        struct bytes first = sync_frame(a->sync, a->clients[id]);
        struct bytes second = sync_frame(b->sync, b->clients[id]);
        assert_int_equal(first.size, second.size);
        assert_true(first.size == 0 || memcmp(first.data, second.data, first.size) == 0);
    }
}

static void assert_same_counters(const struct twin *a, const struct twin *b)
{
    struct counter *first = NULL, *second = NULL;
    sync_report(a->sync, &first);
    sync_report(b->sync, &second);
    assert_int_equal(arrlenu(first), arrlenu(second));
    for (size_t i = 0; i < arrlenu(first) && i < arrlenu(second); i++) {
        assert_near(first[i].value, second[i].value, 0);
        if (strcmp(first[i].name, "sync_property_bytes_total") == 0)
            assert_true(first[i].value > 0);
    }
    arrfree(first);
    arrfree(second);
}

static void compare(const char *mode, uint32_t budget_bytes_s, uint32_t corner_m)
{
    struct drill *drill = drill_create((struct drill_plan){
        usual_options(mode, budget_bytes_s), DRILL_MIXED, PLAYER_COUNT, MONSTER_COUNT,
        .side_m = 1000, corner_m, .has_no_viewers = true, .has_property = true});
    struct twin twins[SYNC_COUNT];
    for (uint32_t i = 0; i < SYNC_COUNT; i++)
        open_twin(&twins[i], drill, 1U << i);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        drill_step_world(drill);
        for (size_t i = 0; i < SYNC_COUNT; i++)
            build(&twins[i], tick);
        for (size_t i = 1; i < SYNC_COUNT; i++)
            assert_same_frames(&twins[0], &twins[i]);
    }
    for (size_t i = 1; i < SYNC_COUNT; i++)
        assert_same_counters(&twins[0], &twins[i]);
    for (size_t i = 0; i < SYNC_COUNT; i++)
        sync_destroy(twins[i].sync);
    drill_destroy(drill);
}

static void one_two_and_four_threads_agree_when_players_are_spread_out(void **state)
{
    (void)state;
    compare("batched", 32000, 0);
    compare("aoi", 0, 0);
}

static void one_two_and_four_threads_agree_in_a_crowd_on_a_budget(void **state)
{
    (void)state;
    compare("predict", 3000, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_two_and_four_threads_agree_when_players_are_spread_out),
        cmocka_unit_test(one_two_and_four_threads_agree_in_a_crowd_on_a_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
