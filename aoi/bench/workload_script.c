/* Turns a workload's description into steps. */
#include <common/array.h>
#include <common/random.h>

#include "workloads.h"

static const float USUAL_STRIDE = 0.5F, GATHERING_SIDE = 40;
static const struct aoi_vec PARKING_SPOT = {-1e5F, -1e5F, 0};

enum {
    WARM_UP_TICKS = 20,
    /* Margins start empty, and events come at their steady rate only once those have filled. */
    MARGIN_WARM_UP_TICKS = 60
};

struct walker {
    struct aoi_vec origin; /* of its town */
    struct aoi_vec offset; /* from there, which keeps strides exact far out on the map */
    struct aoi_vec velocity;
    struct aoi_view view;
    bool present;
};

struct generator {
    struct script script;
    struct workload workload;
    struct rng rng;
    bool populated;
    uint32_t tick;
    struct aoi_vec room; /* what a walker bounces about in */
    uint32_t watcher_count;
    struct walker *walkers; /* by id: the watchers, then the blind */
    uint32_t *draw_order;   /* the watchers' ids */
    struct change *changes;
    struct aoi_vec *centres;
};

static struct aoi_vec random_point(struct rng *rng, struct aoi_vec size)
{
    float x = rng_between(rng, 0, size.x), y = rng_between(rng, 0, size.y);
    return (struct aoi_vec){x, y, rng_between(rng, 0, size.z)};
}

static struct aoi_vec random_velocity(struct rng *rng, uint32_t dimensions, float stride)
{
    for (;;) {
        float x = rng_between(rng, -1, 1), y = rng_between(rng, -1, 1);
        float z = dimensions == 3 ? rng_between(rng, -1, 1) : 0;
        float length = sqrtf(x * x + y * y + z * z);
        if (length > 0.1F && length <= 1)
            return (struct aoi_vec){x * stride / length, y * stride / length, z * stride / length};
    }
}

static void emit(struct generator *generator, enum change_kind kind, uint32_t id)
{
    struct walker *walker = &generator->walkers[id];
    walker->present = kind != CHANGE_REMOVE;
    struct change change = {
        .kind = kind,
        .id = id,
        .position = {walker->origin.x + walker->offset.x, walker->origin.y + walker->offset.y,
                     walker->offset.z},
        .view = id < generator->watcher_count ? &walker->view : NULL,
    };
    arrput(generator->changes, change);
}

static void draw_view(struct generator *generator, uint32_t id)
{
    const struct workload *workload = &generator->workload;
    struct aoi_view *view = &generator->walkers[id].view;
    *view = workload->view;
    if (workload->most_radius > 0)
        view->radii[0] = rng_between(&generator->rng, view->radii[0], workload->most_radius);
    if (id < workload->giant_count)
        *view = aoi_circle_view(workload->giant_radius, workload->view.margin);
}

static void place(struct generator *generator, enum change_kind kind, uint32_t id)
{
    struct walker *walker = &generator->walkers[id];
    walker->offset = random_point(&generator->rng, generator->room);
    walker->velocity = random_velocity(&generator->rng, generator->script.arena.dimensions,
                                       generator->workload.stride);
    if (id >= generator->script.arena.id_count - generator->workload.parked_count)
        *walker = (struct walker){.origin = PARKING_SPOT};
    if (kind == CHANGE_ADD)
        draw_view(generator, id);
    emit(generator, kind, id);
}

static void advance(float *offset, float *velocity, float limit)
{
    if (*offset + *velocity < 0 || *offset + *velocity > limit)
        *velocity = -*velocity;
    *offset += *velocity;
}

static void walk(struct generator *generator, uint32_t id)
{
    struct walker *walker = &generator->walkers[id];
    float jumping_share = generator->workload.jumping_share;
    if (jumping_share > 0 && rng_between(&generator->rng, 0, 1) < jumping_share) {
        place(generator, CHANGE_MOVE, id);
        return;
    }
    advance(&walker->offset.x, &walker->velocity.x, generator->room.x);
    advance(&walker->offset.y, &walker->velocity.y, generator->room.y);
    advance(&walker->offset.z, &walker->velocity.z, generator->room.z);
    emit(generator, CHANGE_MOVE, id);
}

static uint32_t share_of(uint32_t count, float share)
{
    return (uint32_t)lroundf((float)count * share);
}

/* Brings a random share of the watchers to the front of the draw order, and counts them. */
static uint32_t draw_watchers(struct generator *generator, float share)
{
    uint32_t *order = generator->draw_order, count = share_of(generator->watcher_count, share);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = i + rng_below(&generator->rng, generator->watcher_count - i);
        uint32_t id = order[other];
        order[other] = order[i];
        order[i] = id;
    }
    return count;
}

static void make_tick(struct generator *generator)
{
    const struct workload *workload = &generator->workload;
    bool all = workload->moving_share == 1;
    uint32_t movers =
        all ? generator->watcher_count : draw_watchers(generator, workload->moving_share);
    for (uint32_t i = 0; i < movers; i++)
        walk(generator, all ? i : generator->draw_order[i]);

    for (uint32_t i = 0; i < share_of(workload->blind_count, workload->blind_moving_share); i++)
        walk(generator, generator->watcher_count + i);

    uint32_t changers = draw_watchers(generator, workload->view_change_share);
    for (uint32_t i = 0; i < changers; i++) {
        draw_view(generator, generator->draw_order[i]);
        emit(generator, CHANGE_VIEW, generator->draw_order[i]);
    }
}

static void gather(struct generator *generator, uint32_t id)
{
    generator->walkers[id].offset =
        random_point(&generator->rng, (struct aoi_vec){GATHERING_SIDE, GATHERING_SIDE, 0});
    emit(generator, CHANGE_MOVE, id);
}

/* False if this tick is an ordinary one. */
static bool make_upheaval(struct generator *generator)
{
    const struct workload *workload = &generator->workload;
    size_t warm_up_count = generator->script.warm_up_count;
    if (workload->upheaval == UPHEAVAL_NONE || generator->tick < warm_up_count)
        return false;
    size_t phase = (generator->tick - warm_up_count) % TICKS_TO_AN_UPHEAVAL;
    bool gathers = workload->upheaval == UPHEAVAL_GATHERING;
    uint32_t count = share_of(workload->entity_count, gathers ? workload->gathering_share : 1);
    for (uint32_t id = 0; gathers && phase == 0 && id < count; id++)
        gather(generator, id);
    for (uint32_t id = 0; phase == 1 && id < count; id++)
        place(generator, CHANGE_MOVE, id);
    return arrlenu(generator->changes) > 0;
}

/* With two ids in three present, enters, exits and jumps are equally likely, and the population
 * holds steady. */
static void make_churn(struct generator *generator)
{
    for (uint32_t i = 0; i < generator->workload.operation_count; i++) {
        uint32_t id = rng_below(&generator->rng, generator->script.arena.id_count);
        if (!generator->walkers[id].present)
            place(generator, CHANGE_ADD, id);
        else if (rng_below(&generator->rng, 2))
            place(generator, CHANGE_MOVE, id);
        else
            emit(generator, CHANGE_REMOVE, id);
    }
}

static void make_queries(struct generator *generator)
{
    arrclear(generator->centres);
    for (uint32_t i = 0; i < generator->workload.operation_count; i++)
        arrput(generator->centres, random_point(&generator->rng, generator->room));
}

static struct step next(struct script *script)
{
    struct generator *generator = (struct generator *)script;
    const struct workload *workload = &generator->workload;
    struct step step = {.kind = workload->kind, .query_radius = workload->query_radius};
    arrclear(generator->changes);
    if (!generator->populated || workload->from_empty) {
        for (uint32_t id = 0; id < workload->entity_count; id++)
            place(generator, CHANGE_ADD, id);
        step.kind = STEP_BATCH;
        step.from_empty = generator->populated;
        generator->populated = true;
    } else if (step.kind == STEP_BATCH) {
        if (!make_upheaval(generator))
            make_tick(generator);
    } else if (step.kind == STEP_SINGLES) {
        make_churn(generator);
    } else if (step.kind == STEP_QUERIES) {
        make_queries(generator);
    }
    generator->tick++;
    step.count = step.kind == STEP_BATCH ? arrlenu(generator->changes) : workload->operation_count;
    step.changes = generator->changes;
    step.centres = generator->centres;
    return step;
}

static void destroy(struct script *script)
{
    struct generator *generator = (struct generator *)script;
    free(generator->walkers);
    free(generator->draw_order);
    arrfree(generator->changes);
    arrfree(generator->centres);
    free(generator);
}

static void found_towns(struct generator *generator)
{
    const struct workload *workload = &generator->workload;
    generator->room = (struct aoi_vec){workload->town_side, workload->town_side, 0};
    struct aoi_vec land = {workload->size.x - workload->town_side,
                           workload->size.y - workload->town_side, 0};
    for (uint32_t id = 0; id < workload->entity_count; id++)
        generator->walkers[id].origin = id < workload->town_count
                                            ? random_point(&generator->rng, land)
                                            : generator->walkers[id - workload->town_count].origin;
}

static struct arena arena_of(const struct workload *workload)
{
    bool churns = workload->kind == STEP_SINGLES;
    return (struct arena){
        .id_count = churns ? workload->entity_count * 3 / 2 : workload->entity_count,
        .dimensions = workload->size.z > 0 ? 3 : 2,
        .upper = workload->size,
        .mutual =
            workload->blind_count == 0 && workload->most_radius == 0 && workload->giant_count == 0,
        .few_changes = churns || (workload->moving_share > 0 && workload->moving_share < 1),
    };
}

/* Filling the world comes first. */
static size_t warm_up_count_of(const struct workload *workload)
{
    if (workload->moving_share == 0)
        return 2;
    size_t tick_count = workload->view.margin > 0 ? MARGIN_WARM_UP_TICKS : WARM_UP_TICKS;
    return 1 + (tick_count < workload->step_count ? tick_count : workload->step_count);
}

struct script *workload_script(const struct workload *workload, uint64_t seed)
{
    struct arena arena = arena_of(workload);
    size_t warm_up_count = warm_up_count_of(workload);
    struct generator *generator = allocate_zeroed(1, sizeof *generator);
    *generator = (struct generator){
        .script = {arena, warm_up_count + workload->step_count, warm_up_count,
                   workload->upheaval != UPHEAVAL_NONE, next, destroy},
        .workload = *workload,
        .rng = rng_seeded(seed, 0),
        .room = workload->size,
        .watcher_count = arena.id_count - workload->blind_count,
        .walkers = allocate_zeroed(arena.id_count, sizeof *generator->walkers),
        .draw_order = allocate_zeroed(arena.id_count, sizeof *generator->draw_order),
    };
    if (workload->stride == 0)
        generator->workload.stride = USUAL_STRIDE;
    for (uint32_t id = 0; id < generator->watcher_count; id++)
        generator->draw_order[id] = id;
    if (workload->town_count)
        found_towns(generator);
    return &generator->script;
}
