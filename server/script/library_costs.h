/* Makes the standard library pay for its work. Its functions loop in C, where no hook counts. */
#pragma once

#include "state.h"

/* Wraps every function of the libraries that are open. */
void library_charge_costs(lua_State *lua);
