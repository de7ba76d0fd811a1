#include "entity.h"

#include <proto/text.h>

#include "effects.h"
#include "movement.h"
#include "players.h"
#include "scene.h"

static const uint32_t category_of_kind[] = {
    [SL__ENTITY_KIND__KIND_PLAYER] = CATEGORY_PLAYER,
    [SL__ENTITY_KIND__KIND_MONSTER] = CATEGORY_MONSTER,
    [SL__ENTITY_KIND__KIND_NPC] = CATEGORY_NPC,
};

static void give_id(struct entity *entity)
{
    struct world *world = world_of(entity);
    entity->state.id = ++world->last_id;
    hash_map_add(&world->entities_by_id, KEY_OF(entity->state.id), entity);
}

struct entity *entity_create(struct scene *scene, Sl__EntityKind kind, const char *name,
                             entity_action think)
{
    struct entity *entity = allocate_zeroed(1, sizeof *entity);
    entity->state.slot = NO_SLOT;
    entity->state.kind = (uint8_t)kind;
    entity->state.name = copy_text(name);
    entity->state.hp = entity->state.max_hp = DEFAULT_HP;
    entity->scene = scene;
    entity->pace_m_s = DEFAULT_SPEED_M_S;
    entity->categories = category_of_kind[kind];
    entity->think = think;
    give_id(entity);
    return entity;
}

static void free_entity(struct entity *entity)
{
    arrfree(entity->walk.turns);
    arrfree(entity->cooldowns);
    free(entity->monster);
    free(entity->npc);
    free((char *)entity->state.name);
    free(entity);
}

void entity_destroy(struct entity *entity)
{
    struct world *world = world_of(entity);
    if (entity_is_present(entity))
        entity_leave_scene(entity);
    timer_stop(&entity->thought);
    effects_end_lasting(entity);
    hash_map_remove(&world->entities_by_id, KEY_OF(entity->state.id));
    if (entity->is_labelled)
        hash_map_remove(&world->entities_by_label, bytes_of_text(entity->state.name));
    free_entity(entity);
}

void entity_label(struct entity *entity)
{
    entity->is_labelled = true;
    hash_map_add(&world_of(entity)->entities_by_label, bytes_of_text(entity->state.name), entity);
}

void entity_renew_id(struct entity *entity)
{
    hash_map_remove(&world_of(entity)->entities_by_id, KEY_OF(entity->state.id));
    give_id(entity);
}

struct entity *entity_find_living(const struct scene *scene, uint32_t id)
{
    struct entity *entity = hash_map_find(scene->world->entities_by_id, KEY_OF(id));
    bool is_here = entity && entity->scene == scene && entity_is_present(entity);
    return is_here && entity_is_alive(entity) ? entity : NULL;
}

struct entity *entity_find_named(const struct world *world, const char *name)
{
    const struct player *player = player_find_name(world, bytes_of_text(name));
    return player ? player->entity : hash_map_find(world->entities_by_label, bytes_of_text(name));
}

/* ---- Scenes ---- */

static void take_slot(struct entity *entity)
{
    struct world *world = world_of(entity);
    if (arrlenu(world->free_slots) == 0) {
        arrput(world->free_slots, (uint32_t)arrlenu(world->slots));
        arrput(world->slots, NULL);
    }
    entity->state.slot = arrpop(world->free_slots);
    world->last_serial = world->last_serial % UINT32_MAX + 1; /* wraps past 0, which means none */
    entity->state.serial = world->last_serial;
    entity->entered_tick = world->tick;
    world->slots[entity->state.slot] = entity;
}

static void attach(struct entity *entity, struct scene *scene, struct vec2 position)
{
    struct entity_state *state = &entity->state;
    entity->scene = scene;
    entity->place_in_scene = (uint32_t)arrlenu(scene->slots);
    entity->changed_tick = scene->world->tick;
    arrput(scene->slots, state->slot);
    arrput(scene->changed_slots, state->slot);

    state->scene_index = (uint32_t)(scene - scene->world->scenes);
    state->position = ground_nearest_free(&scene->plan->ground, position);
    state->view = (struct view_radii){0};
    aoi_must(
        aoi_add(scene->aoi, aoi_point(state->position), NULL, state->slot, &state->aoi_handle));
    aoi_must(aoi_set_mask(scene->aoi, state->aoi_handle, entity->categories, AOI_ALL_CATEGORIES));
    entity_refresh_senses(entity);
}

static void detach(struct entity *entity)
{
    struct scene *scene = entity->scene;
    movement_stop(entity);
    timer_stop(&entity->windup);
    aoi_must(aoi_remove(scene->aoi, entity->state.aoi_handle));
    scene->world->slots[arrlast(scene->slots)]->place_in_scene = entity->place_in_scene;
    arrdelswap(scene->slots, entity->place_in_scene);
}

void entity_enter_scene(struct entity *entity, struct scene *scene, struct vec2 position)
{
    take_slot(entity);
    attach(entity, scene, position);
}

/* Sync reads the slot once more, after the entity has moved on or been freed. */
static void leave_copy_in_slot(const struct entity *entity)
{
    struct world *world = world_of(entity);
    struct entity *copy = allocate_zeroed(1, sizeof *copy);
    copy->state = entity->state;
    copy->state.name = copy_text(entity->state.name);
    copy->state.removed = true;
    world->slots[entity->state.slot] = copy;
    arrput(world->vacated_slots, entity->state.slot);
}

void entity_leave_scene(struct entity *entity)
{
    detach(entity);
    entity_mark_changed(entity);
    leave_copy_in_slot(entity);
    entity->state.slot = NO_SLOT;
}

/* One that nobody has seen yet keeps its slot, and leaves no trace where it was. */
static void redirect_newcomer(struct entity *entity, struct scene *scene, struct vec2 position)
{
    uint32_t *changed = entity->scene->changed_slots;
    detach(entity);
    size_t place = arrlenu(changed) - 1;
    while (changed[place] != entity->state.slot)
        place--;
    arrdelswap(changed, place);
    attach(entity, scene, position);
}

void entity_change_scene(struct entity *entity, struct scene *scene, struct vec2 position)
{
    if (entity_is_new(entity)) {
        redirect_newcomer(entity, scene, position);
        return;
    }
    entity_leave_scene(entity);
    entity_enter_scene(entity, scene, position);
}

void entities_forget_removed(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->vacated_slots); i++) {
        uint32_t slot = world->vacated_slots[i];
        free_entity(world->slots[slot]);
        world->slots[slot] = NULL;
        arrput(world->free_slots, slot);
    }
    arrclear(world->vacated_slots);
}

/* ---- Changes ---- */

void entity_set_position(struct entity *entity, struct vec2 position)
{
    entity->state.position = position;
    aoi_must(aoi_move(entity->scene->aoi, entity->state.aoi_handle, aoi_point(position)));
    entity_mark_changed(entity);
}

static void refresh_view(struct entity *entity)
{
    struct view_radii radii = entity->has_own_view ? entity->own_view : entity->scene->plan->view;
    if (radii.level_count > 0) {
        float *farthest_m = &radii.radii_m[radii.level_count - 1];
        *farthest_m = fmaxf(*farthest_m, entity->flight_view_m);
    }
    entity->state.view = radii;

    struct aoi_view view = {.level_count = radii.level_count, .margin = radii.margin_m};
    memcpy(view.radii, radii.radii_m, sizeof view.radii);
    aoi_must(aoi_set_view(entity->scene->aoi, entity->state.aoi_handle,
                          radii.level_count > 0 ? &view : NULL));
}

void entity_refresh_senses(struct entity *entity)
{
    if (!entity_is_present(entity))
        return;
    entity->state.look = entity->disguise_look ? entity->disguise_look : entity->own_look;
    if (entity->player)
        refresh_view(entity);
    entity_mark_changed(entity);
}

void entity_think_at(struct entity *entity, uint32_t tick)
{
    timer_start(&world_of(entity)->before_moving, &entity->thought, tick, entity->think, entity);
}
