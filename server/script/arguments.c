#include "arguments.h"

#include <proto/text.h>

#include "budget.h"

enum {
    STEPS_PER_LOOKUP = 8
};

static const double largest_real = 1e6;

/* ---- Entities ---- */

struct entity *find_present(const struct game *game, uint32_t id)
{
    struct entity *entity = id ? entity_find(game->sim, id) : NULL;
    return entity && entity_is_present(entity) && is_creature(entity) ? entity : NULL;
}

struct entity *find_handle(lua_State *lua, int index)
{
    budget_charge(lua, STEPS_PER_LOOKUP);
    return find_present(running_game(lua), (uint32_t)(uintptr_t)lua_touserdata(lua, index));
}

void push_entity(lua_State *lua, const struct entity *entity)
{
    if (entity) /* NOLINTNEXTLINE(performance-no-int-to-ptr): never followed */
        lua_pushlightuserdata(lua, (void *)(uintptr_t)entity->state.id);
    else
        lua_pushnil(lua);
}

void push_entities(lua_State *lua, struct entity_list list)
{
    lua_createtable(lua, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++) {
        push_entity(lua, list.items[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

struct entity *check_entity(lua_State *lua, int index)
{
    luaL_argexpected(lua, lua_islightuserdata(lua, index), index, "entity");
    struct entity *entity = find_handle(lua, index);
    if (!entity)
        SCRIPT_ERROR(lua, "that entity has gone; sl.exists() tells");
    return entity;
}

struct entity *check_neighbour(lua_State *lua, int index, const struct entity *self)
{
    struct entity *entity = check_entity(lua, index);
    luaL_argcheck(lua, entity->scene == self->scene, index, "it is in another scene");
    return entity;
}

/* ---- Numbers and text ---- */

float check_real(lua_State *lua, int index)
{
    lua_Number number = luaL_checknumber(lua, index);
    luaL_argcheck(lua, fabs(number) <= largest_real, index, "it must be within 1,000,000 of 0");
    return (float)number;
}

float check_length(lua_State *lua, int index)
{
    float length = check_real(lua, index);
    luaL_argcheck(lua, length >= 0, index, "it must not be negative");
    return length;
}

struct vec2 check_point(lua_State *lua, int index)
{
    float x = check_real(lua, index);
    return (struct vec2){x, check_real(lua, index + 1)};
}

uint32_t check_amount(lua_State *lua, int index)
{
    lua_Number number = luaL_checknumber(lua, index);
    luaL_argcheck(lua, number >= 0 && number <= UINT32_MAX, index,
                  "it must be from 0 to 4,294,967,295");
    return (uint32_t)number;
}

const char *check_text(lua_State *lua, int index, size_t max_bytes)
{
    size_t size;
    const char *text = luaL_checklstring(lua, index, &size);
    if (size > max_bytes || !text_is_printable((struct bytes){(const uint8_t *)text, size}))
        luaL_argerror(
            lua, index,
            lua_pushfstring(lua, "it must be printable, and at most %d bytes", (int)max_bytes));
    budget_charge(lua, (double)size);
    return text;
}

/* ---- Rows of the tables ---- */

static const char *check_name(lua_State *lua, int index)
{
    return check_text(lua, index, MAX_CONTENT_NAME_BYTES);
}

static const void *if_found(lua_State *lua, int index, const char *what, const void *row)
{
    if (!row)
        SCRIPT_ERROR(lua, "there is no %s named \"%s\"", what, lua_tostring(lua, index));
    return row;
}

const struct skill *check_skill(lua_State *lua, int index)
{
    return if_found(lua, index, "skill",
                    content_find_skill(vm_of(lua)->content, check_name(lua, index)));
}

const struct status *check_status(lua_State *lua, int index)
{
    return if_found(lua, index, "status",
                    content_find_status(vm_of(lua)->content, check_name(lua, index)));
}

const struct scene_plan *check_scene(lua_State *lua, int index)
{
    return if_found(lua, index, "scene",
                    content_find_scene(vm_of(lua)->content, check_name(lua, index)));
}

/* ---- Properties ---- */

void push_value(lua_State *lua, enum property_type type, union property_value value)
{
    if (type == PROPERTY_INT)
        lua_pushinteger(lua, value.integer);
    else if (type == PROPERTY_FLOAT)
        lua_pushnumber(lua, value.number);
    else if (type == PROPERTY_BOOL)
        lua_pushboolean(lua, value.integer != 0);
    else
        lua_pushstring(lua, value.text);
}

union property_value check_value(lua_State *lua, int index, const struct property *property)
{
    static const char *const needs[] = {[PROPERTY_INT] =
                                            "a whole number (// and math.floor give one)",
                                        [PROPERTY_FLOAT] = "a finite number",
                                        [PROPERTY_BOOL] = "true or false",
                                        [PROPERTY_TEXT] = "UTF-8 text of at most 256 bytes"};
    union property_value value = {0};
    int is_right = false, type = lua_type(lua, index);
    size_t size;
    if (property->type == PROPERTY_INT && type == LUA_TNUMBER) {
        value.integer = lua_tointegerx(lua, index, &is_right);
    } else if (property->type == PROPERTY_FLOAT && type == LUA_TNUMBER) {
        value.number = lua_tonumber(lua, index);
        is_right = isfinite(value.number);
    } else if (property->type == PROPERTY_BOOL) {
        value.integer = lua_toboolean(lua, index);
        is_right = type == LUA_TBOOLEAN;
    } else if (property->type == PROPERTY_TEXT && type == LUA_TSTRING) {
        value.text = lua_tolstring(lua, index, &size);
        is_right = size <= MAX_PROPERTY_TEXT_BYTES &&
                   text_is_utf8((struct bytes){(const uint8_t *)value.text, size});
    }
    if (!is_right)
        SCRIPT_ERROR(lua, "%s must be %s", property->name, needs[property->type]);
    return value;
}
