#include <world/view.h>

#include "players.h"

uint32_t world_tick(const struct world *world)
{
    return world->tick;
}

const struct content *world_content(const struct world *world)
{
    return world->content;
}

struct scene_view world_scene(const struct world *world, size_t scene_index)
{
    const struct scene *scene = &world->scenes[scene_index];
    return (struct scene_view){
        .plan = scene->plan,
        .plan_index = (uint32_t)scene_index,
        .generation = 1,
        .aoi = scene->aoi,
        .entities = {scene->slots, arrlenu(scene->slots)},
        .changed = {scene->changed_slots, arrlenu(scene->changed_slots)},
    };
}

const struct world_message *world_messages(const struct world *world, size_t *count)
{
    *count = arrlenu(world->log.messages);
    return world->log.messages;
}

uint32_t world_slot_limit(const struct world *world)
{
    return (uint32_t)arrlenu(world->slots);
}

const struct entity_state *world_entity(const struct world *world, uint32_t slot)
{
    return world->slots[slot] ? &world->slots[slot]->state : NULL;
}

static const struct entity_state *state_if_present(const struct entity *entity)
{
    return entity && entity_is_present(entity) ? &entity->state : NULL;
}

const struct entity_state *world_find_player(const struct world *world, uint32_t player_id)
{
    const struct player *player = player_find(world, player_id);
    return player ? &player->entity->state : NULL;
}

const struct entity_state *world_find_id(const struct world *world, uint32_t id)
{
    return state_if_present(hash_map_find(world->entities_by_id, KEY_OF(id)));
}

const struct entity_state *world_find_name(const struct world *world, const char *name)
{
    return state_if_present(entity_find_named(world, name));
}

uint32_t world_scene_limit(const struct world *world)
{
    return (uint32_t)world->content->scene_count;
}
uint32_t world_scene_of_plan(const struct world *world, size_t plan_index)
{
    (void)world;
    return (uint32_t)plan_index;
}
bool world_may_see(const struct world *world, uint32_t watcher_slot, uint32_t target_slot)
{
    (void)world, (void)watcher_slot, (void)target_slot;
    return true;
}
union property_value world_property(const struct world *world, uint32_t slot, size_t index)
{
    (void)slot;
    return world->content->properties[index].default_value;
}
const struct active_status *world_statuses(const struct world *world, uint32_t slot, size_t *count)
{
    (void)world, (void)slot;
    *count = 0;
    return NULL;
}
const struct cooldown *world_cooldowns(const struct world *world, uint32_t slot, size_t *count)
{
    *count = arrlenu(world->slots[slot]->cooldowns);
    return world->slots[slot]->cooldowns;
}
struct skill_list world_skills(const struct world *world, uint32_t slot)
{
    (void)world, (void)slot;
    return (struct skill_list){.is_any = true};
}
const struct effect_state *world_effect(const struct world *world, uint32_t slot)
{
    (void)world, (void)slot;
    return NULL;
}
const struct note *world_notes(const struct world *world, size_t *count)
{
    (void)world;
    *count = 0;
    return NULL;
}
void world_keep_notes(struct world *world, bool are_wanted)
{
    (void)world, (void)are_wanted;
}
const char *const *world_departed_names(const struct world *world, size_t *count)
{
    (void)world;
    *count = 0;
    return NULL;
}
const uint32_t *world_failed_orders(const struct world *world)
{
    return world->failed_orders;
}
bool world_check_scripts(const struct content *content, const struct script *scripts, size_t count,
                         struct failure *failure)
{
    (void)content, (void)scripts;
    return count == 0 || failed(failure, "scripts cannot be run");
}
