#include "orders.h"

#include <game/chat.h>
#include <game/creatures.h>
#include <game/monsters.h>
#include <game/npcs.h>
#include <game/scenes.h>
#include <game/travel.h>
#include <proto/text.h>

#include "intents.h"
#include "settings.h"
#include "values.h"

/* Each function here that returns text returns what was wrong, or NULL. */

enum {
    DEFAULT_HP = 100,
    DEFAULT_SPEED_M_S = 5,
};

static const char no_instance[] = "no more instances can open";

static bool is_text(const char *text, size_t max_bytes)
{
    return strlen(text) <= max_bytes && text_is_printable(bytes_of_text(text));
}

struct destination {
    const struct scene_plan *plan; /* comes in as the default */
    bool has_position;             /* or else it is one of the scene's spawns */
    struct vec2 position;
};

static const char *read_place(const struct content *content, const Sl__Place *place,
                              struct destination *to)
{
    if (place && *place->scene)
        to->plan = content_find_scene(content, place->scene);
    if (!to->plan)
        return "there is no such scene";
    to->has_position = place && place->position;
    if (to->has_position && !read_point(place->position, &to->position))
        return "the position is not finite";
    return NULL;
}

/* ---- Spawning ---- */

struct birth {
    const struct content *content;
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
    const struct npc_type *type = *name ? content_find_npc(birth->content, name) : &plain;
    if (!type)
        return "there is no such NPC type";
    birth->entity = npc_spawn(birth->scene, birth->position, birth->label, type);
    return NULL;
}

static const char *spawn_wild_monster(const Sl__Spawn *spawn, struct birth *birth)
{
    const struct monster_type *type = content_find_monster(birth->content, spawn->monster_type);
    if (!type)
        return "there is no such monster type";
    birth->entity = monster_spawn_wild(birth->scene, birth->position, birth->label, type);
    return NULL;
}

static const char *spawn_custom_monster(const Sl__Spawn *spawn, struct birth *birth)
{
    const struct skill *skill = content_find_skill(birth->content, spawn->skill);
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

static const char *spawn(struct world *world, const Sl__Order *order)
{
    struct game *game = world->game;
    struct birth birth = {.content = game->content,
                          .label = *order->subject ? order->subject : NULL};
    if (birth.label && creature_find_named(game, birth.label))
        return "the name is taken";
    if (sim_is_full(game->sim))
        return "the world is full";
    struct destination to = {.plan = game->content->scenes};
    const char *error = read_place(game->content, order->spawn->place, &to);
    if (error)
        return error;
    birth.scene = scene_for_others(game, to.plan);
    if (!birth.scene)
        return no_instance;
    birth.position = to.has_position ? to.position : scene_pick_spawn(birth.scene);
    error = spawn_by_kind(order->spawn, &birth);
    if (!error && birth.label)
        entity_label(birth.entity);
    return error;
}

/* ---- Other orders to the world ---- */

static const char *announce(struct world *world, const Sl__Order *order)
{
    if (!is_text(order->announce, MAX_CHAT_BYTES))
        return "an announcement must be printable, and at most 512 bytes";
    chat_announce(world->game, order->announce);
    return NULL;
}

static const char *reload(struct world *world, const Sl__Order *order)
{
    struct script *files = NULL;
    for (size_t i = 0; i < order->reload->n_scripts; i++) {
        const Sl__Scripts__Script *file = order->reload->scripts[i];
        arrput(files,
               ((struct script){file->name, (const char *)file->source.data, file->source.len}));
    }
    bool has_loaded = scripts_reload(world->scripts, files, arrlenu(files), &world->reload_failure);
    arrfree(files);
    return has_loaded ? NULL : world->reload_failure.text;
}

/* ---- Orders to one who exists ---- */

static const char *despawn(struct world *world, struct entity *subject, const Sl__Order *order)
{
    (void)world, (void)order;
    if (is_player(subject))
        return "a player cannot be removed";
    entity_destroy(subject);
    return NULL;
}

static const char *teleport(struct world *world, struct entity *subject, const Sl__Order *order)
{
    struct destination to = {.plan = plan_of(subject)};
    const char *error = read_place(world->game->content, order->teleport, &to);
    if (error)
        return error;
    return travel_to(subject, to.plan, to.has_position ? &to.position : NULL) ? NULL : no_instance;
}

static const char *set(struct world *world, struct entity *subject, const Sl__Order *order)
{
    (void)world;
    return settings_apply(subject, order->set);
}

static void aim_at_name(const struct game *game, Sl__Intent *intent, const char *name)
{
    const struct entity *target = creature_find_named(game, name);
    uint32_t id = target ? target->state.id : 0;
    if (intent->action_case == SL__INTENT__ACTION_TALK_TO_ID)
        intent->talk_to_id = id;
    if (intent->action_case == SL__INTENT__ACTION_CAST) {
        intent->cast->aim_case = SL__CAST_INTENT__AIM_TARGET_ID;
        intent->cast->target_id = id;
    }
}

/* A refusal is part of the game, and no fault of the order. */
static const char *intend(struct world *world, struct entity *subject, const Sl__Order *order)
{
    if (*order->target)
        aim_at_name(world->game, order->intent, order->target);
    if (entity_is_present(subject))
        intent_apply(world, subject, order->intent);
    return NULL;
}

static const char *call(struct world *world, struct entity *subject, const Sl__Order *order)
{
    (void)world;
    const Sl__CallOrder *wish = order->call;
    if (!is_text(wish->name, MAX_CONTENT_NAME_BYTES))
        return "a call's name must be printable, and at most 64 bytes";
    if (wish->payload.len > MAX_CALL_PAYLOAD_BYTES)
        return "a call's payload must be at most 65,536 bytes";
    if (wish->level > DETAIL_FAR)
        return "a call's level must be at most 3";
    chat_call(subject, wish->include_caller ? CALL_ALL : CALL_OTHERS,
              wish->level ? (enum detail)wish->level : DETAIL_FAR, wish->name,
              bytes_of_field(wish->payload));
    return NULL;
}

static const char *step(struct world *world, struct entity *subject, const Sl__Order *order)
{
    (void)world;
    struct vec2 goal;
    if (!read_point(order->step_to, &goal))
        return "the position is not finite";
    if (!is_alive(subject))
        return "it is dead";
    movement_step_to(subject, goal);
    return NULL;
}

/* Each has one of the two functions. */
static const struct handler {
    const char *(*to_world)(struct world *world, const Sl__Order *order);
    const char *(*to_subject)(struct world *world, struct entity *subject, const Sl__Order *order);
    bool works_when_absent;
} handlers[] = {
    [SL__ORDER__BODY_SPAWN] = {.to_world = spawn},
    [SL__ORDER__BODY_RELOAD] = {.to_world = reload},
    [SL__ORDER__BODY_ANNOUNCE] = {.to_world = announce},
    [SL__ORDER__BODY_REMOVE] = {.to_subject = despawn, .works_when_absent = true},
    [SL__ORDER__BODY_INTENT] = {.to_subject = intend, .works_when_absent = true},
    [SL__ORDER__BODY_TELEPORT] = {.to_subject = teleport},
    [SL__ORDER__BODY_SET] = {.to_subject = set},
    [SL__ORDER__BODY_CALL] = {.to_subject = call},
    [SL__ORDER__BODY_STEP_TO] = {.to_subject = step},
};

static struct entity *find_subject(const struct game *game, const Sl__Order *order)
{
    if (!order->subject_id)
        return creature_find_named(game, order->subject);
    struct entity *entity = entity_find(game->sim, order->subject_id);
    return entity && is_creature(entity) && entity_is_present(entity) ? entity : NULL;
}

static const char *dispatch(struct world *world, const Sl__Order *order)
{
    size_t body = order->body_case;
    struct handler handler = body < COUNT_OF(handlers) ? handlers[body] : (struct handler){0};
    if (handler.to_world)
        return handler.to_world(world, order);
    if (!handler.to_subject)
        return "the order is empty or unknown";
    struct entity *subject = find_subject(world->game, order);
    if (!subject)
        return "nobody in the world has that name; it may have left, died or been removed";
    if (!entity_is_present(subject) && !handler.works_when_absent)
        return "it has not respawned yet";
    return handler.to_subject(world, subject, order);
}

void order_apply(struct world *world, const Sl__Order *order)
{
    bool has_name = is_text(order->subject, MAX_CONTENT_NAME_BYTES);
    const char *error =
        has_name ? dispatch(world, order) : "a name must be printable, and at most 64 bytes";
    if (error) {
        bool is_about_one = has_name && order->body_case != SL__ORDER__BODY_RELOAD &&
                            order->body_case != SL__ORDER__BODY_ANNOUNCE;
        arrput(world->order_errors,
               is_about_one ? format_text("%s: %s", order->subject, error) : copy_text(error));
        arrput(world->failed_orders, world->order_count);
    }
    world->order_count++;
}

void orders_forget_errors(struct world *world)
{
    for (size_t i = 0; i < arrlenu(world->order_errors); i++)
        free(world->order_errors[i]);
    arrfree(world->order_errors);
    arrfree(world->failed_orders);
    world->order_count = 0;
}
