/* Lua's own pairs(), next() and table.sort() go in an order that changes from run to run, which no
 * replay could repeat. These go in one order always. */
#pragma once

#include "state.h"

/* By key: false, true, entities by id, numbers, then text. Any other kind of key is an error. */
int ordered_pairs(lua_State *lua);
int ordered_next(lua_State *lua);

/* Items that compare equal keep their order. */
int stable_sort(lua_State *lua);
