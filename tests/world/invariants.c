#include "invariants.h"

#include <stdlib.h>

#include <common/memory.h>
#include <world/world.h>

static const char *check_entity(const struct world *world, struct scene_view scene, uint32_t slot)
{
    const struct entity_state *entity = world_entity(world, slot);
    if (!entity || entity->removed || entity->slot != slot ||
        world_scene(world, entity->scene_index).aoi != scene.aoi)
        return "a scene lists one who is not in it";
    if (world_find_id(world, entity->id) != entity)
        return "an id does not lead to its entity";
    if (!ground_is_free(&scene.plan->ground, entity->position))
        return "an entity stands in a wall";
    if (entity->hp > entity->max_hp)
        return "an entity has more than its full health";
    if (!isfinite(entity->speed_m_s) || (entity->max_hp && !entity->hp && entity->speed_m_s != 0))
        return "a speed is not finite, or the dead walk";
    return NULL;
}

static const char *check_changed(const struct world *world, struct scene_view scene)
{
    bool *is_listed = allocate_zeroed(world_slot_limit(world) + 1, sizeof *is_listed);
    const char *fault = NULL;
    for (size_t i = 0; i < scene.changed.count && !fault; i++) {
        uint32_t slot = scene.changed.slots[i];
        const struct entity_state *entity = world_entity(world, slot);
        if (is_listed[slot] || !entity || world_scene(world, entity->scene_index).aoi != scene.aoi)
            fault = "a change is listed twice, or in the wrong scene";
        is_listed[slot] = true;
    }
    free(is_listed);
    return fault;
}

static const char *check_messages(const struct world *world)
{
    size_t count;
    const struct world_message *messages = world_messages(world, &count);
    for (size_t i = 0; i < count; i++)
        if ((messages[i].onlookers == ONLOOKERS_OBSERVERS ||
             messages[i].onlookers == ONLOOKERS_SCENE) &&
            (messages[i].subject_slot >= world_slot_limit(world) ||
             !world_entity(world, messages[i].subject_slot)))
            return "a message has no readable subject";
    return NULL;
}

const char *find_broken_invariant(const struct world *world)
{
    const char *fault = check_messages(world);
    for (size_t index = 0; index < world_scene_limit(world) && !fault; index++) {
        struct scene_view scene = world_scene(world, index);
        fault = check_changed(world, scene);
        for (size_t i = 0; i < scene.entities.count && !fault; i++)
            fault = check_entity(world, scene, scene.entities.slots[i]);
    }
    return fault;
}

void run_tick(struct world *world, struct bytes commands)
{
    world_apply_commands(world, commands);
    world_simulate(world);
    world_update_aoi(world);
}
