/* Walking and jumping. Whatever is asked, an entity only ever stands on free ground. */
#pragma once

#include "entity.h"

/* Around walls, or as near as it can get. It stands while it waits for a path. */
void movement_walk_to(struct entity *entity, struct vec2 goal);

/* Until it meets a wall, where it stops. */
void movement_steer(struct entity *entity, uint16_t heading);

/* Covers the whole way in this tick. */
void movement_step_to(struct entity *entity, struct vec2 goal);

/* A monster or NPC thinks in the tick after it stops, for whatever reason. */
void movement_stop(struct entity *entity);

/* Stops it too, because an entity walks the way that it faces. */
void movement_face(struct entity *entity, uint16_t heading);

void movement_set_pace(struct entity *entity, float pace_m_s);

/* A teleport or respawn, to the nearest free ground of any scene. It ends a walk. */
void movement_jump(struct entity *entity, struct scene *scene, struct vec2 to,
                   Sl__Displace__Cause cause);

/* A pull or push, which walls stop. A walk goes on from where it ends. */
void movement_shove(struct entity *entity, const struct entity *shover, struct vec2 offset,
                    Sl__Displace__Cause cause);

/* Finds paths for those who wait, within the tick's budget, and moves everyone. */
void movement_advance(struct world *world);

static inline bool movement_is_standing(const struct entity *entity)
{
    return entity->walk.gait == GAIT_STANDING;
}
