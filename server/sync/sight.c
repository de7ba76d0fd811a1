/* Where each client looks from, and what came into or out of its sight in this tick. */
#include <assert.h>

#include "fields.h"
#include "slots.h"
#include "state.h"

typedef enum aoi_status (*neighbour_list)(const struct aoi_world *, aoi_handle,
                                          struct aoi_neighbour *, size_t, size_t *);

/* Fills `sync->neighbours`. */
static size_t list_neighbours(struct sync *sync, const struct entity_state *entity,
                              neighbour_list list)
{
    const struct aoi_world *aoi = world_scene(sync->world, entity->scene_index).aoi;
    size_t count;
    enum aoi_status status = list(aoi, entity->aoi_handle, NULL, 0, &count);
    assert(status == AOI_OK);
    arrsetlen(sync->neighbours, count);
    list(aoi, entity->aoi_handle, sync->neighbours, count, &count);
    return count;
}

static void sight(struct sync *sync, uint64_t slot, uint8_t level)
{
    arrput(sync->sightings, ((struct sighting){(uint32_t)slot, level}));
}

/* The entity itself, and all that it sees. */
static void sight_view_of(struct sync *sync, const struct entity_state *entity)
{
    sight(sync, entity->slot, LEVEL_NEAR);
    size_t count = list_neighbours(sync, entity, aoi_interests);
    for (size_t i = 0; i < count; i++)
        sight(sync, sync->neighbours[i].user, sync->neighbours[i].level);
}

static void enter_scene(struct sync *sync, struct sync_client *client, uint32_t scene_index,
                        uint32_t own_id)
{
    Sl__Scene scene = SL__SCENE__INIT;
    if (scene_index != NO_SCENE) {
        const struct scene_plan *plan = world_scene(sync->world, scene_index).plan;
        scene.name = (char *)plan->name;
        scene.width_m = plan->ground.width_m;
        scene.height_m = plan->ground.height_m;
        scene.own_id = own_id;
        scene.index = scene_index;
    }
    arrclear(client->scene_field);
    append_message_field(&client->scene_field, TAG_SCENE, &scene.base);
    client->owes_scene = true;
    client->scene_index = scene_index;
    roster_clear(&client->roster);
    client->roster.own_id = own_id;
}

/* `observer_ids` is a growable array. A view that the client already has is not sent again. */
static void set_view(struct sync_client *client, const struct entity_state *entity,
                     uint32_t *observer_ids)
{
    Sl__View view = SL__VIEW__INIT;
    if (entity) {
        view.entity_id = entity->id;
        view.n_radii_m = entity->view.level_count;
        view.radii_m = (float *)entity->view.radii_m;
        view.margin_m = entity->view.margin_m;
        view.n_observer_ids = arrlenu(observer_ids);
        view.observer_ids = observer_ids;
    }
    uint8_t *field = NULL;
    append_message_field(&field, TAG_VIEW, &view.base);
    client->owes_view |= arrlenu(field) != arrlenu(client->view_field) ||
                         memcmp(field, client->view_field, arrlenu(field)) != 0;
    arrfree(client->view_field);
    client->view_field = field;
}

/* ---- Players ---- */

struct routed_event {
    struct sighting sighting;
    uint32_t next; /* of the same watcher, counting from 1; 0 ends the list */
};

void route_aoi_events(struct sync *sync)
{
    COVER_SLOTS(sync->first_events, sync->world);
    memset(sync->first_events, 0, arrlenu(sync->first_events) * sizeof *sync->first_events);
    arrclear(sync->events);
    for (size_t index = 0; index < world_content(sync->world)->scene_count; index++) {
        size_t count;
        const struct aoi_event *events = aoi_events(world_scene(sync->world, index).aoi, &count);
        for (size_t i = 0; i < count; i++) {
            uint32_t *first = &sync->first_events[events[i].watcher_user];
            struct sighting sighting = {(uint32_t)events[i].target_user, events[i].new_level};
            arrput(sync->events, ((struct routed_event){sighting, *first}));
            *first = (uint32_t)arrlenu(sync->events);
        }
    }
}

static void sight_events_of(struct sync *sync, uint32_t slot)
{
    for (uint32_t next = sync->first_events[slot]; next; next = sync->events[next - 1].next) {
        struct sighting sighting = sync->events[next - 1].sighting;
        subjects_prefetch(&sync->subjects, sighting.slot);
        arrput(sync->sightings, sighting);
    }
}

static bool is_same_view(const struct view_radii *a, const struct view_radii *b)
{
    bool same = a->level_count == b->level_count && a->margin_m == b->margin_m;
    for (uint32_t i = 0; same && i < a->level_count; i++)
        same = a->radii_m[i] == b->radii_m[i];
    return same;
}

/* After a login or a portal. The AOI's list already holds what this tick's events would add. */
static void find_player(struct sync *sync, struct sync_client *client)
{
    client->own_serial = 0;
    const struct entity_state *entity = world_find_player(sync->world, client->player_id);
    if (!entity || entity->removed) {
        if (client->scene_index != NO_SCENE)
            enter_scene(sync, client, NO_SCENE, 0);
        return;
    }
    client->own_slot = entity->slot;
    client->own_serial = entity->serial;
    client->own_view = (struct view_radii){0};
    enter_scene(sync, client, entity->scene_index, entity->id);
    sight_view_of(sync, entity);
}

static void follow_player(struct sync *sync, struct sync_client *client)
{
    if (client->own_serial && sync->subjects.all[client->own_slot].serial == client->own_serial)
        sight_events_of(sync, client->own_slot);
    else
        find_player(sync, client);
    if (!client->own_serial)
        return;
    const struct entity_state *entity = world_entity(sync->world, client->own_slot);
    if (!is_same_view(&client->own_view, &entity->view)) {
        client->own_view = entity->view;
        set_view(client, entity, NULL);
    }
}

/* ---- Spectators ---- */

static void sight_whole_scene(struct sync *sync, struct sync_client *client)
{
    struct scene_view scene = world_scene(sync->world, client->watched_scene_index);
    if (client->scene_index != client->watched_scene_index) {
        enter_scene(sync, client, client->watched_scene_index, 0);
        for (size_t i = 0; i < scene.entities.count; i++)
            sight(sync, scene.entities.slots[i], LEVEL_OVERVIEW);
        return;
    }
    for (size_t i = 0; i < arrlenu(client->focus_slots); i++)
        sight(sync, client->focus_slots[i], LEVEL_OVERVIEW);
    for (size_t i = 0; i < scene.changed.count; i++) {
        const struct subject *subject = &sync->subjects.all[scene.changed.slots[i]];
        if (!subject->serial)
            sight(sync, scene.changed.slots[i], LEVEL_UNSEEN);
        else if (subject->born_tick == sync->subjects.tick)
            sight(sync, scene.changed.slots[i], LEVEL_OVERVIEW);
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sight_focus(struct sync *sync, struct sync_client *client)
{
    arrclear(client->focus_slots);
    const struct entity_state *focus =
        client->focus_id ? world_find_id(sync->world, client->focus_id) : NULL;
    if (!focus || focus->removed || !focus->player_id ||
        focus->scene_index != client->scene_index) {
        set_view(client, NULL, NULL);
        return;
    }
    size_t first = arrlenu(sync->sightings);
    sight_view_of(sync, focus);
    for (size_t i = first; i < arrlenu(sync->sightings); i++)
        arrput(client->focus_slots, sync->sightings[i].slot);

    uint32_t *observer_ids = NULL;
    size_t count = list_neighbours(sync, focus, aoi_observers);
    for (size_t i = 0; i < count; i++)
        arrput(observer_ids, world_entity(sync->world, (uint32_t)sync->neighbours[i].user)->id);
    if (observer_ids)
        qsort(observer_ids, count, sizeof *observer_ids, compare_ids);
    set_view(client, focus, observer_ids);
    arrfree(observer_ids);
}

/* Keeping a whole scene's differences is dear, so one that has stopped reading starts afresh. */
static bool rest_if_stalled(struct sync *sync, struct sync_client *client)
{
    client->blocked_ticks = client->blocked ? client->blocked_ticks + 1 : 0;
    if (client->blocked_ticks <= SYNC_HEARTBEAT_S * sync->rules.tick_hz)
        return false;
    roster_clear(&client->roster);
    client->scene_index = NO_SCENE;
    return true;
}

void gather_sightings(struct sync *sync, struct sync_client *client)
{
    arrclear(sync->sightings);
    if (is_spectator(client)) {
        if (rest_if_stalled(sync, client))
            return;
        sight_whole_scene(sync, client);
        sight_focus(sync, client);
    } else {
        follow_player(sync, client);
    }
}
