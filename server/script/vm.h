/* Making a Lua state from the scripts, and calling into it so that no error escapes. */
#pragma once

#include <common/failure.h>

#include "state.h"

/* NULL, with the file and line, when a script fails to load. */
struct vm *vm_load(const struct content *content, const struct script *files, size_t count,
                   struct failure *failure);
void vm_destroy(struct vm *vm);

struct call {
    const struct handler *handler;
    int (*push_arguments)(lua_State *lua, const void *context); /* gives how many */
    const void *context;
    void (*take_result)(lua_State *lua, void *result); /* which is on top; may be NULL */
    void *result;
};

/* Within what is left of the budget. A failure starts with a file and line. */
bool vm_call(struct vm *vm, const struct call *call, struct failure *failure);
