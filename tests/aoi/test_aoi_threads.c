/* Worker threads, and readers side by side. Also meant to be run under ThreadSanitizer. */
#include <pthread.h>

#include <common/memory.h>
#include <testing.h>

#include "walkers.h"

#define TICK_COUNT 5
#define READER_COUNT 3

/* The first four make grid choose each scan that it shares with workers. The next has more blocks
 * in one view than a batch holds. In the last two, the long steps fit grid's list, and don't. */
static const struct walkers_plan plans[] = {
    {.count = 2200, .one_moves_in = 1, .one_watches_in = 1},
    {.count = 4000, .one_moves_in = 1, .one_watches_in = 4},
    {.count = 4000, .one_moves_in = 6, .one_watches_in = 1},
    {.count = 1500, .one_moves_in = 1, .one_watches_in = 1, .has_unlike_views = true},
    {.count = 2000, .one_moves_in = 1, .one_watches_in = 40, .is_crowded = true},
    {.count = 2000, .one_moves_in = 1, .one_watches_in = 4, .one_strides_in = 50},
    {.count = 2400, .one_moves_in = 1, .one_watches_in = 4, .one_strides_in = 2},
};

static void any_number_of_threads_gives_the_events_of_brute(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        struct walkers_plan plan = plans[i];
        plan.index = "brute";
        plan.thread_count = 1;
        uint64_t expected = walkers_digest(plan, TICK_COUNT);
        plan.index = "grid";
        for (; plan.thread_count <= 5; plan.thread_count++) {
            plan.portable = plan.thread_count % 2 == 0;
            assert_int_equal(walkers_digest(plan, TICK_COUNT), expected);
        }
    }
}

struct reader {
    const struct walkers *walkers;
    size_t total;
};

static void *read_everything(void *argument)
{
    struct reader *reader = argument;
    const struct aoi_world *world = reader->walkers->world;
    for (size_t id = 0; id < reader->walkers->plan.count; id++) {
        struct aoi_neighbour observers[8];
        struct aoi_hit hits[8];
        size_t observer_count = 0, hit_count = 0;
        aoi_observers(world, reader->walkers->handles[id], observers, 8, &observer_count);
        aoi_query_circle(world, (struct aoi_vec){(float)id / 3, 40, 0}, 15, AOI_ALL_CATEGORIES,
                         hits, 8, &hit_count);
        reader->total += observer_count + hit_count;
    }
    return NULL;
}

static void readers_may_run_at_once_on_every_index(void **state)
{
    (void)state;
    struct walkers_plan plan = {
        .thread_count = 1, .count = 300, .one_moves_in = 1, .one_watches_in = 1};
    for (size_t i = 0; (plan.index = aoi_index_name(i)); i++) {
        struct walkers walkers;
        walkers_begin(&walkers, plan);
        walkers_play(&walkers, 1);

        pthread_t threads[READER_COUNT];
        struct reader readers[READER_COUNT], alone = {&walkers, 0};
        for (size_t j = 0; j < READER_COUNT; j++) {
            readers[j] = alone;
            assert_int_equal(pthread_create(&threads[j], NULL, read_everything, &readers[j]), 0);
        }
        read_everything(&alone);
        assert_true(alone.total > plan.count);
        for (size_t j = 0; j < READER_COUNT; j++) {
            pthread_join(threads[j], NULL);
            assert_int_equal(readers[j].total, alone.total);
        }
        walkers_end(&walkers);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_threads_gives_the_events_of_brute),
        cmocka_unit_test(readers_may_run_at_once_on_every_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
