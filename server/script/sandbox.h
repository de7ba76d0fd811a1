/* The Lua that scripts get: no file, clock, process or loading of code, nothing that differs from
 * one run to the next, and no way to outlast the budget. */
#pragma once

#include "state.h"

void sandbox_open(lua_State *lua);

/* Pushes the table that scripts have as _ENV. It stands in front of the real globals, and refuses
 * to set one once the scripts have loaded. */
void sandbox_push_environment(lua_State *lua);
