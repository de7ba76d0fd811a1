/* The global table `sl`: registering handlers, and what belongs to no entity. */
#pragma once

#include "state.h"

/* The key of a handler for every skill, type or scene. */
#define ANY_KEY "*"

void sl_library_open(lua_State *lua);
