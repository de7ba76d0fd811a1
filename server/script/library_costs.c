#include "library_costs.h"

#include "budget.h"
#include "pattern_cost.h"

enum {
    BYTES_PER_STEP = 8
};

/* A wrapper's upvalues. */
enum {
    REAL_FUNCTION = 1,
    EXTRA_COST,
    REAL_GSUB,
};

enum extra_cost {
    COST_NOTHING,
    COST_REPEAT,
    COST_FIND,
    COST_MATCH,
    COST_MATCH_ANYWHERE,
    COST_INSERT,
    COST_REMOVE,
    COST_MOVE,
    COST_CONCAT,
    COST_UNPACK,
};

static const struct {
    const char *library, *name;
    enum extra_cost cost;
} extra_costs[] = {
    {"string", "rep", COST_REPEAT},
    {"string", "find", COST_FIND},
    {"string", "match", COST_MATCH},
    {"string", "gsub", COST_MATCH},
    {"string", "gmatch", COST_MATCH_ANYWHERE},
    {"table", "insert", COST_INSERT},
    {"table", "remove", COST_REMOVE},
    {"table", "move", COST_MOVE},
    {"table", "concat", COST_CONCAT},
    {"table", "unpack", COST_UNPACK},
};

static double number_or(lua_State *lua, int index, double absent)
{
    return lua_isnoneornil(lua, index) ? absent : (double)luaL_checkinteger(lua, index);
}

static double length_of_list(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    return (double)luaL_len(lua, 1);
}

/* Of the optional first and last index that start at that argument. */
static double span_of_list(lua_State *lua, int index)
{
    return number_or(lua, index + 1, length_of_list(lua)) - number_or(lua, index, 1);
}

static double extra_steps(lua_State *lua, enum extra_cost cost)
{
    lua_CFunction gsub = lua_tocfunction(lua, lua_upvalueindex(REAL_GSUB));
    switch (cost) {
    case COST_REPEAT:
        return number_or(lua, 2, 0);
    case COST_FIND:
        if (lua_toboolean(lua, 4)) /* a plain search */
            return (double)lua_rawlen(lua, 1) * (double)lua_rawlen(lua, 2) / 64;
        pattern_charge(lua, gsub, true);
        return 0;
    case COST_MATCH:
    case COST_MATCH_ANYWHERE:
        pattern_charge(lua, gsub, cost == COST_MATCH);
        return 0;
    case COST_INSERT: /* which moves nothing when it appends */
        return lua_gettop(lua) > 2 ? length_of_list(lua) - number_or(lua, 2, 1) : 0;
    case COST_REMOVE:
        return length_of_list(lua) - number_or(lua, 2, length_of_list(lua));
    case COST_MOVE:
        return number_or(lua, 3, 0) - number_or(lua, 2, 0);
    case COST_CONCAT:
        return span_of_list(lua, 3);
    case COST_UNPACK:
        return span_of_list(lua, 2);
    default:
        return 0;
    }
}

static double steps_of_values(lua_State *lua, int first, int last)
{
    double steps = 0;
    for (int i = first; i <= last; i++)
        steps +=
            1 + (lua_type(lua, i) == LUA_TSTRING ? (double)lua_rawlen(lua, i) / BYTES_PER_STEP : 0);
    return steps;
}

/* Every call pays for the text that goes in and comes out, and some pay more. */
static int call_and_charge(lua_State *lua)
{
    enum extra_cost cost = (enum extra_cost)lua_tointeger(lua, lua_upvalueindex(EXTRA_COST));
    budget_charge(lua, steps_of_values(lua, 1, lua_gettop(lua)));
    budget_charge(lua, extra_steps(lua, cost));
    int count = lua_tocfunction(lua, lua_upvalueindex(REAL_FUNCTION))(lua);
    budget_charge(lua, steps_of_values(lua, lua_gettop(lua) - count + 1, lua_gettop(lua)));
    return count;
}

static enum extra_cost extra_cost_of(const char *library, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(extra_costs); i++)
        if (strcmp(extra_costs[i].library, library) == 0 && strcmp(extra_costs[i].name, name) == 0)
            return extra_costs[i].cost;
    return COST_NOTHING;
}

/* None of these libraries' functions has upvalues, so a wrapper can call it as plain C. */
static void wrap_library(lua_State *lua, const char *library, lua_CFunction gsub)
{
    lua_getglobal(lua, library);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        if (!lua_iscfunction(lua, -1)) {
            lua_pop(lua, 1);
            continue;
        }
        const char *name = lua_tostring(lua, -2);
        lua_pushinteger(lua, extra_cost_of(library, name));
        lua_pushcfunction(lua, gsub);
        lua_pushcclosure(lua, call_and_charge, 3);
        lua_setfield(lua, -3, name);
    }
    lua_pop(lua, 1);
}

void library_charge_costs(lua_State *lua)
{
    lua_getglobal(lua, "string");
    lua_getfield(lua, -1, "gsub");
    lua_CFunction gsub = lua_tocfunction(lua, -1);
    lua_pop(lua, 2);
    static const char *const libraries[] = {"_G", "string", "table", "utf8"};
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        wrap_library(lua, libraries[i], gsub);
}
