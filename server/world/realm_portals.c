#include "realm.h"

#include "movement.h"
#include <nav/walls.h>

static bool spans_overlap(float from, float to, float lower, float upper)
{
    return fminf(from, to) <= upper && fmaxf(from, to) >= lower;
}

/* They touch unless there is a gap between them along x, along y, or across the line. */
static bool line_touches(struct vec2 from, struct vec2 to, struct area area)
{
    if (!spans_overlap(from.x, to.x, area.lower.x, area.upper.x) ||
        !spans_overlap(from.y, to.y, area.lower.y, area.upper.y))
        return false;
    struct vec2 across = {from.y - to.y, to.x - from.x};
    struct vec2 half = vec2_scale(vec2_subtract(area.upper, area.lower), 0.5F);
    float to_centre = vec2_dot(across, vec2_subtract(vec2_add(area.lower, half), from));
    return fabsf(to_centre) <= fabsf(across.x) * half.x + fabsf(across.y) * half.y;
}

static const struct portal *portal_on_line(const struct scene_plan *plan, struct vec2 from,
                                           struct vec2 to)
{
    for (size_t i = 0; i < plan->portal_count; i++)
        if (line_touches(from, to, plan->portals[i].area))
            return &plan->portals[i];
    return NULL;
}

void realm_note_stride(struct player *player, struct vec2 from)
{
    const struct scene_plan *plan = player->entity->scene->plan;
    struct vec2 to = player->entity->state.position;
    const struct portal *portal = portal_on_line(plan, from, to);
    /* A line through a wall is not the way that it went. */
    if (portal && walls_allow_line(&plan->ground, from, to))
        player->crossed_portal = portal;
}

void realm_use_portals(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->realm.players); i++) {
        struct player *player = world->realm.players[i];
        struct entity *entity = player->entity;
        struct vec2 here = entity->state.position;
        const struct portal *portal = player->crossed_portal
                                          ? player->crossed_portal
                                          : portal_on_line(entity->scene->plan, here, here);
        player->crossed_portal = NULL;
        if (portal && entity_is_alive(entity))
            movement_jump(entity, &world->scenes[portal->to_scene], portal->arrival,
                          SL__DISPLACE__CAUSE__TELEPORT);
    }
}
