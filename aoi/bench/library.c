#include "library.h"

#include <stdatomic.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/log.h>

struct library_world {
    struct aoi_world *aoi;
    atomic_size_t held_bytes;
    uint32_t id_count;
    aoi_handle *handles; /* by id; 0 when absent */
    struct aoi_hit *hits;
    struct aoi_neighbour *neighbours;
};

static void require(enum aoi_status status)
{
    if (status != AOI_OK) {
        log_error("the AOI library refused a call: %s", aoi_status_text(status));
        exit(EXIT_RUN_FAILED);
    }
}

static void *resize_and_count(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    struct library_world *world = context;
    void *resized = NULL;
    if (new_bytes)
        resized = realloc(memory, new_bytes);
    else
        free(memory);
    if (resized || !new_bytes)
        atomic_fetch_add_explicit(&world->held_bytes, new_bytes - old_bytes, memory_order_relaxed);
    return resized;
}

static void *create(const struct contender *contender, const struct arena *arena)
{
    struct library_world *world = allocate_zeroed(1, sizeof *world);
    world->id_count = arena->id_count;
    world->handles = allocate_zeroed(arena->id_count, sizeof *world->handles);
    world->hits = allocate_zeroed(arena->id_count, sizeof *world->hits);
    world->neighbours = allocate_zeroed(arena->id_count, sizeof *world->neighbours);

    struct aoi_options options;
    aoi_options_init(&options);
    options.index = contender->name;
    options.dimensions = arena->dimensions;
    options.thread_count = contender->thread_count;
    options.portable = contender->portable;
    options.lower = arena->lower;
    options.upper = arena->upper;
    options.expected_entities = arena->id_count;
    options.allocator = (struct aoi_allocator){resize_and_count, world};
    require(aoi_create(&options, &world->aoi));
    return world;
}

static size_t destroy(void *opaque)
{
    struct library_world *world = opaque;
    size_t held_bytes = world->held_bytes;
    aoi_destroy(world->aoi);
    free(world->handles);
    free(world->hits);
    free(world->neighbours);
    free(world);
    return held_bytes;
}

static void apply(struct library_world *world, const struct change *change)
{
    aoi_handle *handle = &world->handles[change->id];
    if (change->kind == CHANGE_MOVE) {
        require(aoi_move(world->aoi, *handle, change->position));
    } else if (change->kind == CHANGE_ADD) {
        require(aoi_add(world->aoi, change->position, change->view, change->id, handle));
    } else if (change->kind == CHANGE_VIEW) {
        require(aoi_set_view(world->aoi, *handle, change->view));
    } else {
        require(aoi_remove(world->aoi, *handle));
        *handle = 0;
    }
}

static void update(struct library_world *world, struct tally *tally)
{
    require(aoi_update(world->aoi));
    size_t count;
    const struct aoi_event *events = aoi_events(world->aoi, &count);
    for (size_t i = 0; i < count; i++)
        tally_pair(tally, events[i].watcher_user, events[i].target_user, events[i].old_level,
                   events[i].new_level);
}

static struct tally play_batch(struct library_world *world, const struct step *step)
{
    struct tally tally = {0};
    for (size_t i = 0; i < step->count; i++)
        apply(world, &step->changes[i]);
    update(world, &tally);
    return tally;
}

static struct tally play_singles(struct library_world *world, const struct step *step)
{
    struct tally tally = {0};
    for (size_t i = 0; i < step->count; i++) {
        apply(world, &step->changes[i]);
        update(world, &tally);
    }
    return tally;
}

static struct tally play_queries(struct library_world *world, const struct step *step)
{
    struct tally tally = {0};
    for (size_t i = 0; i < step->count; i++) {
        size_t count;
        require(aoi_query_circle(world->aoi, step->centres[i], step->query_radius,
                                 AOI_ALL_CATEGORIES, world->hits, world->id_count, &count));
        for (size_t hit = 0; hit < count; hit++)
            tally_pair(&tally, i, world->hits[hit].user, 0, 0);
    }
    return tally;
}

static struct tally play_lists(struct library_world *world, const struct step *step)
{
    struct tally tally = {0};
    for (size_t pass = 0; pass < step->count; pass++) {
        for (uint32_t id = 0; id < world->id_count; id++) {
            size_t count = 0;
            if (world->handles[id])
                require(aoi_interests(world->aoi, world->handles[id], world->neighbours,
                                      world->id_count, &count));
            for (size_t i = 0; i < count; i++)
                tally_pair(&tally, id, world->neighbours[i].user, 0, world->neighbours[i].level);
        }
    }
    return tally;
}

static struct tally play(void *world, const struct step *step)
{
    static struct tally (*const players[])(struct library_world *, const struct step *) = {
        [STEP_BATCH] = play_batch,
        [STEP_SINGLES] = play_singles,
        [STEP_QUERIES] = play_queries,
        [STEP_LISTS] = play_lists,
    };
    return players[step->kind](world, step);
}

static const char *instruction_set(const void *opaque)
{
    const struct library_world *world = opaque;
    return aoi_instruction_set(world->aoi);
}

static size_t bytes_held(const void *opaque)
{
    return ((const struct library_world *)opaque)->held_bytes;
}

const struct contender_calls library_calls = {create, play, destroy, instruction_set, bytes_held};

struct contender library_contender(const char *index)
{
    return (struct contender){.name = index, .calls = &library_calls, .thread_count = 1};
}

const char **library_index_names(void)
{
    const char **names = NULL;
    for (size_t i = 0; aoi_index_name(i); i++)
        arrput(names, aoi_index_name(i));
    return names;
}

const struct aoi_event *library_events(const void *world, size_t *count)
{
    return aoi_events(((const struct library_world *)world)->aoi, count);
}
