/* What stops a script that runs away. It counts steps and bytes, never time, so a replay stops at
 * the same place. A step is one Lua instruction, and calls into C are charged what they cost. */
#pragma once

#include "state.h"

/* For one event or request, with all the handlers that it sets off. */
enum {
    STEPS_PER_EVENT = 1000000,
    BYTES_PER_EVENT = 16 << 20,
};

/* Lua's allocator. `user` is the budget. */
void *budget_allocate(void *user, void *memory, size_t old_bytes, size_t new_bytes);

/* Resets the budget to `event_count` times the limits of one event. */
void budget_renew(struct vm *vm, int event_count);

/* Why the script must stop, or NULL. */
const char *budget_overrun(const struct budget *budget);

/* Each raises an error once the budget is spent. */
void budget_charge(lua_State *lua, double steps);
void budget_check(lua_State *lua);
