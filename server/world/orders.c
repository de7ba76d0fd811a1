#include "orders.h"

#include <proto/text.h>

#include "broadcast.h"
#include "intents.h"
#include "monsters.h"
#include "movement.h"
#include "npcs.h"
#include "scene.h"
#include "values.h"

/* Each function here that returns text returns what was wrong, or NULL. */

enum {
    MAX_CALL_PAYLOAD_BYTES = 65536
};

static bool is_text(const char *text, size_t max_bytes)
{
    return strlen(text) <= max_bytes && text_is_printable(bytes_of_text(text));
}

/* `scene` comes in as the default. With no position, the place is one of the scene's spawns. */
static const char *read_place(const Sl__Place *place, struct scene **scene, struct vec2 *position)
{
    if (place && *place->scene)
        *scene = scene_find((*scene)->world, place->scene);
    if (!*scene)
        return "there is no such scene";
    if (!place || !place->position)
        *position = scene_pick_spawn(*scene);
    else if (!read_point(place->position, position))
        return "the position is not finite";
    return NULL;
}

/* ---- Spawning ---- */

struct birth {
    struct scene *scene;
    struct vec2 position;
    const char *label; /* NULL for none */
    struct entity *entity;
};

static const char *spawn_npc(const Sl__Spawn *spawn, struct birth *birth)
{
    static const struct npc_type plain = {
        .name = "npc", .greeting = "Hello.", .speed_m_s = DEFAULT_SPEED_M_S};
    const char *name = spawn->monster_type;
    const struct npc_type *type =
        *name ? content_find_npc(birth->scene->world->content, name) : &plain;
    if (!type)
        return "there is no such NPC type";
    birth->entity = npc_spawn(birth->scene, birth->position, birth->label, type);
    return NULL;
}

static const char *spawn_wild_monster(const Sl__Spawn *spawn, struct birth *birth)
{
    const struct monster_type *type =
        content_find_monster(birth->scene->world->content, spawn->monster_type);
    if (!type)
        return "there is no such monster type";
    birth->entity = monster_spawn_wild(birth->scene, birth->position, birth->label, type);
    return NULL;
}

static const char *spawn_custom_monster(const Sl__Spawn *spawn, struct birth *birth)
{
    const struct skill *skill = content_find_skill(birth->scene->world->content, spawn->skill);
    if (*spawn->skill && !skill)
        return "there is no such skill";
    if (!is_distance(spawn->aggro_m) || !is_distance(spawn->leash_m))
        return "aggro and leash must be from 0 to 1,000,000";
    struct monster_type type = {
        .name = "monster",
        .hp = DEFAULT_HP,
        .speed_m_s = DEFAULT_SPEED_M_S,
        .aggro_m = spawn->aggro_m,
        .leash_m = spawn->leash_m,
        .respawn_ms = spawn->respawn_ms,
        .skills = &skill,
        .skill_count = skill ? 1 : 0,
    };
    birth->entity = monster_spawn_custom(birth->scene, birth->position, birth->label, &type);
    return NULL;
}

static const char *spawn_by_kind(const Sl__Spawn *spawn, struct birth *birth)
{
    if (spawn->kind == SL__ENTITY_KIND__KIND_NPC)
        return spawn_npc(spawn, birth);
    if (spawn->kind != SL__ENTITY_KIND__KIND_MONSTER)
        return "only a monster or an NPC can be spawned";
    return *spawn->monster_type ? spawn_wild_monster(spawn, birth)
                                : spawn_custom_monster(spawn, birth);
}

static const char *spawn_entity(struct world *world, const char *label, const Sl__Spawn *spawn)
{
    struct birth birth = {.scene = world->scenes, .label = *label ? label : NULL};
    if (birth.label && entity_find_named(world, label))
        return "the name is taken";
    if (arrlenu(world->slots) - arrlenu(world->free_slots) >= MAX_ENTITIES)
        return "the world is full";
    const char *error = read_place(spawn->place, &birth.scene, &birth.position);
    if (!error)
        error = spawn_by_kind(spawn, &birth);
    if (!error && birth.label)
        entity_label(birth.entity);
    return error;
}

/* ---- Orders to one who exists ---- */

static const char *despawn(struct entity *entity, const Sl__Order *order)
{
    (void)order;
    if (entity->player)
        return "a player cannot be removed";
    entity_destroy(entity);
    return NULL;
}

static const char *teleport(struct entity *entity, const Sl__Order *order)
{
    struct scene *scene = entity->scene, *old_scene = scene;
    struct vec2 position;
    const char *error = read_place(order->teleport, &scene, &position);
    if (error)
        return error;
    movement_jump(entity, scene, position, SL__DISPLACE__CAUSE__TELEPORT);
    if (entity->monster && scene != old_scene)
        monster_make_home(entity, entity->state.position);
    return NULL;
}

static const char *set(struct entity *entity, const Sl__Order *order)
{
    return settings_apply(entity, order->set);
}

static void aim_at_name(const struct world *world, Sl__Intent *intent, const char *name)
{
    const struct entity *target = entity_find_named(world, name);
    uint32_t id = target ? target->state.id : 0;
    if (intent->action_case == SL__INTENT__ACTION_TALK_TO_ID)
        intent->talk_to_id = id;
    if (intent->action_case == SL__INTENT__ACTION_CAST) {
        intent->cast->aim_case = SL__CAST_INTENT__AIM_TARGET_ID;
        intent->cast->target_id = id;
    }
}

/* A refusal is part of the game, and no fault of the order. */
static const char *intend(struct entity *entity, const Sl__Order *order)
{
    if (*order->target)
        aim_at_name(world_of(entity), order->intent, order->target);
    if (entity_is_present(entity))
        intent_apply(entity, order->intent);
    return NULL;
}

static const char *call(struct entity *entity, const Sl__Order *order)
{
    const Sl__CallOrder *wish = order->call;
    if (!is_text(wish->name, MAX_CONTENT_NAME_BYTES))
        return "a call's name must be printable, and at most 64 bytes";
    if (wish->payload.len > MAX_CALL_PAYLOAD_BYTES)
        return "a call's payload must be at most 65,536 bytes";
    if (wish->level > DETAIL_FAR)
        return "a call's level must be at most 3";

    Sl__Call body = SL__CALL__INIT;
    body.caller_id = entity->state.id;
    body.name = wish->name;
    body.payload = wish->payload;
    enum detail detail = wish->level ? (enum detail)wish->level : DETAIL_FAR;
    (wish->include_caller ? call_all : call_others)(entity, detail, MESSAGE(CALL, call, &body));
    return NULL;
}

static const char *step(struct entity *entity, const Sl__Order *order)
{
    struct vec2 goal;
    if (!read_point(order->step_to, &goal))
        return "the position is not finite";
    if (!entity_is_alive(entity))
        return "it is dead";
    movement_step_to(entity, goal);
    return NULL;
}

static const char *(*const handlers[])(struct entity *entity, const Sl__Order *order) = {
    [SL__ORDER__BODY_REMOVE] = despawn, [SL__ORDER__BODY_TELEPORT] = teleport,
    [SL__ORDER__BODY_SET] = set,        [SL__ORDER__BODY_INTENT] = intend,
    [SL__ORDER__BODY_CALL] = call,      [SL__ORDER__BODY_STEP_TO] = step,
};

static const char *dispatch(struct world *world, const Sl__Order *order)
{
    size_t body = order->body_case;
    if (body == SL__ORDER__BODY_SPAWN)
        return spawn_entity(world, order->subject, order->spawn);
    if (body >= COUNT_OF(handlers) || !handlers[body])
        return "the order is empty or unknown";
    struct entity *entity = entity_find_named(world, order->subject);
    if (!entity)
        return "nobody in the world has that name; it may have left, died or been removed";
    if (!entity_is_present(entity) && body != SL__ORDER__BODY_REMOVE &&
        body != SL__ORDER__BODY_INTENT)
        return "it has not respawned yet";
    return handlers[body](entity, order);
}

void order_apply(struct world *world, const Sl__Order *order)
{
    if (!is_text(order->subject, MAX_CONTENT_NAME_BYTES)) {
        arrput(world->order_errors, copy_text("a name must be printable, and at most 64 bytes"));
        arrput(world->failed_orders, world->order_count++);
        return;
    }
    const char *error = dispatch(world, order);
    if (error)
        arrput(world->order_errors, format_text("%s: %s", order->subject, error));
    if (error)
        arrput(world->failed_orders, world->order_count);
    world->order_count++;
}

void orders_forget_errors(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->order_errors); i++)
        free(world->order_errors[i]);
    arrclear(world->order_errors);
    arrclear(world->failed_orders);
    world->order_count = 0;
}
