#include "other_sight.h"

#include <common/array.h>

struct followed_scene {
    struct aoi_world *aoi; /* NULL while the index is closed */
    uint32_t generation;
};

struct followed_entity {
    uint32_t serial; /* 0 while it is in no AOI */
    aoi_handle handle;
    bool had_status;
};

struct other_sight {
    struct sync_sight for_sync;
    const struct world *world;
    struct view_radii view;
    struct followed_scene *scenes;    /* growable, by index */
    struct followed_entity *entities; /* growable, by slot */
};

/* Only memory can fail, since the world's own AOI has taken the same values. */
static void must(enum aoi_status status)
{
    if (status != AOI_OK)
        abort_out_of_memory();
}

static const struct aoi_world *aoi_of(void *context, uint32_t scene_index)
{
    const struct other_sight *sight = context;
    return scene_index < arrlenu(sight->scenes) ? sight->scenes[scene_index].aoi : NULL;
}

static aoi_handle handle_of(void *context, uint32_t slot)
{
    return ((const struct other_sight *)context)->entities[slot].handle;
}

static struct view_radii view_of(void *context, uint32_t slot)
{
    const struct other_sight *sight = context;
    const struct entity_state *entity = world_entity(sight->world, slot);
    return entity->player_id ? sight->view : entity->view;
}

static bool may_see(void *context, uint64_t watcher_slot, uint64_t target_slot)
{
    const struct other_sight *sight = context;
    return world_may_see(sight->world, (uint32_t)watcher_slot, (uint32_t)target_slot);
}

struct other_sight *other_sight_create(const struct world *world, struct view_radii view)
{
    struct other_sight *sight = allocate_zeroed(1, sizeof *sight);
    *sight = (struct other_sight){{sight, aoi_of, handle_of, view_of}, world, .view = view};
    return sight;
}

void other_sight_destroy(struct other_sight *sight)
{
    if (!sight)
        return;
    for (size_t i = 0; i < arrlenu(sight->scenes); i++)
        aoi_destroy(sight->scenes[i].aoi);
    arrfree(sight->scenes);
    arrfree(sight->entities);
    free(sight);
}

const struct sync_sight *other_sight_for_sync(const struct other_sight *sight)
{
    return &sight->for_sync;
}

static void follow_entity(struct other_sight *sight, struct aoi_world *aoi, uint32_t slot)
{
    const struct entity_state *entity = world_entity(sight->world, slot);
    struct followed_entity *followed = &sight->entities[slot];
    struct aoi_vec position = {entity->position.x, entity->position.y, 0};
    if (entity->removed) {
        if (followed->serial == entity->serial)
            must(aoi_remove(aoi, followed->handle));
        followed->serial = 0;
    } else if (followed->serial == entity->serial) {
        must(aoi_move(aoi, followed->handle, position));
    } else {
        struct aoi_view view = {.level_count = sight->view.level_count,
                                .margin = sight->view.margin_m};
        memcpy(view.radii, sight->view.radii_m, sizeof view.radii);
        *followed = (struct followed_entity){.serial = entity->serial};
        must(aoi_add(aoi, position, entity->player_id ? &view : NULL, slot, &followed->handle));
    }
}

/* Only a status hides anyone, so who may see it can change while it has one, and as that ends. */
static void follow_hiding(struct other_sight *sight, struct aoi_world *aoi, uint32_t slot)
{
    struct followed_entity *followed = &sight->entities[slot];
    size_t status_count;
    world_statuses(sight->world, slot, &status_count);
    if (status_count || followed->had_status)
        must(aoi_refresh(aoi, followed->handle));
    followed->had_status = status_count > 0;
}

static void follow_scene(struct other_sight *sight, struct followed_scene *followed,
                         struct scene_view scene)
{
    if (followed->generation != scene.generation || !scene.plan) {
        aoi_destroy(followed->aoi);
        *followed = (struct followed_scene){.generation = scene.generation};
    }
    if (!scene.plan)
        return;
    if (!followed->aoi) {
        struct aoi_options options;
        aoi_options_init(&options);
        options.filter = may_see;
        options.filter_context = sight;
        must(aoi_create(&options, &followed->aoi));
        for (size_t i = 0; i < scene.entities.count; i++)
            follow_entity(sight, followed->aoi, scene.entities.slots[i]);
    }
    for (size_t i = 0; i < scene.changed.count; i++)
        follow_entity(sight, followed->aoi, scene.changed.slots[i]);
    for (size_t i = 0; i < scene.entities.count; i++)
        follow_hiding(sight, followed->aoi, scene.entities.slots[i]);
    must(aoi_update(followed->aoi));
}

void other_sight_update(struct other_sight *sight)
{
    while (arrlenu(sight->entities) < world_slot_limit(sight->world))
        arrput(sight->entities, (struct followed_entity){0});
    while (arrlenu(sight->scenes) < world_scene_limit(sight->world))
        arrput(sight->scenes, (struct followed_scene){0});
    for (size_t i = 0; i < arrlenu(sight->scenes); i++)
        follow_scene(sight, &sight->scenes[i], world_scene(sight->world, i));
}
