#include <game/travel.h>

#include <game/hand_off.h>
#include <game/monsters.h>
#include <game/scenes.h>

#include "announce.h"

static void jump(struct entity *creature, struct vec2 to, enum displacement cause)
{
    movement_jump(creature, to);
    if (!entity_is_new(creature))
        announce_jump(creature, (struct actor){0}, cause);
}

/* From one instance to another, the way back stays the one into the first. */
static void note_way_back(struct entity *player, const struct scene_plan *to)
{
    struct place *way_back = &player_of(player)->way_back;
    if (!to->is_instanced)
        *way_back = (struct place){0};
    else if (!plan_of(player)->is_instanced)
        *way_back = (struct place){plan_of(player), player->state.position};
}

bool travel_to(struct entity *creature, const struct scene_plan *plan, const struct vec2 *position)
{
    if (is_player(creature) && hand_off_set_out(creature, plan, position)) {
        note_way_back(creature, plan);
        return true;
    }
    struct scene *scene = creature->scene;
    if (plan != plan_of(creature) && plan->is_instanced)
        scene_keep_open(scene);
    if (plan != plan_of(creature))
        scene = is_player(creature) ? scene_for_player(creature, plan)
                                    : scene_for_others(game_of(creature), plan);
    if (!scene)
        return false;
    struct vec2 to = position ? *position : scene_pick_spawn(scene);
    if (scene == creature->scene) {
        jump(creature, to, BY_TELEPORT);
        return true;
    }
    if (is_player(creature))
        note_way_back(creature, plan);
    entity_change_scene(creature, scene, to);
    if (is_monster(creature))
        monster_make_home(creature, creature->state.position);
    return true;
}

void travel_to_respawn(struct entity *player)
{
    jump(player, scene_pick_spawn(player->scene), BY_RESPAWN);
}
