#include <aoi/background.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <common/memory.h>
#include <common/random.h>
#include <testing.h>

#include "oracle.h"

#define IDS 40
#define SIDE 60

/* Both threads allocate, and cmocka can assert on only one, so this just counts. */
struct tap {
    atomic_size_t request_count, live_bytes;
    size_t request_to_refuse;
};

static void *resize(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    struct tap *tap = context;
    if (new_bytes > 0 && ++tap->request_count == tap->request_to_refuse)
        return NULL;
    tap->live_bytes += new_bytes - old_bytes;
    if (new_bytes > 0)
        return reallocate(memory, new_bytes);
    free(memory);
    return NULL;
}

struct game {
    struct aoi_background *background;
    struct rng rng;
    struct tap tap;
    size_t failure_count, event_count;
    struct aoi_ticket tickets[IDS];
    struct oracle queued;  /* with every change so far */
    struct oracle started; /* as of the last start, which is what the filter must answer for */
    uint8_t told[IDS][IDS];
};

/* Gives false for a lack of memory, after which the call is to be made again. */
static bool succeeds(struct game *game, enum aoi_status status)
{
    game->failure_count += status == AOI_NO_MEMORY;
    assert_true(status == AOI_OK || status == AOI_NO_MEMORY);
    return status == AOI_OK;
}

static struct aoi_vec random_position(struct rng *rng)
{
    float x = (float)rng_below(rng, SIDE), y = (float)rng_below(rng, SIDE);
    return (struct aoi_vec){x, y, 0};
}

static const struct aoi_view *draw_view(struct rng *rng, struct oracle_entity *entity)
{
    float radius = (float)(1 + rng_below(rng, 15));
    entity->has_view = rng_below(rng, 4) > 0;
    entity->view = (struct aoi_view){.level_count = 2, .radii = {radius, 2 * radius}, .margin = 2};
    return entity->has_view ? &entity->view : NULL;
}

static void add(struct game *game, uint32_t id)
{
    struct oracle_entity *entity = &game->queued.entities[id];
    *entity = (struct oracle_entity){.is_alive = true,
                                     .position = random_position(&game->rng),
                                     .categories = 1,
                                     .sees = AOI_ALL_CATEGORIES};
    const struct aoi_view *view = draw_view(&game->rng, entity);
    while (!succeeds(
        game, aoi_background_add(game->background, entity->position, view, id, &game->tickets[id])))
        ;
}

static enum aoi_status alter(struct game *game, uint32_t id)
{
    struct oracle_entity *entity = &game->queued.entities[id];
    struct aoi_ticket ticket = game->tickets[id];
    switch (rng_below(&game->rng, 8)) {
    case 0:
        *entity = (struct oracle_entity){.is_leaving = true};
        return aoi_background_remove(game->background, ticket);
    case 1:
        return aoi_background_set_view(game->background, ticket, draw_view(&game->rng, entity));
    case 2:
        entity->categories = rng_below(&game->rng, 4);
        entity->sees = rng_below(&game->rng, 4);
        return aoi_background_set_mask(game->background, ticket, entity->categories, entity->sees);
    case 3:
        entity->is_cloaked = !entity->is_cloaked;
        return aoi_background_refresh(game->background, ticket);
    default:
        entity->position = random_position(&game->rng);
        return aoi_background_move(game->background, ticket, entity->position);
    }
}

static void queue_changes(struct game *game)
{
    for (int i = 0; i < IDS; i++) {
        uint32_t id = rng_below(&game->rng, IDS);
        if (game->queued.entities[id].is_alive)
            assert_int_equal(alter(game, id), AOI_OK);
        else if (!game->queued.entities[id].is_leaving)
            add(game, id);
    }
}

static void start(struct game *game)
{
    memcpy(game->started.entities, game->queued.entities, IDS * sizeof *game->queued.entities);
    while (!succeeds(game, aoi_background_start(game->background)))
        ;
}

static void check_result(struct game *game, const struct aoi_world *world)
{
    size_t count;
    const struct aoi_event *events = aoi_events(world, &count);
    game->event_count += count;
    for (size_t i = 0; i < count; i++) {
        uint8_t *told = &game->told[events[i].watcher_user][events[i].target_user];
        assert_int_equal(events[i].old_level, *told);
        *told = events[i].new_level;
    }
    for (size_t watcher = 0; watcher < IDS; watcher++) {
        if (!game->started.entities[watcher].is_alive)
            memset(game->told[watcher], 0, IDS);
        for (size_t target = 0; target < IDS; target++) {
            uint8_t level = oracle_level(&game->started, watcher, target);
            assert_int_equal(game->told[watcher][target], level);
            game->started.levels[watcher][target] = level;
        }
        if (game->started.entities[watcher].is_leaving)
            game->queued.entities[watcher].is_leaving = false;
    }
}

/* Changes are queued while each update runs. Gives the number of allocations asked for. */
static size_t play(const char *index, size_t request_to_refuse, int tick_count)
{
    struct game *game = allocate_zeroed(1, sizeof *game);
    game->rng = rng_seeded(7, 0);
    game->tap.request_to_refuse = request_to_refuse;
    game->started = (struct oracle){.dimensions = 2, .has_filter = true, .size = IDS};

    struct aoi_options options;
    aoi_options_init(&options);
    options.index = index;
    options.filter = oracle_filter;
    options.filter_context = &game->started;
    options.allocator = (struct aoi_allocator){resize, &game->tap};
    while (!succeeds(game, aoi_background_create(&options, &game->background)))
        ;
    for (int tick = 0; tick < tick_count; tick++) {
        const struct aoi_world *world;
        start(game);
        queue_changes(game);
        while (tick % 2 && aoi_background_is_busy(game->background))
            sched_yield();
        while (!succeeds(game, aoi_background_finish(game->background, &world)))
            start(game);
        check_result(game, world);
    }
    aoi_background_destroy(game->background);

    size_t request_count = game->tap.request_count;
    assert_int_equal(game->tap.live_bytes, 0);
    /* Memory that is only wanted for a tidier layout can be done without. */
    assert_in_range(game->failure_count, 0,
                    request_to_refuse > 0 && request_to_refuse <= request_count);
    assert_true(game->event_count > 0);
    free(game);
    return request_count;
}

static void every_index_agrees_with_the_oracle(void **state)
{
    (void)state;
    for (size_t i = 0; aoi_index_name(i); i++)
        play(aoi_index_name(i), 0, 40);
}

static void each_refused_allocation_loses_nothing(void **state)
{
    (void)state;
    size_t request = 1;
    while (play("grid", request, 6) >= request)
        request++;
    assert_true(request > 10);
}

static int create(void **state)
{
    return (int)aoi_background_create(NULL, (struct aoi_background **)state);
}

static int destroy(void **state)
{
    aoi_background_destroy(*state);
    return 0;
}

static struct aoi_ticket add_watcher(struct aoi_background *background, float x)
{
    struct aoi_view view = aoi_circle_view(10, 0);
    struct aoi_ticket ticket;
    assert_int_equal(aoi_background_add(background, (struct aoi_vec){x, 0, 0}, &view, 0, &ticket),
                     AOI_OK);
    return ticket;
}

static const struct aoi_world *update(struct aoi_background *background)
{
    const struct aoi_world *world;
    assert_int_equal(aoi_background_start(background), AOI_OK);
    assert_int_equal(aoi_background_finish(background, &world), AOI_OK);
    return world;
}

static void bad_changes_are_refused_at_once(void **state)
{
    struct aoi_ticket ticket = add_watcher(*state, 0), unused = {0};
    struct aoi_view negative = aoi_circle_view(-1, 0);
    struct aoi_vec nowhere = {NAN, 0, 0};
    assert_int_equal(aoi_background_add(*state, nowhere, NULL, 0, &unused), AOI_BAD_ARGUMENT);
    assert_int_equal(aoi_background_move(*state, ticket, nowhere), AOI_BAD_ARGUMENT);
    assert_int_equal(aoi_background_set_view(*state, ticket, &negative), AOI_BAD_ARGUMENT);
    assert_int_equal(aoi_background_refresh(*state, unused), AOI_STALE_HANDLE);
    update(*state);
}

static void a_removed_ticket_never_names_a_newcomer(void **state)
{
    struct aoi_ticket old = add_watcher(*state, 0);
    assert_int_equal(aoi_background_remove(*state, old), AOI_OK);
    update(*state);
    struct aoi_ticket newcomer = add_watcher(*state, 0);
    update(*state);
    assert_int_equal(aoi_background_remove(*state, old), AOI_STALE_HANDLE);
    assert_int_equal(aoi_background_handle(*state, old), 0);
    assert_int_not_equal(aoi_background_handle(*state, newcomer), 0);
}

static void the_lent_world_lists_interests_by_handle(void **state)
{
    struct aoi_ticket a = add_watcher(*state, 0), b = add_watcher(*state, 5);
    assert_int_equal(aoi_background_handle(*state, a), 0);
    const struct aoi_world *world = update(*state);
    struct aoi_neighbour seen;
    size_t count;
    assert_int_equal(aoi_interests(world, aoi_background_handle(*state, a), &seen, 1, &count),
                     AOI_OK);
    assert_int_equal(count, 1);
    assert_int_equal(seen.handle, aoi_background_handle(*state, b));
}

/* It ends with an update under way, for the teardown to wait for. */
static void starts_and_finishes_must_alternate(void **state)
{
    const struct aoi_world *world;
    add_watcher(*state, 0);
    assert_int_equal(aoi_background_finish(*state, &world), AOI_BAD_ARGUMENT);
    assert_false(aoi_background_is_busy(*state));
    assert_int_equal(aoi_background_start(*state), AOI_OK);
    assert_int_equal(aoi_background_start(*state), AOI_BAD_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_agrees_with_the_oracle),
        cmocka_unit_test(each_refused_allocation_loses_nothing),
        cmocka_unit_test_setup_teardown(bad_changes_are_refused_at_once, create, destroy),
        cmocka_unit_test_setup_teardown(a_removed_ticket_never_names_a_newcomer, create, destroy),
        cmocka_unit_test_setup_teardown(the_lent_world_lists_interests_by_handle, create, destroy),
        cmocka_unit_test_setup_teardown(starts_and_finishes_must_alternate, create, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
