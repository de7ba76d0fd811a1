#include "vm.h"

#include "budget.h"
#include "entity_type.h"
#include "sandbox.h"
#include "sl_library.h"

enum {
    EVENTS_TO_LOAD = 10, /* the budget for loading all scripts, in events' worth */
    STEPS_PER_CALL = 100,
    MAX_FRAMES_SEARCHED = 8,
};

/* ---- Errors ---- */

/* Where the innermost script stood when it failed. This runs before the stack unwinds, perhaps with
 * no memory left, so it keeps the place in C and allocates nothing. */
static int note_place(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; level < MAX_FRAMES_SEARCHED && lua_getstack(lua, level, &frame); level++) {
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0 && !*vm_of(lua)->failed_at) {
            snprintf(vm_of(lua)->failed_at, sizeof vm_of(lua)->failed_at, "%s:%d", frame.short_src,
                     frame.currentline);
            break;
        }
    }
    return 1;
}

/* Lua calls no message handler when memory runs out. The handler's own first line then serves. */
static void note_handler(struct vm *vm, const struct handler *handler)
{
    lua_Debug function;
    lua_rawgeti(vm->lua, LUA_REGISTRYINDEX, handler->function);
    lua_getinfo(vm->lua, ">S", &function);
    snprintf(vm->failed_at, sizeof vm->failed_at, "%s:%d", function.short_src,
             function.linedefined);
}

/* Pops the error. */
static bool describe_error(struct vm *vm, struct failure *failure)
{
    const char *overrun = budget_overrun(&vm->budget);
    const char *message = lua_type(vm->lua, -1) == LUA_TSTRING ? lua_tostring(vm->lua, -1)
                                                               : "an error that is not text";
    if (overrun)
        failed(failure, "%s: stopped: %s", vm->failed_at, overrun);
    else if (strstr(message, ".lua:"))
        failed(failure, "%s", message);
    else
        failed(failure, "%s: %s", vm->failed_at, message);
    lua_settop(vm->lua, 0);
    return false;
}

/* Neither push can allocate, so nothing here can fail outside the protected call. */
static bool protect(struct vm *vm, lua_CFunction function, const void *context)
{
    *vm->failed_at = '\0';
    lua_pushcfunction(vm->lua, note_place);
    lua_pushcfunction(vm->lua, function);
    lua_pushlightuserdata(vm->lua, (void *)context);
    if (lua_pcall(vm->lua, 1, 0, 1) != LUA_OK)
        return false;
    lua_settop(vm->lua, 0);
    return true;
}

/* ---- Calling ---- */

static int make_call(lua_State *lua)
{
    const struct call *call = lua_touserdata(lua, 1);
    budget_charge(lua, STEPS_PER_CALL);
    luaL_checkstack(lua, MAX_REQUEST_VALUES + 2, NULL);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->handler->function);
    lua_call(lua, call->push_arguments(lua, call->context), 1);
    if (call->take_result)
        call->take_result(lua, call->result);
    return 0;
}

bool vm_call(struct vm *vm, const struct call *call, struct failure *failure)
{
    if (protect(vm, make_call, call))
        return true;
    if (!*vm->failed_at)
        note_handler(vm, call->handler);
    return describe_error(vm, failure);
}

/* ---- Loading ---- */

static int open_libraries(lua_State *lua)
{
    sandbox_open(lua);
    entity_type_open(lua);
    sl_library_open(lua);
    sandbox_push_environment(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, "environment");
    return 0;
}

/* Text only: Lua does not check compiled code, and that could do anything. */
static int run_file(lua_State *lua)
{
    const struct script *file = lua_touserdata(lua, 1);
    const char *chunk_name = lua_pushfstring(lua, "@%s", file->name);
    if (luaL_loadbufferx(lua, file->source, file->size, chunk_name, "t") != LUA_OK)
        lua_error(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, "environment");
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 0);
    return 0;
}

struct vm *vm_load(const struct content *content, const struct script *files, size_t count,
                   struct failure *failure)
{
    struct vm *vm = allocate_zeroed(1, sizeof *vm);
    vm->content = content;
    budget_renew(vm, 1);
    vm->lua = lua_newstate(budget_allocate, &vm->budget);
    *(struct vm **)lua_getextraspace(vm->lua) = vm;
    budget_renew(vm, EVENTS_TO_LOAD);
    if (!protect(vm, open_libraries, NULL))
        abort_out_of_memory();

    for (size_t i = 0; i < count; i++) {
        if (protect(vm, run_file, &files[i]))
            continue;
        if (!*vm->failed_at)
            snprintf(vm->failed_at, sizeof vm->failed_at, "%s", files[i].name);
        describe_error(vm, failure);
        vm_destroy(vm);
        return NULL;
    }
    return vm;
}

static void free_handlers(void *list)
{
    arrfree(((struct handler_list *)list)->handlers);
    free(list);
}

void vm_destroy(struct vm *vm)
{
    lua_close(vm->lua);
    for (size_t kind = 0; kind < EVENT_KIND_COUNT; kind++)
        hash_map_clear(&vm->handlers[kind], free_handlers);
    hash_map_clear(&vm->requests, free);
    free(vm);
}
