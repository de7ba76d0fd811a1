#include "sl_library.h"

#include <game/chat.h>
#include <game/creatures.h>
#include <proto/text.h>

#include "arguments.h"
#include "budget.h"

enum {
    STEPS_PER_HANDLER = 200 /* which also bounds how many there can be */
};

/* ---- Registering ---- */

/* Each gives the name as the tables spell it, so that a slip shows when the scripts load. */

static const char *check_skill_key(lua_State *lua)
{
    return check_skill(lua, 1)->name;
}

static const char *check_scene_key(lua_State *lua)
{
    return check_scene(lua, 1)->name;
}

static const char *check_name_key(lua_State *lua)
{
    return check_text(lua, 1, MAX_CONTENT_NAME_BYTES);
}

/* "monster" and "npc" are the types of those that a scenario makes without one. */
static const char *check_type_key(lua_State *lua)
{
    const char *name = check_name_key(lua);
    const struct monster_type *monster = content_find_monster(vm_of(lua)->content, name);
    const struct npc_type *npc = content_find_npc(vm_of(lua)->content, name);
    if (monster || npc)
        return monster ? monster->name : npc->name;
    if (strcmp(name, "player") != 0 && strcmp(name, "monster") != 0 && strcmp(name, "npc") != 0)
        SCRIPT_ERROR(lua, "there is no monster or NPC named \"%s\"", name);
    return name;
}

static const struct registration {
    const char *name;
    const char *(*check_key)(lua_State *lua); /* NULL when it takes none */
} registrations[EVENT_KIND_COUNT] = {
    [EVENT_HIT] = {"on_hit", check_skill_key},      [EVENT_LAND] = {"on_land", check_skill_key},
    [EVENT_DAMAGE] = {"on_damage", check_type_key}, [EVENT_DEATH] = {"on_death", check_type_key},
    [EVENT_SPAWN] = {"on_spawn", check_type_key},   [EVENT_RESET] = {"on_reset", check_type_key},
    [EVENT_TIMER] = {"on_timer", check_name_key},   [EVENT_LOGIN] = {"on_login", NULL},
    [EVENT_ENTER] = {"on_enter", check_scene_key},  [EVENT_TALK] = {"on_talk", check_type_key},
};

static struct handler check_handler(lua_State *lua, int index)
{
    if (vm_of(lua)->game)
        SCRIPT_ERROR(lua, "handlers are registered while scripts load, not in a handler");
    luaL_argexpected(lua, lua_isfunction(lua, index) && !lua_iscfunction(lua, index), index,
                     "a Lua function");
    budget_charge(lua, STEPS_PER_HANDLER);
    lua_pushvalue(lua, index);
    return (struct handler){.function = luaL_ref(lua, LUA_REGISTRYINDEX)};
}

/* Its upvalue is the kind of event. */
static int on_event(lua_State *lua)
{
    lua_Integer kind = lua_tointeger(lua, lua_upvalueindex(1));
    const struct registration *registration = &registrations[kind];
    const char *key = "";
    if (registration->check_key)
        key = strcmp(check_name_key(lua), ANY_KEY) == 0 ? ANY_KEY : registration->check_key(lua);
    struct handler handler = check_handler(lua, registration->check_key ? 2 : 1);

    struct hash_map **lists = &vm_of(lua)->handlers[kind];
    struct handler_list *list = hash_map_find(*lists, text_key(key));
    if (!list) {
        list = allocate_zeroed(1, sizeof *list);
        hash_map_add(lists, text_key(key), list);
    }
    arrput(list->handlers, handler);
    return 0;
}

static struct request_type check_request_type(lua_State *lua)
{
    static const char *const names[] = {[PROPERTY_INT] = "int",
                                        [PROPERTY_FLOAT] = "float",
                                        [PROPERTY_BOOL] = "bool",
                                        [PROPERTY_TEXT] = "text"};
    luaL_checktype(lua, 2, LUA_TTABLE);
    struct request_type type = {.count = lua_rawlen(lua, 2)};
    luaL_argcheck(lua, type.count <= MAX_REQUEST_VALUES, 2, "that is over 16 arguments");
    for (size_t i = 0; i < type.count; i++) {
        bool is_text = lua_rawgeti(lua, 2, (lua_Integer)i + 1) == LUA_TSTRING;
        size_t found = 0;
        while (found < COUNT_OF(names) &&
               !(is_text && strcmp(names[found], lua_tostring(lua, -1)) == 0))
            found++;
        luaL_argcheck(lua, found < COUNT_OF(names), 2, "a type is int, float, bool or text");
        type.types[i] = (enum property_type)found;
        lua_pop(lua, 1);
    }
    return type;
}

static int on_request(lua_State *lua)
{
    const char *name = check_name_key(lua);
    struct request_handler request = {.type = check_request_type(lua)};
    request.handler = check_handler(lua, 3);
    if (hash_map_find(vm_of(lua)->requests, text_key(name)))
        SCRIPT_ERROR(lua, "the request \"%s\" has a handler already", name);
    hash_map_add(&vm_of(lua)->requests, text_key(name), copy_bytes(&request, sizeof request));
    return 0;
}

/* ---- The rest ---- */

static int exists(lua_State *lua)
{
    lua_pushboolean(lua, lua_islightuserdata(lua, 1) && find_handle(lua, 1));
    return 1;
}

static int find_entity(lua_State *lua)
{
    lua_Integer id = luaL_checkinteger(lua, 1);
    struct game *game = running_game(lua);
    push_entity(lua, id > 0 && id <= UINT32_MAX ? find_present(game, (uint32_t)id) : NULL);
    return 1;
}

static int find_player(lua_State *lua)
{
    struct bytes name;
    name.data = (const uint8_t *)luaL_checklstring(lua, 1, &name.size);
    budget_charge(lua, STEPS_PER_HANDLER);
    push_entity(lua, player_find_name(running_game(lua), name));
    return 1;
}

static int announce(lua_State *lua)
{
    budget_charge(lua, STEPS_PER_HANDLER);
    chat_announce(running_game(lua), check_text(lua, 1, MAX_CHAT_BYTES));
    return 0;
}

static int now_ms(lua_State *lua)
{
    const struct sim *sim = running_game(lua)->sim;
    lua_pushinteger(lua, (lua_Integer)sim->tick * 1000 / sim->options.tick_hz);
    return 1;
}

void sl_library_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"on_request", on_request},
        {"exists", exists},
        {"entity", find_entity},
        {"player", find_player},
        {"announce", announce},
        {"now_ms", now_ms},
        {NULL, NULL},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        lua_pushinteger(lua, kind);
        lua_pushcclosure(lua, on_event, 1);
        lua_setfield(lua, -2, registrations[kind].name);
    }
    lua_setglobal(lua, "sl");
}
