#include "hosted_world.h"

#include <stdlib.h>

#include <common/memory.h>

enum {
    BYTES_FOR_AN_ID = 128 /* about what its entry in the map takes */
};

static void *resize_within_limit(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    struct hosted_world *world = context;
    void *resized = NULL;
    if (new_bytes == 0)
        free(memory);
    else if (new_bytes > world->max_bytes - (world->held_bytes - old_bytes) ||
             !(resized = realloc(memory, new_bytes)))
        return NULL;
    world->held_bytes += new_bytes - old_bytes;
    return resized;
}

bool hosted_world_check(const struct hosted_world *world, enum aoi_status status,
                        struct failure *failure)
{
    if (status == AOI_STALE_HANDLE)
        return failed(failure, "no entity has that id");
    if (status == AOI_NO_MEMORY)
        return failed(failure, "the world would pass its limit of %zu MiB", world->max_bytes >> 20);
    return status == AOI_OK || failed(failure, "%s", aoi_status_text(status));
}

bool hosted_world_open(struct hosted_world *world, const AoiService__Options *options,
                       struct failure *failure)
{
    struct aoi_options chosen;
    aoi_options_init(&chosen);
    chosen.allocator = (struct aoi_allocator){resize_within_limit, world};
    if (options && *options->index)
        chosen.index = options->index;
    if (options && options->dimensions)
        chosen.dimensions = options->dimensions;
    if (chosen.dimensions != 2 && chosen.dimensions != 3)
        return failed(failure, "dimensions must be 2 or 3");
    world->dimensions = chosen.dimensions;
    return hosted_world_check(world, aoi_create(&chosen, &world->aoi), failure);
}

void hosted_world_close(struct hosted_world *world)
{
    aoi_destroy(world->aoi);
    hash_map_clear(&world->handles, free);
}

aoi_handle hosted_world_handle(const struct hosted_world *world, uint64_t id)
{
    const aoi_handle *handle = hash_map_find(world->handles, KEY_OF(id));
    return handle ? *handle : 0;
}

bool hosted_world_add(struct hosted_world *world, uint64_t id, struct aoi_vec position,
                      const struct aoi_view *view, struct failure *failure)
{
    if (hosted_world_handle(world, id))
        return failed(failure, "an entity already has that id");
    if (world->max_bytes - world->held_bytes < BYTES_FOR_AN_ID)
        return hosted_world_check(world, AOI_NO_MEMORY, failure);

    aoi_handle handle;
    world->held_bytes += BYTES_FOR_AN_ID;
    if (!hosted_world_check(world, aoi_add(world->aoi, position, view, id, &handle), failure)) {
        world->held_bytes -= BYTES_FOR_AN_ID;
        return false;
    }
    hash_map_add(&world->handles, KEY_OF(id), copy_bytes(&handle, sizeof handle));
    return true;
}

bool hosted_world_remove(struct hosted_world *world, uint64_t id, struct failure *failure)
{
    if (!hosted_world_check(world, aoi_remove(world->aoi, hosted_world_handle(world, id)), failure))
        return false;
    free(hash_map_remove(&world->handles, KEY_OF(id)));
    world->held_bytes -= BYTES_FOR_AN_ID;
    return true;
}
