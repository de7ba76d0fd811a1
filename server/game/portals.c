#include "portals.h"

#include <nav/walls.h>

#include <game/chat.h>
#include <game/travel.h>

static const struct portal *portal_on_line(const struct scene_plan *plan, struct vec2 from,
                                           struct vec2 to)
{
    for (size_t i = 0; i < plan->portal_count; i++)
        if (line_touches_area(from, to, plan->portals[i].area))
            return &plan->portals[i];
    return NULL;
}

const struct portal *portal_at(const struct scene_plan *plan, struct vec2 point)
{
    return portal_on_line(plan, point, point);
}

void portals_note_stride(struct entity *player, struct vec2 from)
{
    struct vec2 to = player->state.position;
    const struct portal *portal = portal_on_line(plan_of(player), from, to);
    /* A line through a wall is not the way that it went. */
    if (portal && walls_allow_line(ground_under(player), from, to)) {
        player_of(player)->crossed_portal = portal;
        player_of(player)->stride_start = from;
    }
}

/* A script may have moved it to another scene since its stride. */
static const struct portal *take_crossed_portal(struct entity *player)
{
    const struct scene_plan *plan = plan_of(player);
    const struct portal *crossed = player_of(player)->crossed_portal;
    player_of(player)->crossed_portal = NULL;
    for (size_t i = 0; crossed && i < plan->portal_count; i++)
        if (crossed == &plan->portals[i])
            return crossed;
    return NULL;
}

void portals_take(struct entity *player)
{
    struct player *own = player_of(player);
    const struct scene_plan *from = plan_of(player);
    const struct portal *crossed = take_crossed_portal(player);
    const struct portal *portal = crossed ? crossed : portal_at(from, player->state.position);
    if (!portal || !is_alive(player))
        return;

    bool has_gone =
        travel_to(player, &game_of(player)->content->scenes[portal->to_scene], &portal->arrival);
    if (has_gone && crossed && own->way_back.plan == from) {
        own->way_back.position = own->stride_start; /* which is outside the portal */
    } else if (!has_gone && crossed) {
        movement_stop(player);
        chat_refuse(player,
                    (struct refused_intent){.cause = REFUSED_NO_ROOM, .action = ACTION_WALK});
    }
}
