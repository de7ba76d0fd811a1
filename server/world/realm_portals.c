#include "realm.h"

#include "movement.h"

static const struct portal *portal_at(const struct scene_plan *plan, struct vec2 point)
{
    for (size_t i = 0; i < plan->portal_count; i++) {
        struct area area = plan->portals[i].area;
        if (point.x >= area.lower.x && point.x <= area.upper.x && point.y >= area.lower.y &&
            point.y <= area.upper.y)
            return &plan->portals[i];
    }
    return NULL;
}

void realm_use_portals(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->realm.players); i++) {
        struct entity *entity = world->realm.players[i]->entity;
        const struct portal *portal = portal_at(entity->scene->plan, entity->state.position);
        if (portal && entity_is_alive(entity))
            movement_jump(entity, &world->scenes[portal->to_scene], portal->arrival,
                          SL__DISPLACE__CAUSE__TELEPORT);
    }
}
