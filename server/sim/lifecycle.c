#include <sim/lifecycle.h>

#include <sim/entity.h>
#include <sim/hiding.h>
#include <sim/movement.h>
#include <sim/properties.h>

#include "support.h"

/* The entity, its component and its name are one allocation. */
static struct entity *allocate_entity(const char *name, size_t component_bytes)
{
    size_t name_bytes = strlen(name) + 1;
    struct entity *entity = allocate_zeroed(1, sizeof *entity + component_bytes + name_bytes);
    entity->state.name = memcpy(entity->component + component_bytes, name, name_bytes);
    return entity;
}

/* Every projectile takes an id, so a busy server can come to the end of them. */
static void give_id(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    do
        sim->last_id = sim->last_id % UINT32_MAX + 1;
    while (entity_find(sim, sim->last_id));
    entity->state.id = sim->last_id;
    hash_map_add(&sim->entities_by_id, KEY_OF(entity->state.id), entity);
    sim->newest_by_id[entity->state.id % ID_CACHE_SIZE] = entity;
}

static void take_id(const struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    struct entity **cached = &sim->newest_by_id[entity->state.id % ID_CACHE_SIZE];
    if (*cached == entity)
        *cached = NULL;
    hash_map_remove(&sim->entities_by_id, KEY_OF(entity->state.id));
}

static void list_as_absent(struct entity *entity)
{
    entity->state.slot = NO_SLOT;
    entity->place_in_scene = (uint32_t)arrlenu(entity->scene->absent);
    arrput(entity->scene->absent, entity);
}

static void unlist_as_absent(const struct entity *entity)
{
    arrlast(entity->scene->absent)->place_in_scene = entity->place_in_scene;
    arrdelswap(entity->scene->absent, entity->place_in_scene);
}

struct entity *entity_create(struct scene *scene, uint8_t kind, const char *name,
                             size_t component_bytes)
{
    struct entity *entity = allocate_entity(name, component_bytes);
    entity->state.kind = kind;
    entity->scene = scene;
    entity->categories = 1;
    list_as_absent(entity);
    give_id(entity);
    return entity;
}

void entity_destroy(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    if (entity_is_present(entity))
        entity_leave_scene(entity);
    CALL_HOOK(sim, destroying, entity);
    unlist_as_absent(entity);
    take_id(entity);
    if (entity->is_labelled)
        hash_map_remove(&sim->entities_by_label, text_key(entity->state.name));
    properties_free(entity);
    movement_free(entity);
    free(entity);
}

void entity_label(struct entity *entity)
{
    entity->is_labelled = true;
    hash_map_add(&sim_of(entity)->entities_by_label, text_key(entity->state.name), entity);
}

void entity_renew_id(struct entity *entity)
{
    take_id(entity);
    give_id(entity);
}

/* ---- Scenes ---- */

static void take_slot(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    if (arrlenu(sim->free_slots) == 0) {
        arrput(sim->free_slots, (uint32_t)arrlenu(sim->slots));
        arrput(sim->slots, NULL);
    }
    entity->state.slot = arrpop(sim->free_slots);
    bit_assign(&sim->notable_slots, entity->state.slot, true);
    bit_assign(&sim->wants_seen_slots, entity->state.slot, entity->wants_seen);
    sim->last_serial = sim->last_serial % UINT32_MAX + 1; /* wraps past 0, which means none */
    entity->state.serial = sim->last_serial;
    entity->state.dirty = 0;
    entity->entered_tick = sim->tick;
    sim->slots[entity->state.slot] = entity;
    properties_drop_defaults(entity);
}

static void attach(struct entity *entity, struct scene *scene, struct vec2 position)
{
    struct entity_state *state = &entity->state;
    entity->scene = scene;
    entity->place_in_scene = (uint32_t)arrlenu(scene->slots);
    entity->changed_tick = entity->listed_tick = scene->sim->tick;
    arrput(scene->slots, state->slot);
    arrput(scene->changed_slots, state->slot);

    state->scene_index = scene->handle.index;
    state->position = ground_nearest_free(scene->template->ground, position);
    state->view = (struct view_radii){0};
    aoi_must(
        aoi_add(scene->aoi, aoi_point(state->position), NULL, state->slot, &state->aoi_handle));
    aoi_must(aoi_set_mask(scene->aoi, state->aoi_handle, entity->categories, AOI_ALL_CATEGORIES));
    CALL_HOOK(scene->sim, entered, entity);
}

static void detach(struct entity *entity)
{
    struct scene *scene = entity->scene;
    movement_stop(entity);
    CALL_HOOK(scene->sim, leaving, entity);
    entity_set_hidden(entity, false);
    aoi_must(aoi_remove(scene->aoi, entity->state.aoi_handle));
    scene->sim->slots[arrlast(scene->slots)]->place_in_scene = entity->place_in_scene;
    arrdelswap(scene->slots, entity->place_in_scene);
}

void entity_enter_scene(struct entity *entity, struct vec2 position)
{
    unlist_as_absent(entity);
    take_slot(entity);
    attach(entity, entity->scene, position);
}

/* Sync reads the slot once more, after the entity has moved on or been freed. */
static void vacate_slot(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    detach(entity);
    entity_mark_changed(entity);

    struct entity *copy = allocate_entity(entity->state.name, 0);
    const char *name = copy->state.name;
    copy->state = entity->state;
    copy->state.name = name;
    copy->state.removed = true;
    copy->state.properties = NULL;
    copy->state.property_count = 0;
    copy->scene = entity->scene;
    sim->slots[entity->state.slot] = copy;
    arrput(sim->vacated_slots, entity->state.slot);
}

void entity_leave_scene(struct entity *entity)
{
    vacate_slot(entity);
    list_as_absent(entity);
}

/* One that nobody has seen yet keeps its slot, and leaves no trace where it was. */
static void withdraw_newcomer(struct entity *entity)
{
    detach(entity);
    uint32_t *changed = entity->scene->changed_slots;
    size_t place = arrlenu(changed) - 1;
    while (changed[place] != entity->state.slot)
        place--;
    arrdelswap(changed, place);
    entity->scene->idle_ticks = 0; /* so that its AOI still takes in the removal */
}

void entity_change_scene(struct entity *entity, struct scene *scene, struct vec2 position)
{
    if (entity_is_new(entity)) {
        withdraw_newcomer(entity);
    } else {
        vacate_slot(entity);
        take_slot(entity);
    }
    attach(entity, scene, position);
}

void entities_forget_removed(struct sim *sim)
{
    for (size_t i = 0; i < arrlenu(sim->vacated_slots); i++) {
        uint32_t slot = sim->vacated_slots[i];
        free(sim->slots[slot]);
        sim->slots[slot] = NULL;
        arrput(sim->free_slots, slot);
    }
    arrclear(sim->vacated_slots);
}
