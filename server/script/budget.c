#include "budget.h"

enum {
    STEPS_PER_HOOK = 500,
    MAX_HEAP_BYTES = 64 << 20,

    /* One instruction can compare two strings or copy all of `...`, so both are kept short. */
    MAX_STRING_BYTES = 66 << 10,
    MAX_VARARGS = 256,
};

/* Lua answers a refusal with a full collection, and then asks once more. */
void *budget_allocate(void *user, void *memory, size_t old_bytes, size_t new_bytes)
{
    struct budget *budget = user;
    bool is_string =
        !memory && old_bytes == LUA_TSTRING; /* a new object's type comes as its size */
    if (!memory)
        old_bytes = 0;
    if (new_bytes > old_bytes) {
        size_t gained_bytes = new_bytes - old_bytes;
        bool is_too_much = gained_bytes > (uint64_t)budget->bytes_left;
        if (is_too_much || (is_string && new_bytes > MAX_STRING_BYTES)) {
            budget->overrun = is_too_much ? "it has allocated more memory than one event may"
                                          : "it has made a string of over 64 KiB";
            return NULL;
        }
        budget->is_heap_full = budget->heap_bytes + gained_bytes > MAX_HEAP_BYTES;
        if (budget->is_heap_full)
            return NULL;
        budget->bytes_left -= (int64_t)gained_bytes;
    }
    budget->heap_bytes += new_bytes - old_bytes;
    if (new_bytes > 0)
        return reallocate(memory, new_bytes);
    free(memory);
    return NULL;
}

static void on_count(lua_State *lua, lua_Debug *frame);

static _Noreturn void stop(lua_State *lua)
{
    /* From here on every instruction fails, so that no handler of errors can carry on. */
    lua_sethook(lua, on_count, LUA_MASKCOUNT, 1);
    lua_pushliteral(lua, "stopped");
    lua_error(lua);
    __builtin_unreachable();
}

const char *budget_overrun(const struct budget *budget)
{
    return budget->is_heap_full ? "the scripts hold over 64 MiB, so they start afresh"
                                : budget->overrun;
}

void budget_check(lua_State *lua)
{
    if (budget_overrun(&vm_of(lua)->budget))
        stop(lua);
}

void budget_charge(lua_State *lua, double steps)
{
    struct budget *budget = &vm_of(lua)->budget;
    if (steps > (double)budget->steps_left && !budget->overrun)
        budget->overrun = "it has run for more steps than one event may";
    budget_check(lua);
    if (steps > 0)
        budget->steps_left -= (int64_t)steps;
}

static void on_count(lua_State *lua, lua_Debug *frame)
{
    if (!vm_of(lua)->budget.overrun && lua_getlocal(lua, frame, -(MAX_VARARGS + 1)))
        vm_of(lua)->budget.overrun = "it has passed over 256 values as ...";
    budget_charge(lua, STEPS_PER_HOOK);
}

void budget_renew(struct vm *vm, int event_count)
{
    vm->budget = (struct budget){.steps_left = (int64_t)event_count * STEPS_PER_EVENT,
                                 .bytes_left = (int64_t)event_count * BYTES_PER_EVENT,
                                 .heap_bytes = vm->budget.heap_bytes};
    if (vm->lua)
        lua_sethook(vm->lua, on_count, LUA_MASKCOUNT, STEPS_PER_HOOK);
}
