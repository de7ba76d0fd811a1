#include <game/hand_off.h>

void hand_off_set_elsewhere(struct game *game, const uint32_t *indexes, size_t count)
{
    free(game->is_elsewhere);
    game->is_elsewhere = allocate_zeroed(game->content->scene_count, sizeof *game->is_elsewhere);
    for (size_t i = 0; i < count; i++)
        if (indexes[i] < game->content->scene_count)
            game->is_elsewhere[indexes[i]] = true;
}

static struct vec2 pick_spawn(const struct scene_plan *plan, struct rng *rng)
{
    struct area spawn = plan->spawns[rng_below(rng, (uint32_t)plan->spawn_count)];
    return ground_pick_free(&plan->ground, spawn.lower, spawn.upper, rng);
}

bool hand_off_set_out(struct entity *player, const struct scene_plan *plan,
                      const struct vec2 *position)
{
    struct place *bound_for = &player_of(player)->bound_for;
    *bound_for = (struct place){0};
    const struct game *game = game_of(player);
    bool may_be_elsewhere = is_elsewhere(game, plan) || (game->is_elsewhere && plan->is_instanced);
    if (plan == plan_of(player) || !may_be_elsewhere)
        return false;
    *bound_for = (struct place){plan, position ? *position : pick_spawn(plan, &player->scene->rng)};
    movement_stop(player);
    return true;
}
