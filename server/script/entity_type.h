/* What `e.name`, `e.mana = 5` and `e:method()` mean for an entity. */
#pragma once

#include "state.h"

void entity_type_open(lua_State *lua);
