/* Between Lua's values and the game's. Each `check_` raises a Lua error for a wrong argument.
 *
 * An entity in Lua is a light userdata that holds its id, not its address. So it costs no memory,
 * equals itself, works as a key, and is looked up afresh at each use. */
#pragma once

#include "state.h"

/* NULL unless it is a creature in a scene. */
struct entity *find_present(const struct game *game, uint32_t id);
struct entity *find_handle(lua_State *lua, int index);

/* NULL becomes nil. */
void push_entity(lua_State *lua, const struct entity *entity);
void push_entities(lua_State *lua, struct entity_list list);
struct entity *check_entity(lua_State *lua, int index);

/* One in the same scene as `self`. */
struct entity *check_neighbour(lua_State *lua, int index, const struct entity *self);

/* Finite, and within a million of 0. */
float check_real(lua_State *lua, int index);
float check_length(lua_State *lua, int index);
struct vec2 check_point(lua_State *lua, int index); /* two arguments */

/* From 0, and rounded down. */
uint32_t check_amount(lua_State *lua, int index);

/* Printable UTF-8. */
const char *check_text(lua_State *lua, int index, size_t max_bytes);

const struct skill *check_skill(lua_State *lua, int index);
const struct status *check_status(lua_State *lua, int index);
const struct scene_plan *check_scene(lua_State *lua, int index);

void push_value(lua_State *lua, enum property_type type, union property_value value);

/* Text lasts while it is on the stack. */
union property_value check_value(lua_State *lua, int index, const struct property *property);
