/* An entity's methods that only look: who is where, and who sees whom. */
#pragma once

#include "state.h"

extern const luaL_Reg entity_queries[];
