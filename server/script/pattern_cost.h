/* Lua matches patterns by backtracking, in C, where no hook can stop it: "a*a*a*a*a*b" takes a
 * second on 100 bytes. So a match is paid for first, by counting the ways that it could try. */
#pragma once

#include "state.h"

/* Spends the most that matching the pattern at stack index 2 to the text at index 1 can cost.
 * `gsub` is the library's own, which says what a class matches. */
void pattern_charge(lua_State *lua, lua_CFunction gsub, bool may_be_anchored);
