/* One table holds every member by name: a method as its function, a property as its index, and a
 * built-in field as -1 less its place below. Properties go in last, so a game's own name wins over
 * a method that a later release adds. */
#include "entity_type.h"

#include <game/buffs.h>
#include <game/combat.h>
#include <game/creatures.h>
#include <game/saves.h>
#include <game/statuses.h>
#include <proto/heading.h>

#include "arguments.h"
#include "budget.h"
#include "entity_actions.h"
#include "entity_queries.h"

enum {
    VALUE = 3, /* where __newindex has the new value */
    STEPS_PER_WRITE = 20,
};

enum field {
    FIELD_ID,
    FIELD_NAME,
    FIELD_KIND,
    FIELD_TYPE,
    FIELD_SCENE,
    FIELD_GUILD,
    FIELD_X,
    FIELD_Y,
    FIELD_FACING,
    FIELD_HP,
    FIELD_MAX_HP,
    FIELD_DEFENCE,
    FIELD_SPEED,
    FIELD_LOOK,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {
    "id", "name",   "kind", "type",   "scene",   "guild", "x",
    "y",  "facing", "hp",   "max_hp", "defence", "speed", "look"};

static void push_field(lua_State *lua, const struct entity *entity, enum field field)
{
    static const char *const kinds[] = {
        [KIND_PLAYER] = "player", [KIND_MONSTER] = "monster", [KIND_NPC] = "npc"};
    const struct entity_state *state = &entity->state;
    const char *guild = "";
    switch (field) {
    case FIELD_ID:
        lua_pushinteger(lua, state->id);
        break;
    case FIELD_NAME:
        lua_pushstring(lua, state->name);
        break;
    case FIELD_KIND:
        lua_pushstring(lua, kinds[state->kind]);
        break;
    case FIELD_TYPE:
        lua_pushstring(lua, creature_type_name(entity));
        break;
    case FIELD_SCENE:
        lua_pushstring(lua, plan_of(entity)->name);
        break;
    case FIELD_GUILD:
        if (is_player(entity))
            guild = social_guild_name(game_of(entity)->social, state->player_id);
        lua_pushstring(lua, *guild ? guild : NULL);
        break;
    case FIELD_X:
        lua_pushnumber(lua, state->position.x);
        break;
    case FIELD_Y:
        lua_pushnumber(lua, state->position.y);
        break;
    case FIELD_FACING:
        lua_pushnumber(lua, heading_to_degrees(movement_facing(entity)));
        break;
    case FIELD_HP:
        lua_pushinteger(lua, state->hp);
        break;
    case FIELD_MAX_HP:
        lua_pushinteger(lua, state->max_hp);
        break;
    case FIELD_DEFENCE:
        lua_pushinteger(lua, creature_of(entity)->defence);
        break;
    case FIELD_SPEED:
        lua_pushnumber(lua, creature_of(entity)->base_speed_m_s);
        break;
    default:
        lua_pushinteger(lua, state->look);
    }
}

/* Health below 0 is 0, so that `e.hp = e.hp - 500` kills. */
static void set_health(lua_State *lua, struct entity *entity)
{
    uint32_t hp = luaL_checknumber(lua, VALUE) < 0 ? 0 : check_amount(lua, VALUE);
    if (hp == 0 && entity->state.kind == KIND_NPC)
        SCRIPT_ERROR(lua, "an NPC cannot die");
    combat_set_hp(entity, hp < entity->state.max_hp ? hp : entity->state.max_hp);
}

static void set_field(lua_State *lua, struct entity *entity, enum field field)
{
    switch (field) {
    case FIELD_FACING:
        movement_face(entity, heading_from_degrees(check_real(lua, VALUE)));
        break;
    case FIELD_HP:
        set_health(lua, entity);
        break;
    case FIELD_MAX_HP:
        if (check_amount(lua, VALUE) == 0)
            SCRIPT_ERROR(lua, "max_hp must be at least 1");
        combat_set_max_hp(entity, check_amount(lua, VALUE));
        break;
    case FIELD_DEFENCE:
        creature_of(entity)->defence = check_amount(lua, VALUE);
        break;
    case FIELD_SPEED:
        creature_of(entity)->base_speed_m_s = check_length(lua, VALUE);
        statuses_refresh(entity);
        break;
    case FIELD_LOOK:
        creature_of(entity)->own_look = check_amount(lua, VALUE);
        buffs_refresh(entity);
        break;
    default:
        SCRIPT_ERROR(lua, "an entity's %s cannot be set", field_names[field]);
    }
}

/* Players whom one handler changes go into one save, or a crash could keep half of a trade. */
static void save_with_others(struct vm *vm, struct entity *player)
{
    struct entity *other = player_find(vm->game, vm->changed_player_id);
    if (other && other != player) {
        saves_include(other);
        saves_include(player);
    }
    vm->changed_player_id = player->state.player_id;
}

static void set_property(lua_State *lua, struct entity *entity, uint32_t index)
{
    const struct property *property = &vm_of(lua)->content->properties[index];
    property_set(entity, index, check_value(lua, VALUE, property));
    if (property->is_saved && is_player(entity))
        save_with_others(vm_of(lua), entity);
}

/* Pushes the member that the key names. */
static int find_member(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TNIL)
        SCRIPT_ERROR(lua, "an entity has no \"%s\"; a property needs a row in properties.csv",
                     lua_isstring(lua, 2) ? lua_tostring(lua, 2) : luaL_typename(lua, 2));
    return type;
}

static int get_member(lua_State *lua)
{
    if (find_member(lua) == LUA_TFUNCTION)
        return 1;
    lua_Integer member = lua_tointeger(lua, -1);
    const struct entity *entity = check_entity(lua, 1);
    if (member < 0)
        push_field(lua, entity, (enum field)(-1 - member));
    else
        push_value(lua, vm_of(lua)->content->properties[member].type,
                   property_get(entity, (uint32_t)member));
    return 1;
}

static int set_member(lua_State *lua)
{
    if (find_member(lua) == LUA_TFUNCTION)
        SCRIPT_ERROR(lua, "%s is a method, and cannot be set", lua_tostring(lua, 2));
    lua_Integer member = lua_tointeger(lua, -1);
    struct entity *entity = check_entity(lua, 1);
    budget_charge(lua, STEPS_PER_WRITE);
    if (member < 0)
        set_field(lua, entity, (enum field)(-1 - member));
    else
        set_property(lua, entity, (uint32_t)member);
    return 0;
}

static int describe(lua_State *lua)
{
    const struct entity *entity = find_handle(lua, 1);
    lua_pushstring(lua, entity ? entity->state.name : "an entity that has gone");
    return 1;
}

static void push_members(lua_State *lua)
{
    const struct content *content = vm_of(lua)->content;
    lua_newtable(lua);
    luaL_setfuncs(lua, entity_queries, 0);
    luaL_setfuncs(lua, entity_actions, 0);
    for (int field = 0; field < FIELD_COUNT; field++) {
        lua_pushinteger(lua, -1 - field);
        lua_setfield(lua, -2, field_names[field]);
    }
    for (size_t i = 0; i < content->property_count; i++) {
        lua_pushinteger(lua, (lua_Integer)i);
        lua_setfield(lua, -2, content->properties[i].name);
    }
}

/* All light userdata share one metatable. */
void entity_type_open(lua_State *lua)
{
    static const luaL_Reg metamethods[] = {{"__index", get_member},
                                           {"__newindex", set_member},
                                           {"__tostring", describe},
                                           {NULL, NULL}};
    lua_pushlightuserdata(lua, NULL);
    lua_newtable(lua);
    push_members(lua);
    luaL_setfuncs(lua, metamethods, 1);
    lua_pushliteral(lua, "entity");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
