/* How an entity is made, enters and leaves scenes, and ends. */
#pragma once

#include <sim/types.h>

enum {
    MAX_ENTITIES = 2000000
};

/* The scene owns it, but it is absent until it enters. Its component starts as zeros, and the name
 * is copied. Its id is not given again until four billion others have been. */
struct entity *entity_create(struct scene *scene, uint8_t kind, const char *name,
                             size_t component_bytes);
void entity_destroy(struct entity *entity);

static inline bool sim_is_full(const struct sim *sim)
{
    return hash_map_count(sim->entities_by_id) >= MAX_ENTITIES;
}

/* Lets entity_find_label() find it by its name, which no other label may have. */
void entity_label(struct entity *entity);

/* For an absent one that will come back as a stranger. */
void entity_renew_id(struct entity *entity);

/* Each puts it on the free ground nearest to the position. Leaving ends a walk. */
void entity_enter_scene(struct entity *entity, struct vec2 position);
void entity_leave_scene(struct entity *entity);
void entity_change_scene(struct entity *entity, struct scene *scene, struct vec2 position);

/* For the engine: frees the slots that the last tick vacated. */
void entities_forget_removed(struct sim *sim);
