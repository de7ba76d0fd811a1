/* An entity's methods that change the game. */
#pragma once

#include "state.h"

extern const luaL_Reg entity_actions[];
