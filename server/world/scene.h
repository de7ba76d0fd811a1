/* One map with its AOI, and the searches for entities on it. */
#pragma once

#include "entity.h"

/* The living, in order of id whatever the index. Lasts until the scene's next search. */
struct entity_list {
    struct entity **items;
    size_t count;
};

bool scene_open(struct scene *scene, const struct world_options *options, struct failure *failure);
void scene_close(struct scene *scene);

/* NULL for an unknown name. */
struct scene *scene_find(const struct world *world, const char *name);

/* Free ground in one of its spawn areas. */
struct vec2 scene_pick_spawn(struct scene *scene);

struct entity_list scene_find_in_circle(struct scene *scene, struct vec2 centre, float radius_m,
                                        uint32_t categories);
struct entity_list scene_find_in_sector(struct scene *scene, struct vec2 apex,
                                        struct vec2 direction, float radius_m, float angle_deg);

bool scene_has_observer_of(const struct entity *entity);

_Noreturn void aoi_failed(enum aoi_status status);

/* The world checks what it gives the AOI, so a failure is our bug or a lack of memory. */
static inline void aoi_must(enum aoi_status status)
{
    if (status != AOI_OK)
        aoi_failed(status);
}

static inline struct aoi_vec aoi_point(struct vec2 point)
{
    return (struct aoi_vec){point.x, point.y, 0};
}
