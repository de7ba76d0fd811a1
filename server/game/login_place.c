#include "login_place.h"

#include <game/scenes.h>

#include "portals.h"

/* Whether players can get to this point, or away from it: from a spawn, or through a portal. */
static bool is_connected(const struct game *game, const struct scene *scene, struct vec2 point)
{
    const struct nav_map *nav = scene->template->nav;
    const struct scene_plan *plan = state_of_scene(scene)->plan;
    uint32_t island = nav_map_island_at(nav, point);
    for (size_t i = 0; i < plan->spawn_count; i++)
        if (scene_prepared(scene)->spawn_islands[i] == island)
            return true;
    for (size_t i = 0; i < plan->portal_count; i++)
        if (nav_map_main_island(nav, plan->portals[i].area).island == island)
            return true;
    for (size_t from = 0; from < game->content->scene_count; from++) {
        const struct scene_plan *other = &game->content->scenes[from];
        for (size_t i = 0; i < other->portal_count; i++)
            if (&game->content->scenes[other->portals[i].to_scene] == plan &&
                nav_map_island_at(nav, other->portals[i].arrival) == island)
                return true;
    }
    return false;
}

/* An edit of the map may have built a house around it, or left it beyond the border wall. */
static struct vec2 on_connected_ground(const struct game *game, struct scene *scene,
                                       struct vec2 saved)
{
    struct vec2 position = ground_nearest_free(scene->template->ground, saved);
    if (!game->rules.avoids_sealed_ground || !scene->template->ground->blocked ||
        is_connected(game, scene, position))
        return position;
    return nav_map_nearest_reachable(scene->template->nav, scene_pick_spawn(scene), position);
}

struct login_place login_place_of(struct game *game, const struct player_record *record)
{
    uint32_t player_id = record->social.player_id;
    const struct scene_plan *plan = record->plan;
    const struct vec2 *position = record->position;
    struct scene *scene = plan && plan->is_instanced ? scene_left_by(game, player_id) : NULL;
    if (scene && state_of_scene(scene)->plan != plan)
        scene = NULL;
    if (plan && record->is_travelling)
        scene = scene_for_arrival(game, plan, player_id, record->party_id);

    if (!scene && (!plan || plan->is_instanced)) {
        plan = record->way_back.plan;
        position = &record->way_back.position;
        if (!plan || portal_at(plan, *position)) /* which would take it straight back in */
            position = NULL;
    }
    if (!scene)
        scene = scene_for_login(game, plan ? plan : game->content->scenes, player_id);
    return (struct login_place){scene, position ? on_connected_ground(game, scene, *position)
                                                : scene_pick_spawn(scene)};
}
