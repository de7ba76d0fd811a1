#include <world/view.h>

#include <game/creatures.h>
#include <game/scenes.h>

#include "state.h"

static struct sim *sim_in(const struct world *world)
{
    return world->game->sim;
}

uint32_t world_tick(const struct world *world)
{
    return sim_in(world)->tick;
}

const struct content *world_content(const struct world *world)
{
    return world->game->content;
}

/* ---- Scenes ---- */

uint32_t world_scene_limit(const struct world *world)
{
    return (uint32_t)arrlenu(sim_in(world)->scenes);
}

struct scene_view world_scene(const struct world *world, size_t scene_index)
{
    const struct scene *scene = sim_in(world)->scenes[scene_index];
    if (!scene)
        return (struct scene_view){0};
    const struct scene_plan *plan = state_of_scene(scene)->plan;
    return (struct scene_view){
        .plan = plan,
        .plan_index = (uint32_t)(plan - world_content(world)->scenes),
        .generation = scene->handle.generation,
        .player_count = state_of_scene(scene)->player_count,
        .owner_party_id = state_of_scene(scene)->owner_party_id,
        .owner_player_id = state_of_scene(scene)->owner_player_id,
        .aoi = scene->aoi,
        .entities = {scene->slots, arrlenu(scene->slots)},
        .changed = {scene->changed_slots, arrlenu(scene->changed_slots)},
    };
}

uint32_t world_scene_of_plan(const struct world *world, size_t plan_index)
{
    const struct scene_plan *plan = &world_content(world)->scenes[plan_index];
    struct scene *const *instances = world->game->instances;
    if (!plan->is_instanced)
        return (uint32_t)plan_index;
    for (size_t i = 0; i < arrlenu(instances); i++)
        if (state_of_scene(instances[i])->plan == plan)
            return instances[i]->handle.index;
    return NO_SCENE;
}

const struct scene_plan *world_instance_left_by(const struct world *world, uint32_t player_id)
{
    const struct scene *scene = scene_left_by(world->game, player_id);
    return scene ? state_of_scene(scene)->plan : NULL;
}

/* ---- Entities ---- */

uint32_t world_slot_limit(const struct world *world)
{
    return (uint32_t)arrlenu(sim_in(world)->slots);
}

const uint64_t *world_notable_slots(const struct world *world)
{
    return sim_in(world)->notable_slots;
}

const struct entity_state *world_entity(const struct world *world, uint32_t slot)
{
    const struct entity *entity = sim_in(world)->slots[slot];
    return entity ? &entity->state : NULL;
}

static const struct entity_state *state_if_present(const struct entity *entity)
{
    return entity && entity_is_present(entity) ? &entity->state : NULL;
}

const struct entity_state *world_find_player(const struct world *world, uint32_t player_id)
{
    return state_if_present(player_find(world->game, player_id));
}

const struct entity_state *world_find_id(const struct world *world, uint32_t id)
{
    return state_if_present(entity_find(sim_in(world), id));
}

const struct entity_state *world_find_name(const struct world *world, const char *name)
{
    return state_if_present(creature_find_named(world->game, name));
}

bool world_may_see(const struct world *world, uint32_t watcher_slot, uint32_t target_slot)
{
    return hiding_allows_sight(sim_in(world), watcher_slot, target_slot);
}

union property_value world_property(const struct world *world, uint32_t slot, size_t index)
{
    return property_get(sim_in(world)->slots[slot], (uint32_t)index);
}

/* NULL for an effect, and for the copy that a removed entity leaves, which has no component. */
static const struct entity *creature_in(const struct world *world, uint32_t slot)
{
    const struct entity *entity = sim_in(world)->slots[slot];
    return !entity->state.removed && is_creature(entity) ? entity : NULL;
}

const struct active_status *world_statuses(const struct world *world, uint32_t slot, size_t *count)
{
    const struct entity *creature = creature_in(world, slot);
    const struct active_status *statuses = creature ? creature_of(creature)->statuses : NULL;
    *count = arrlenu(statuses);
    return statuses;
}

const struct cooldown *world_cooldowns(const struct world *world, uint32_t slot, size_t *count)
{
    const struct entity *creature = creature_in(world, slot);
    const struct cooldown *cooldowns = creature ? creature_of(creature)->cooldowns : NULL;
    *count = arrlenu(cooldowns);
    return cooldowns;
}

struct skill_list world_skills(const struct world *world, uint32_t slot)
{
    const struct entity *creature = creature_in(world, slot);
    return creature ? creature_skills(creature) : (struct skill_list){0};
}

const struct effect_state *world_effect(const struct world *world, uint32_t slot)
{
    const struct entity *entity = sim_in(world)->slots[slot];
    return entity->state.removed || is_creature(entity) ? NULL : &effect_of(entity)->state;
}

/* ---- What happened ---- */

const struct world_message *world_messages(const struct world *world, size_t *count)
{
    *count = arrlenu(sim_in(world)->log.messages);
    return sim_in(world)->log.messages;
}

const struct note *world_notes(const struct world *world, size_t *count)
{
    *count = arrlenu(world->game->notes);
    return world->game->notes;
}
