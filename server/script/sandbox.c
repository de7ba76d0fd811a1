#include "sandbox.h"

#include <lualib.h>

#include "budget.h"
#include "library_costs.h"
#include "ordering.h"
#include "script_log.h"

enum {
    STEPS_PER_PRINT = 200
};

/* ---- Text without addresses ---- */

/* Pushes it, as luaL_tolstring() does. */
static void push_as_text(lua_State *lua, int index)
{
    int type = lua_type(lua, index);
    bool has_address = type == LUA_TTABLE || type == LUA_TFUNCTION;
    if (has_address && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
        lua_pushstring(lua, lua_typename(lua, type));
        return;
    }
    lua_pop(lua, has_address ? 1 : 0);
    luaL_tolstring(lua, index, NULL);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    push_as_text(lua, 1);
    return 1;
}

static int call_real_function(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static int format(lua_State *lua)
{
    size_t size;
    const char *at = luaL_checklstring(lua, 1, &size), *end = at + size;
    for (; at < end; at++) {
        if (*at != '%')
            continue;
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at == 'p')
            SCRIPT_ERROR(lua, "an address would differ in a replay, so there is no %%p");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) > LUA_TSTRING) {
            push_as_text(lua, i);
            lua_replace(lua, i);
        }
    }
    return call_real_function(lua);
}

static int print(lua_State *lua)
{
    int count = lua_gettop(lua);
    budget_charge(lua, STEPS_PER_PRINT);
    luaL_where(lua, 1);
    for (int i = 1; i <= count; i++) {
        lua_pushstring(lua, i > 1 ? " " : "");
        push_as_text(lua, i);
        lua_concat(lua, 3);
    }
    if (vm_of(lua)->log)
        script_log_print(vm_of(lua)->log, lua_tostring(lua, -1));
    return 0;
}

/* ---- No way round the budget ---- */

static int protected_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_pushboolean(lua, true);
    lua_insert(lua, 1);
    if (lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0) != LUA_OK) {
        budget_check(lua);
        lua_pushboolean(lua, false);
        lua_replace(lua, 1);
    }
    return lua_gettop(lua);
}

/* No hook runs in a finaliser, a weak table empties when the collector pleases, and a length that
 * changes its mind would undercharge the table library. */
static int set_metatable(lua_State *lua)
{
    static const char *const refused[] = {"__gc", "__mode", "__len"};
    for (size_t i = 0; i < COUNT_OF(refused) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            SCRIPT_ERROR(lua, "a metatable may not have %s", refused[i]);
        lua_pop(lua, 1);
    }
    return call_real_function(lua);
}

/* ---- The scene's random numbers ---- */

static int random_number(lua_State *lua)
{
    struct scene *scene = scene_find(running_game(lua)->sim, vm_of(lua)->scene);
    if (!scene)
        SCRIPT_ERROR(lua, "this handler's scene has closed");
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, (lua_Number)(rng_next(&scene->rng) >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, low <= high, count > 1 ? 2 : 1, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1, drawn = rng_next(&scene->rng);
    uint64_t result = (uint64_t)low + (span ? drawn % span : drawn);
    lua_pushinteger(lua, (lua_Integer)result);
    return 1;
}

/* ---- Globals ---- */

static int set_global(lua_State *lua)
{
    if (vm_of(lua)->game) {
        push_as_text(lua, 2);
        SCRIPT_ERROR(lua, "the global %s cannot be set in a handler; use a local, or a property",
                     lua_tostring(lua, -1));
    }
    lua_pushglobaltable(lua);
    lua_replace(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

static void lock_metatable(lua_State *lua)
{
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void sandbox_push_environment(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, set_global);
    lua_setfield(lua, -2, "__newindex");
    lock_metatable(lua);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, "_G");
}

/* With no function, the name is taken away. A new one gets the old as its upvalue. */
static const struct {
    const char *library, *name;
    lua_CFunction function;
} changes[] = {
    {"_G", "dofile", NULL},
    {"_G", "loadfile", NULL},
    {"_G", "load", NULL},
    {"_G", "collectgarbage", NULL},
    {"_G", "rawset", NULL},
    {"_G", "warn", NULL},
    {"_G", "xpcall", NULL}, /* its handler would run with the hook switched off */
    {"string", "dump", NULL},
    {"math", "randomseed", NULL},
    {"_G", "pcall", protected_call},
    {"_G", "setmetatable", set_metatable},
    {"_G", "pairs", ordered_pairs},
    {"_G", "next", ordered_next},
    {"_G", "print", print},
    {"_G", "tostring", to_string},
    {"string", "format", format},
    {"table", "sort", stable_sort},
    {"math", "random", random_number},
};

void sandbox_open(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},
                                         {"string", luaopen_string},
                                         {"table", luaopen_table},
                                         {"math", luaopen_math},
                                         {"utf8", luaopen_utf8}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    library_charge_costs(lua);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        lua_getglobal(lua, changes[i].library);
        if (changes[i].function) {
            lua_getfield(lua, -1, changes[i].name);
            lua_pushcclosure(lua, changes[i].function, 1);
        } else {
            lua_pushnil(lua);
        }
        lua_setfield(lua, -2, changes[i].name);
        lua_pop(lua, 1);
    }
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lock_metatable(lua);
    lua_pop(lua, 2);
}
