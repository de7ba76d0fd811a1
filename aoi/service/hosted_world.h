/* One client's AOI world: its entities by the client's own ids, within a limit on memory. */
#pragma once

#include <aoi/aoi.h>
#include <common/failure.h>
#include <common/hash_map.h>

#include "aoi_service.pb-c.h"

/* Set `max_bytes` and zero the rest. It must not move once it is open. */
struct hosted_world {
    size_t max_bytes, held_bytes;
    struct aoi_world *aoi; /* NULL until it is open */
    uint32_t dimensions;
    struct hash_map *handles; /* id to aoi_handle * */
};

/* NULL options are the defaults. */
bool hosted_world_open(struct hosted_world *world, const AoiService__Options *options,
                       struct failure *failure);
void hosted_world_close(struct hosted_world *world);

bool hosted_world_add(struct hosted_world *world, uint64_t id, struct aoi_vec position,
                      const struct aoi_view *view, struct failure *failure);
bool hosted_world_remove(struct hosted_world *world, uint64_t id, struct failure *failure);

/* 0, which the library takes for a stale handle, if there is no such entity. */
aoi_handle hosted_world_handle(const struct hosted_world *world, uint64_t id);

/* Puts a status of the library in the service's terms. True for AOI_OK. */
bool hosted_world_check(const struct hosted_world *world, enum aoi_status status,
                        struct failure *failure);

/* A missing one is all zeros, as protobuf has it. */
static inline struct aoi_vec vec_from_message(const AoiService__Vec *vec)
{
    return vec ? (struct aoi_vec){vec->x, vec->y, vec->z} : (struct aoi_vec){0};
}
