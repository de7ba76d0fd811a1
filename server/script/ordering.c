#include "ordering.h"

#include "budget.h"

enum {
    STEPS_PER_COMPARISON = 4
};

/* ---- Sorting ---- */

/* Whether the value at -2 goes before the one at -1. Pops neither. */
typedef bool (*goes_before)(lua_State *lua);

/* Merges runs of `width` from the list at -2 into the list at -1. */
static void merge_runs(lua_State *lua, lua_Integer count, lua_Integer width, goes_before before)
{
    int from = lua_absindex(lua, -2), to = lua_absindex(lua, -1);
    for (lua_Integer start = 1; start <= count; start += 2 * width) {
        lua_Integer middle = start + width > count + 1 ? count + 1 : start + width;
        lua_Integer end = middle + width > count + 1 ? count + 1 : middle + width;
        for (lua_Integer left = start, right = middle, at = start; at < end; at++) {
            bool takes_right = left == middle;
            if (left < middle && right < end) {
                lua_rawgeti(lua, from, right);
                lua_rawgeti(lua, from, left);
                takes_right = before(lua);
                lua_pop(lua, 2);
            }
            lua_rawgeti(lua, from, takes_right ? right++ : left++);
            lua_rawseti(lua, to, at);
        }
    }
}

/* Replaces the list at -1 with a sorted one. */
static void merge_sort(lua_State *lua, lua_Integer count, goes_before before)
{
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer width = 1; width < count; width *= 2) {
        budget_charge(lua, (double)count * STEPS_PER_COMPARISON);
        merge_runs(lua, count, width, before);
        lua_insert(lua, -2);
    }
    lua_pop(lua, 1);
}

static bool item_goes_before(lua_State *lua)
{
    if (lua_isnil(lua, 2))
        return lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_call(lua, 2, 1);
    bool is_before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return is_before;
}

int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2))
        luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, 1);
    budget_charge(lua, (double)count);
    if (count < 2)
        return 0;
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, -2, i);
    }
    merge_sort(lua, count, item_goes_before);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        lua_seti(lua, 1, i);
    }
    return 0;
}

/* ---- Keys ---- */

static void check_key(lua_State *lua, int index)
{
    if (lua_type(lua, index) > LUA_TSTRING)
        SCRIPT_ERROR(lua, "a table whose keys are tables or functions has no order to go through");
}

static bool key_goes_before(lua_State *lua)
{
    int type = lua_type(lua, -2);
    if (type != lua_type(lua, -1))
        return type < lua_type(lua, -1);
    if (type == LUA_TBOOLEAN)
        return lua_toboolean(lua, -2) < lua_toboolean(lua, -1);
    if (type == LUA_TLIGHTUSERDATA)
        return (uintptr_t)lua_touserdata(lua, -2) < (uintptr_t)lua_touserdata(lua, -1);
    return lua_compare(lua, -2, -1, LUA_OPLT);
}

/* Its upvalues are the table, the sorted keys, and how many of those it has given. */
static int next_sorted(lua_State *lua)
{
    lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++place) != LUA_TNIL) {
        lua_pushinteger(lua, place);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2); /* the loop has cleared it */
    }
    return 1;
}

int ordered_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        check_key(lua, -1);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, 2, ++count);
    }
    budget_charge(lua, (double)count);
    merge_sort(lua, count, key_goes_before);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_sorted, 3);
    return 1;
}

/* The least key after the given one, found by looking at them all. */
int ordered_next(lua_State *lua)
{
    enum {
        TABLE = 1,
        AFTER,
        LEAST,
        KEY
    };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    check_key(lua, AFTER);
    lua_settop(lua, KEY);
    double count = 0;
    for (; lua_next(lua, TABLE); count++) {
        lua_settop(lua, KEY);
        check_key(lua, KEY);
        lua_pushvalue(lua, AFTER);
        lua_pushvalue(lua, KEY);
        bool is_after = key_goes_before(lua);
        lua_pushvalue(lua, LEAST);
        if (is_after && (lua_isnil(lua, LEAST) || key_goes_before(lua)))
            lua_copy(lua, KEY, LEAST);
        lua_settop(lua, KEY);
    }
    budget_charge(lua, count * STEPS_PER_COMPARISON);
    lua_pushvalue(lua, LEAST);
    return lua_isnil(lua, LEAST) || lua_rawget(lua, TABLE) == LUA_TNIL ? 1 : 2;
}
