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
