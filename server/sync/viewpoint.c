#include "viewpoint.h"

#include <assert.h>

#include "own_fields.h"

typedef enum aoi_status (*neighbour_list)(const struct aoi_world *, aoi_handle,
                                          struct aoi_neighbour *, size_t, size_t *);

/* Fills `worker->neighbours`. */
static size_t list_neighbours(struct worker *worker, const struct entity_state *entity,
                              neighbour_list list)
{
    const struct sync_sight *sight = &worker->sync->sight;
    const struct aoi_world *aoi = sight->aoi_of(sight->context, entity->scene_index);
    aoi_handle handle = sight->handle_of(sight->context, entity->slot);
    size_t count;
    enum aoi_status status = list(aoi, handle, NULL, 0, &count);
    assert(status == AOI_OK);
    arrsetlen(worker->neighbours, count);
    list(aoi, handle, worker->neighbours, count, &count);
    return count;
}

static void see(struct worker *worker, uint64_t slot, uint8_t level)
{
    arrput(worker->level_changes, level_change_of(slot, level));
}

/* The entity itself, and all that it sees. So a player is always first in its own table. */
static void see_view_of(struct worker *worker, const struct entity_state *entity)
{
    see(worker, entity->slot, LEVEL_NEAR);
    size_t count = list_neighbours(worker, entity, aoi_interests);
    for (size_t i = 0; i < count; i++)
        see(worker, worker->neighbours[i].user, worker->neighbours[i].level);
}

static struct scene_view scene_at(const struct world *world, uint32_t scene_index)
{
    return scene_index == NO_SCENE ? (struct scene_view){.plan_index = NO_SCENE}
                                   : world_scene(world, scene_index);
}

static void enter_scene(const struct world *world, struct sync_client *client, uint32_t scene_index)
{
    struct scene_view scene = scene_at(world, scene_index);
    client->scene_index = scene_index;
    client->plan_index = scene.plan_index;
    client->scene_generation = scene.generation;
    client->wall_window = (struct wall_window){0};
    client->owed_fields |= OWN_SCENE;
    replica_set_clear(&client->replicas);
}

/* ---- Players ---- */

/* After a login or a portal. The AOI's list already holds what this tick's events would add. */
static void find_player(struct worker *worker, struct sync_client *client)
{
    const struct world *world = worker->sync->world;
    const struct entity_state *entity = world_find_player(world, client->player_id);
    client->own_serial = 0;
    if (!entity || entity->removed) {
        if (client->scene_index != NO_SCENE)
            enter_scene(world, client, NO_SCENE);
        return;
    }
    enter_scene(world, client, entity->scene_index);
    client->own_slot = entity->slot;
    client->own_serial = entity->serial;
    client->replicas.own_id = entity->id;
    own_fields_follow(worker, client, entity, true);
    see_view_of(worker, entity);
}

/* ---- Spectators ---- */

/* NULL unless it is a player in the watched scene, or in a copy of it. */
static const struct entity_state *find_focus(const struct world *world,
                                             const struct sync_client *client)
{
    const struct entity_state *focus =
        client->focus_id ? world_find_id(world, client->focus_id) : NULL;
    if (!focus || focus->removed || !focus->player_id)
        return NULL;
    bool is_here = world_scene(world, focus->scene_index).plan_index == client->watched_plan_index;
    return is_here ? focus : NULL;
}

static void see_whole_scene(struct worker *worker, struct sync_client *client, uint32_t scene_index)
{
    const struct entities *entities = &worker->sync->entities;
    struct scene_view scene = scene_at(entities->world, scene_index);
    if (client->scene_index != scene_index || client->scene_generation != scene.generation ||
        client->plan_index != client->watched_plan_index) {
        enter_scene(entities->world, client, scene_index);
        client->plan_index = client->watched_plan_index; /* also while no copy of it is open */
        for (size_t i = 0; i < scene.entities.count; i++)
            see(worker, scene.entities.slots[i], LEVEL_OVERVIEW);
        return;
    }
    for (size_t i = 0; i < arrlenu(client->focus_slots); i++)
        see(worker, client->focus_slots[i], LEVEL_OVERVIEW);
    for (size_t i = 0; i < scene.changed.count; i++) {
        const struct replicated_entity *entity = entities_at(entities, scene.changed.slots[i]);
        if (!entity->serial)
            see(worker, scene.changed.slots[i], LEVEL_UNSEEN);
        else if (entity->born_tick == entities->tick)
            see(worker, scene.changed.slots[i], LEVEL_OVERVIEW);
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void see_focus(struct worker *worker, struct sync_client *client,
                      const struct entity_state *focus)
{
    arrclear(client->focus_slots);
    arrclear(worker->numbers);
    if (focus) {
        size_t first = arrlenu(worker->level_changes);
        see_view_of(worker, focus);
        for (size_t i = first; i < arrlenu(worker->level_changes); i++)
            arrput(client->focus_slots, worker->level_changes[i].slot);

        size_t count = list_neighbours(worker, focus, aoi_observers);
        for (size_t i = 0; i < count; i++)
            arrput(worker->numbers,
                   worker->sync->entities.summaries[worker->neighbours[i].user].id);
        if (worker->numbers)
            qsort(worker->numbers, count, sizeof *worker->numbers, compare_ids);
    }
    own_fields_set_view(worker->sync, client, focus, worker->numbers);
}

static void follow_spectator(struct worker *worker, struct sync_client *client)
{
    const struct sync *sync = worker->sync;

    /* Keeping a whole scene's differences is dear, so one that has stopped reading starts afresh.
     */
    if (client->blocked_ticks > SYNC_HEARTBEAT_S * sync->config.tick_hz) {
        enter_scene(sync->world, client, NO_SCENE);
        return;
    }
    const struct entity_state *focus = find_focus(sync->world, client);
    see_whole_scene(worker, client,
                    focus ? focus->scene_index
                          : world_scene_of_plan(sync->world, client->watched_plan_index));
    see_focus(worker, client, focus);
}

/* At most it took a steady stride, which only a client that predicts is told of. */
static bool is_uneventful(const struct sync *sync, const struct sync_client *client)
{
    uint32_t slot = client->own_slot;
    return client->own_serial && !(client->features & SL__FEATURE__FEATURE_PREDICTION) &&
           !(sync->entities.notable[slot / WORD_BITS] >> slot % WORD_BITS & 1);
}

void viewpoint_prefetch(const struct sync *sync, const struct sync_client *client)
{
    const struct entity_state *own =
        is_uneventful(sync, client) ? NULL : world_entity(sync->world, client->own_slot);
    if (own) {
        __builtin_prefetch(entities_at(&sync->entities, client->own_slot));
        __builtin_prefetch(&own->view);
    }
}

struct level_changes viewpoint_update(struct worker *worker, struct sync_client *client)
{
    const struct sync *sync = worker->sync;
    if (is_uneventful(sync, client))
        return aoi_events_of(&sync->events, client->own_slot);
    if (client->own_serial &&
        entities_at(&sync->entities, client->own_slot)->serial == client->own_serial) {
        own_fields_follow(worker, client, world_entity(sync->world, client->own_slot), false);
        return aoi_events_of(&sync->events, client->own_slot);
    }
    arrclear(worker->level_changes);
    if (is_spectator(client))
        follow_spectator(worker, client);
    else
        find_player(worker, client);
    return (struct level_changes){worker->level_changes, arrlenu(worker->level_changes)};
}
