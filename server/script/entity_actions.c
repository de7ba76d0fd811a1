#include "entity_actions.h"

#include <ctype.h>

#include <game/ai_state.h>
#include <game/chat.h>
#include <game/combat.h>
#include <game/creatures.h>
#include <game/events.h>
#include <game/monsters.h>
#include <game/npcs.h>
#include <game/skills.h>
#include <game/statuses.h>
#include <game/travel.h>
#include <proto/text.h>

#include "arguments.h"
#include "budget.h"

enum {
    STEPS_PER_ACTION = 50,
    STEPS_PER_TARGET = 50,
    STEPS_PER_ARRIVAL = 500, /* of an entity in a scene, or at a new place in it */
};

/* The entity whose method this is. */
static struct entity *begin_action(lua_State *lua)
{
    budget_charge(lua, STEPS_PER_ACTION);
    return check_entity(lua, 1);
}

static int push_outcome(lua_State *lua, bool has_happened)
{
    lua_pushboolean(lua, has_happened);
    return 1;
}

/* ---- Combat ---- */

static bool may_hurt(const struct entity *self, const struct entity *target)
{
    return is_alive(target) &&
           (target == self ? combat_can_be_hurt(self) : combat_may_harm(actor_of(self), target));
}

static int damage(lua_State *lua)
{
    struct entity *self = begin_action(lua), *target = check_neighbour(lua, 2, self);
    uint32_t amount = check_amount(lua, 3);
    bool lands = amount > 0 && may_hurt(self, target);
    if (lands)
        combat_damage(actor_of(self), target, amount);
    return push_outcome(lua, lands);
}

static int heal(lua_State *lua)
{
    struct entity *self = begin_action(lua), *target = check_neighbour(lua, 2, self);
    uint32_t amount = check_amount(lua, 3);
    if (is_alive(target))
        combat_heal(actor_of(self), target, amount);
    return push_outcome(lua, is_alive(target));
}

static int apply(lua_State *lua)
{
    struct entity *self = begin_action(lua), *target = check_neighbour(lua, 2, self);
    const struct status *status = check_status(lua, 3);
    bool is_harmful = status->side == SIDE_FOES;
    bool lands = is_harmful ? may_hurt(self, target) : is_alive(target);
    if (lands)
        status_give(target, status, actor_of(self));
    if (lands && is_harmful)
        monster_provoke(target, self, 0);
    return push_outcome(lua, lands);
}

static int end_status(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    status_end(self, check_status(lua, 2));
    return 0;
}

static int set_skills(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    luaL_checktype(lua, 2, LUA_TTABLE);
    size_t count = lua_rawlen(lua, 2);
    luaL_argcheck(lua, count <= MAX_PLAYER_SKILLS, 2, "that is over 1,024 skills");
    const struct skill *skills[MAX_PLAYER_SKILLS];
    for (size_t i = 0; i < count; i++) {
        luaL_argexpected(lua, lua_rawgeti(lua, 2, (lua_Integer)i + 1) == LUA_TSTRING, 2,
                         "list of names");
        skills[i] = check_skill(lua, lua_gettop(lua));
        lua_pop(lua, 1);
    }
    creature_set_skills(self, skills, count);
    return 0;
}

/* As scenarios write it: "out_of_range". */
static int push_refusal(lua_State *lua, enum refusal refusal)
{
    push_outcome(lua, refusal == ACCEPTED);
    if (refusal == ACCEPTED)
        return 1;
    char name[MAX_CONTENT_NAME_BYTES] = "";
    const char *capitals = refusal_name(refusal);
    for (size_t i = 0; capitals[i] && i + 1 < sizeof name; i++)
        name[i] = (char)tolower(capitals[i]);
    lua_pushstring(lua, name);
    return 2;
}

static int cast(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    const struct skill *skill = check_skill(lua, 2);
    struct aim aim = {0};
    struct vec2 point;
    if (lua_type(lua, 3) == LUA_TNUMBER) {
        point = check_point(lua, 3);
        aim.point = &point;
    } else if (!lua_isnoneornil(lua, 3)) {
        aim.target = check_neighbour(lua, 3, self);
    }
    if (!is_alive(self))
        return push_refusal(lua, REFUSED_DEAD);
    if (aim.target && !is_alive(aim.target))
        return push_refusal(lua, REFUSED_NO_SUCH_TARGET);

    const struct sim *sim = sim_of(self);
    uint64_t found_before = sim->totals.found;
    enum refusal refusal = skill_cast(self, skill, aim);
    budget_charge(lua, STEPS_PER_ARRIVAL +
                           (double)(sim->totals.found - found_before) * STEPS_PER_TARGET);
    return push_refusal(lua, refusal);
}

/* ---- Timers ---- */

static int after(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    uint32_t ms = check_amount(lua, 2);
    const char *name = check_text(lua, 3, MAX_CONTENT_NAME_BYTES);
    if (!hash_map_find(vm_of(lua)->handlers[EVENT_TIMER], text_key(name)))
        SCRIPT_ERROR(lua, "no sl.on_timer() handles \"%s\"", name);
    if (!script_timer_start(self, name, ms))
        SCRIPT_ERROR(lua, "an entity has at most %d timers", MAX_SCRIPT_TIMERS);
    return 0;
}

static int cancel(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    script_timer_cancel(self, check_text(lua, 2, MAX_CONTENT_NAME_BYTES));
    return 0;
}

/* ---- Talk ---- */

static struct bytes check_payload(lua_State *lua, int index)
{
    struct bytes payload;
    payload.data = (const uint8_t *)luaL_optlstring(lua, index, "", &payload.size);
    luaL_argcheck(lua, payload.size <= MAX_CALL_PAYLOAD_BYTES, index, "that is over 65,536 bytes");
    budget_charge(lua, (double)payload.size);
    return payload;
}

static int call(lua_State *lua, enum call_audience audience)
{
    const struct entity *self = begin_action(lua);
    const char *name = check_text(lua, 2, MAX_CONTENT_NAME_BYTES);
    struct bytes payload = check_payload(lua, 3);
    lua_Integer level = luaL_optinteger(lua, 4, DETAIL_FAR);
    luaL_argcheck(lua, level >= DETAIL_NEAR && level <= DETAIL_FAR, 4, "a level is from 1 to 3");
    chat_call(self, audience, (enum detail)level, name, payload);
    return 0;
}

static int call_to_all(lua_State *lua)
{
    return call(lua, CALL_ALL);
}

static int call_to_others(lua_State *lua)
{
    return call(lua, CALL_OTHERS);
}

static int call_to_self(lua_State *lua)
{
    const struct entity *self = begin_action(lua);
    const char *name = check_text(lua, 2, MAX_CONTENT_NAME_BYTES);
    chat_call_to(self, self, name, check_payload(lua, 3));
    return 0;
}

static int call_to_one(lua_State *lua)
{
    const struct entity *self = begin_action(lua), *listener = check_entity(lua, 2);
    const char *name = check_text(lua, 3, MAX_CONTENT_NAME_BYTES);
    chat_call_to(self, listener, name, check_payload(lua, 4));
    return 0;
}

static int say(lua_State *lua)
{
    static const char *const names[] = {"near", "scene", "world", NULL};
    static const enum chat_scope scopes[] = {CHAT_NEAR, CHAT_SCENE, CHAT_WORLD};
    const struct entity *self = begin_action(lua);
    const char *text = check_text(lua, 2, MAX_CHAT_BYTES);
    chat_say(self, scopes[luaL_checkoption(lua, 3, "near", names)], text, (struct bytes){0});
    return 0;
}

static int whisper(lua_State *lua)
{
    const struct entity *self = begin_action(lua), *listener = check_entity(lua, 2);
    chat_whisper(self, listener, check_text(lua, 3, MAX_CHAT_BYTES));
    return 0;
}

/* ---- Moving, coming and going ---- */

static int walk_to(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    struct vec2 goal = check_point(lua, 2);
    budget_charge(lua, STEPS_PER_ARRIVAL);
    movement_walk_to(self, goal);
    return 0;
}

static int stop(lua_State *lua)
{
    movement_stop(begin_action(lua));
    return 0;
}

/* e:teleport(x, y [, scene]), or e:teleport(scene) for one of its spawns. */
static int teleport(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    bool has_point = lua_type(lua, 2) != LUA_TSTRING;
    int scene_index = has_point ? 4 : 2;
    struct vec2 point = has_point ? check_point(lua, 2) : self->state.position;
    const struct scene_plan *plan =
        lua_isnoneornil(lua, scene_index) ? plan_of(self) : check_scene(lua, scene_index);

    const struct sim *sim = sim_of(self);
    uint32_t last_id = sim->last_id;
    bool has_gone = travel_to(self, plan, has_point ? &point : NULL);
    /* An instance that opened is paid for, but not so dearly that a large one is out of reach. */
    budget_charge(lua, STEPS_PER_ARRIVAL + fmin((double)(sim->last_id - last_id) * STEPS_PER_TARGET,
                                                STEPS_PER_EVENT / 10.0));
    return push_outcome(lua, has_gone);
}

static int spawn(lua_State *lua)
{
    const struct entity *self = begin_action(lua);
    const char *name = check_text(lua, 2, MAX_CONTENT_NAME_BYTES);
    struct vec2 point = lua_isnoneornil(lua, 3) ? self->state.position : check_point(lua, 3);
    const struct monster_type *monster = content_find_monster(vm_of(lua)->content, name);
    const struct npc_type *npc = content_find_npc(vm_of(lua)->content, name);
    if (!monster && !npc)
        SCRIPT_ERROR(lua, "there is no monster or NPC named \"%s\"", name);
    if (sim_is_full(sim_of(self)))
        SCRIPT_ERROR(lua, "the world is full");
    budget_charge(lua, STEPS_PER_ARRIVAL);

    struct entity *born = monster ? monster_spawn_wild(self->scene, point, NULL, monster)
                                  : npc_spawn(self->scene, point, NULL, npc);
    if (monster)
        monster_of(born)->never_returns = true;
    push_entity(lua, born);
    return 1;
}

/* No rule is under way while a handler runs, so nothing holds a pointer to it. */
static int remove_entity(lua_State *lua)
{
    struct entity *self = begin_action(lua);
    luaL_argcheck(lua, !is_player(self), 1, "a player cannot be removed");
    entity_destroy(self);
    return 0;
}

const luaL_Reg entity_actions[] = {
    {"damage", damage},
    {"heal", heal},
    {"apply", apply},
    {"end_status", end_status},
    {"set_skills", set_skills},
    {"cast", cast},
    {"after", after},
    {"cancel", cancel},
    {"call_all", call_to_all},
    {"call_others", call_to_others},
    {"call_self", call_to_self},
    {"call_to", call_to_one},
    {"say", say},
    {"whisper", whisper},
    {"walk_to", walk_to},
    {"stop", stop},
    {"teleport", teleport},
    {"spawn", spawn},
    {"remove", remove_entity},
    {NULL, NULL},
};
