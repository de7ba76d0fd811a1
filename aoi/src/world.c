/* Making and ending worlds. */
#include "world.h"

#include <string.h>

/* The options as first released. A program built then passes this size for ever. */
#define FIRST_OPTIONS_BYTES (offsetof(struct aoi_options, allocator) + sizeof(struct aoi_allocator))

static struct aoi_options default_options(void)
{
    return (struct aoi_options){.size = sizeof(struct aoi_options),
                                .index = aoi_index_name(0),
                                .dimensions = 2,
                                .thread_count = 1,
                                .allocator = aoi_default_allocator};
}

static size_t known_bytes(size_t size)
{
    return size < sizeof(struct aoi_options) ? size : sizeof(struct aoi_options);
}

void aoi_options_init_sized(struct aoi_options *options, size_t size)
{
    struct aoi_options defaults = default_options();
    defaults.size = size;
    memset(options, 0, size);
    memcpy(options, &defaults, known_bytes(size));
}

/* Fields that this version lacks start at 0, so any other value asks for what it cannot do. */
static bool sets_unknown_fields(const struct aoi_options *given)
{
    for (size_t i = sizeof *given; i < given->size; i++)
        if (((const unsigned char *)given)[i] != 0)
            return true;
    return false;
}

/* Fields that the caller's version lacks keep their defaults. */
static bool read_options(const struct aoi_options *given, struct aoi_options *options)
{
    *options = default_options();
    if (!given)
        return true;
    if (given->size < FIRST_OPTIONS_BYTES || sets_unknown_fields(given))
        return false;
    memcpy(options, given, known_bytes(given->size));
    if (!options->index)
        options->index = aoi_index_name(0);
    if (!options->allocator.resize)
        options->allocator = aoi_default_allocator;

    struct aoi_vec lower = options->lower = aoi_flatten(options->lower, options->dimensions);
    struct aoi_vec upper = options->upper = aoi_flatten(options->upper, options->dimensions);
    return (options->dimensions == 2 || options->dimensions == 3) && options->thread_count >= 1 &&
           options->thread_count <= AOI_MAX_THREADS && options->expected_entities < AOI_MAX_SLOTS &&
           aoi_vec_is_finite(lower) && aoi_vec_is_finite(upper) && lower.x <= upper.x &&
           lower.y <= upper.y && lower.z <= upper.z;
}

static bool init_space(struct aoi_space *space, const struct aoi_options *options)
{
    *space = (struct aoi_space){.slot_count = 1,
                                .dimensions = options->dimensions,
                                .hint = {options->lower, options->upper},
                                .expected_count = options->expected_entities,
                                .portable = options->portable,
                                .thread_count = options->thread_count,
                                .filter = options->filter,
                                .filter_context = options->filter_context,
                                .allocator = options->allocator};
    space->entities = aoi_allocate(&space->allocator, sizeof *space->entities);
    space->marks = aoi_allocate(&space->allocator, sizeof *space->marks);
    return aoi_views_init(&space->views, space->dimensions, &space->allocator) && space->entities &&
           space->marks;
}

static bool init_index(struct aoi_world *world, const struct aoi_index_type *type)
{
    world->index = aoi_allocate(&world->space.allocator, type->state_bytes);
    if (!world->index)
        return false;
    *world->index = (struct aoi_index){type, &world->space};
    return !type->init || type->init(world->index);
}

enum aoi_status aoi_create(const struct aoi_options *options, struct aoi_world **world)
{
    struct aoi_options chosen;
    if (!world || !read_options(options, &chosen))
        return AOI_BAD_ARGUMENT;
    const struct aoi_index_type *type = aoi_index_type_named(chosen.index);
    if (!type)
        return AOI_UNKNOWN_INDEX;

    struct aoi_world *made = aoi_allocate(&chosen.allocator, sizeof *made);
    if (!made)
        return AOI_NO_MEMORY;
    made->pairs.allocator = made->link_pool.allocator = &made->space.allocator;
    made->first_generation = 1;
    made->shrinks_to_fit = chosen.shrinks_to_fit;
    if (!init_space(&made->space, &chosen) || !init_index(made, type) ||
        (chosen.expected_entities > 0 && !aoi_expect_entities(made, chosen.expected_entities))) {
        aoi_destroy(made);
        return AOI_NO_MEMORY;
    }
    *world = made;
    return AOI_OK;
}

void aoi_destroy(struct aoi_world *world)
{
    if (!world)
        return;
    struct aoi_allocator allocator = world->space.allocator;
    if (world->index && world->index->type->release)
        world->index->type->release(world->index);
    aoi_views_release(&world->space.views);
    aoi_link_pool_release(&world->link_pool);

    void *owned[] = {world->index,         world->space.entities,
                     world->space.labels,  world->space.categories,
                     world->space.marks,   world->pairs.keys,
                     world->space.changed, world->events,
                     world->turns,         world};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        aoi_free(&allocator, owned[i]);
}

const char *aoi_instruction_set(const struct aoi_world *world)
{
    const struct aoi_index_type *type = world->index->type;
    return type->instruction_set ? type->instruction_set(world->index) : "portable";
}

const char *aoi_status_text(enum aoi_status status)
{
    static const char *const texts[] = {
        [AOI_OK] = "ok",
        [AOI_BAD_ARGUMENT] = "an argument is missing, not finite, negative or out of order",
        [AOI_STALE_HANDLE] = "the handle names no living entity",
        [AOI_NO_MEMORY] = "out of memory",
        [AOI_UNKNOWN_INDEX] = "there is no index of that name",
        [AOI_LIMIT_REACHED] = "a limit has been reached",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}
