#include "trial.h"

#include <stdlib.h>
#include <string.h>

#include <common/memory.h>
#include <testing.h>

#define BUDGET 9

static void check_untouched(struct trial *trial, const struct trial_world *world)
{
    for (size_t id = 0; id < trial->oracle.size; id++)
        trial_check_lists(trial, world, id);
    for (int i = 0; i < 4; i++)
        trial_check_queries(trial, world);
}

/* Makes a call on each world. One that is refused memory must change nothing, and is made again. */
#define ON_EACH_WORLD(trial, call)                                                                 \
    for (size_t each = 0; each < (trial)->world_count; each++) {                                   \
        struct aoi_world *world = (trial)->worlds[each].world;                                     \
        while (meter_explains(&(trial)->worlds[each].meter, call))                                 \
            check_untouched(trial, &(trial)->worlds[each]);                                        \
    }

static void update(struct trial *trial)
{
    if (trial->plan->pace == ON_A_BUDGET && rng_below(&trial->rng, 30) != 0) {
        size_t waiting = 0;
        ON_EACH_WORLD(trial, aoi_update_some(world, BUDGET, &waiting))
        trial_check_events(trial, BUDGET, waiting);
    } else {
        ON_EACH_WORLD(trial, aoi_update(world))
        trial_check_events(trial, SIZE_MAX, 0);
    }
}

/* ---- Changes ---- */

static void add(struct trial *trial, size_t id)
{
    struct oracle_entity entity = {.is_alive = true, .categories = 1, .sees = AOI_ALL_CATEGORIES};
    entity.position = trial->plan->terrain->place(&trial->rng);
    entity.has_view =
        trial->plan->view_mix->choose(&trial->rng, id, &trial->usual_view, &entity.view);
    const struct aoi_view *view = entity.has_view ? &entity.view : NULL;
    ON_EACH_WORLD(trial, aoi_add(world, entity.position, view, id, &entity.handle))
    trial->oracle.entities[id] = entity;
}

static void remove_entity(struct trial *trial, size_t id)
{
    struct oracle_entity *entity = &trial->oracle.entities[id];
    ON_EACH_WORLD(trial, aoi_remove(world, entity->handle))
    entity->is_alive = false;
    entity->is_leaving = true;
}

static void move_to(struct trial *trial, size_t id, struct aoi_vec position)
{
    ON_EACH_WORLD(trial, aoi_move(world, trial->oracle.entities[id].handle, position))
    trial->oracle.entities[id].position = position;
}

static void take_steps(struct trial *trial, size_t id, int count)
{
    struct aoi_vec by = trial->plan->terrain->step(&trial->rng);
    while (count-- > 0) {
        struct aoi_vec at = trial->oracle.entities[id].position;
        move_to(trial, id, (struct aoi_vec){at.x + by.x, at.y + by.y, at.z + by.z});
    }
}

static void step(struct trial *trial, size_t id)
{
    take_steps(trial, id, 1);
}

static void walk_far_in_small_steps(struct trial *trial, size_t id)
{
    take_steps(trial, id, 60);
}

static void jump(struct trial *trial, size_t id)
{
    move_to(trial, id, trial->plan->terrain->place(&trial->rng));
}

static void jump_and_return(struct trial *trial, size_t id)
{
    struct aoi_vec home = trial->oracle.entities[id].position;
    jump(trial, id);
    move_to(trial, id, home);
}

static void change_view(struct trial *trial, size_t id)
{
    struct oracle_entity *entity = &trial->oracle.entities[id];
    struct aoi_view view;
    bool has_view = trial->plan->view_mix->choose(&trial->rng, id, &trial->usual_view, &view);
    ON_EACH_WORLD(trial, aoi_set_view(world, entity->handle, has_view ? &view : NULL))
    entity->view = view;
    entity->has_view = has_view;
}

static void change_mask(struct trial *trial, size_t id)
{
    struct oracle_entity *entity = &trial->oracle.entities[id];
    uint32_t categories = rng_below(&trial->rng, 8), sees = rng_below(&trial->rng, 8);
    ON_EACH_WORLD(trial, aoi_set_mask(world, entity->handle, categories, sees))
    entity->categories = categories;
    entity->sees = sees;
}

static void toggle_cloak(struct trial *trial, size_t id)
{
    struct oracle_entity *entity = &trial->oracle.entities[id];
    ON_EACH_WORLD(trial, aoi_refresh(world, entity->handle))
    entity->is_cloaked = !entity->is_cloaked;
}

typedef void change(struct trial *trial, size_t id);

/* An id with nobody in it gets a newcomer instead. */
static void apply(struct trial *trial, change *what, size_t id)
{
    const struct oracle_entity *entity = &trial->oracle.entities[id];
    if (entity->is_leaving)
        return;
    (entity->is_alive ? what : add)(trial, id);
    if (trial->plan->pace == AFTER_EACH_CHANGE)
        update(trial);
}

static size_t anyone(struct trial *trial)
{
    return rng_below(&trial->rng, (uint32_t)trial->oracle.size);
}

/* ---- Rounds: the changes between two updates ---- */

static void everyone_steps(struct trial *trial)
{
    for (size_t id = 0; id < trial->oracle.size; id++)
        apply(trial, step, id);
}

static void a_few_step(struct trial *trial)
{
    for (uint32_t left = rng_below(&trial->rng, 12); left > 0; left--)
        apply(trial, step, anyone(trial));
}

static void one_walks_far(struct trial *trial)
{
    apply(trial, walk_far_in_small_steps, anyone(trial));
}

static void a_few_change(struct trial *trial)
{
    static change *const changes[] = {step,        jump,        jump_and_return, remove_entity,
                                      change_view, change_mask, toggle_cloak};
    size_t id = anyone(trial);
    for (uint32_t left = 1 + rng_below(&trial->rng, 16); left > 0; left--) {
        id = rng_below(&trial->rng, 3) ? anyone(trial) : id;
        apply(trial, changes[rng_below(&trial->rng, COUNT_OF(changes))], id);
    }
}

static void everything_happens(struct trial *trial)
{
    a_few_change(trial);
    everyone_steps(trial);
    a_few_change(trial);
}

static void only_the_filter_changes(struct trial *trial)
{
    apply(trial, toggle_cloak, anyone(trial));
}

static void most_leave_or_get_a_new_view(struct trial *trial)
{
    change *what = rng_below(&trial->rng, 2) ? remove_entity : change_view;
    trial->usual_view = random_view(&trial->rng);
    for (size_t id = rng_below(&trial->rng, 3); id < trial->oracle.size; id++)
        apply(trial, what, id);
}

static void play_round(struct trial *trial, size_t round)
{
    static void (*const rounds[])(struct trial *) = {
        everyone_steps,     everyone_steps,         a_few_step, one_walks_far, a_few_change,
        everything_happens, only_the_filter_changes};
    if (round == 0)
        everyone_steps(trial);
    else if (round % 16 == 10)
        most_leave_or_get_a_new_view(trial);
    else
        rounds[rng_below(&trial->rng, COUNT_OF(rounds))](trial);

    for (size_t i = 0; i < trial->world_count; i++)
        trial_check_queries(trial, &trial->worlds[i]);
    update(trial);
    for (size_t i = 0; i < trial->world_count; i++)
        trial_check_lists(trial, &trial->worlds[i],
                          rng_below(&trial->check_rng, (uint32_t)trial->oracle.size));
}

/* ---- Worlds ---- */

static void add_world(struct trial *trial, const char *index, bool portable)
{
    assert_true(trial->world_count < TRIAL_MAX_WORLDS);
    struct trial_world *added = &trial->worlds[trial->world_count++];
    added->name = portable ? "grid, portable" : index;
    added->meter.request_to_refuse = trial->plan->request_to_refuse;

    struct aoi_options options;
    aoi_options_init(&options);
    options.index = index;
    options.portable = portable;
    options.dimensions = trial->oracle.dimensions;
    options.filter = trial->oracle.has_filter ? oracle_filter : NULL;
    options.filter_context = &trial->oracle;
    options.allocator = meter_allocator(&added->meter);
    options.expected_entities = trial->plan->seed % 2 ? 0 : 20;
    options.shrinks_to_fit = trial->plan->seed % 5 < 3;
    if (trial->plan->seed % 4 == 0)
        options.upper = (struct aoi_vec){40, 25, 5}; /* a hint that many entities lie outside of */
    while (meter_explains(&added->meter, aoi_create(&options, &added->world)))
        assert_int_equal(added->meter.live_bytes, 0);
}

size_t trial_run(const struct trial_plan *plan)
{
    struct trial *trial = allocate_zeroed(1, sizeof *trial);
    trial->plan = plan;
    trial->rng = rng_seeded(plan->seed, 0);
    trial->check_rng = rng_seeded(plan->seed, 1);
    trial->usual_view = random_view(&trial->rng);
    trial->oracle.size = plan->population;
    trial->oracle.dimensions = 2 + rng_below(&trial->rng, 2);
    trial->oracle.has_filter = rng_below(&trial->rng, 3) != 0;

    for (size_t i = 0; aoi_index_name(i); i++)
        if (!plan->index || strcmp(plan->index, aoi_index_name(i)) == 0)
            add_world(trial, aoi_index_name(i), false);
    if (!plan->index || strcmp(plan->index, "grid") == 0)
        add_world(trial, "grid", true);
    for (size_t round = 0; round < plan->round_count; round++)
        play_round(trial, round);

    for (size_t i = 0; i < trial->world_count; i++) {
        check_untouched(trial, &trial->worlds[i]);
        aoi_destroy(trial->worlds[i].world);
        assert_int_equal(trial->worlds[i].meter.live_bytes, 0);
    }
    size_t request_count = trial->worlds[0].meter.request_count;
    free(trial);
    return request_count;
}
