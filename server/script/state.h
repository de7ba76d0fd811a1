/* One Lua state with all scripts loaded into it. A reload makes another. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include <game/types.h>
#include <script/request.h>

struct handler {
    int function; /* a reference in Lua's registry */
    uint32_t overrun_tick, overrun_count;
};

struct request_handler {
    struct handler handler;
    struct request_type type;
};

struct budget {
    int64_t steps_left, bytes_left;
    size_t heap_bytes;
    const char *overrun; /* why the script must stop; NULL until it must */
    bool is_heap_full;
};

/* What scripts print, and how they fail. Lines are growable arrays of owned text. */
struct script_log {
    struct game *game;
    char **lines;            /* of this tick */
    struct hash_map *errors; /* logged in this period */
    uint32_t line_count;     /* in this period */
    uint32_t period_end_tick;
};

struct vm {
    lua_State *lua;
    const struct content *content;
    struct budget budget;
    char failed_at[LUA_IDSIZE + 16]; /* the file and line of the last error */

    /* Each is NULL while the scripts load. */
    struct game *game;
    struct script_log *log;
    struct scene_handle scene;  /* of the running handler's entity, whose random numbers it draws */
    uint32_t changed_player_id; /* the last whose saved property that handler set; or 0 */

    struct hash_map *handlers[EVENT_KIND_COUNT]; /* by key: a `struct handler_list` */
    struct hash_map *requests;                   /* by name: a `struct request_handler` */
};

struct handler_list {
    struct handler *handlers; /* a growable array, in the order of loading */
};

static inline struct vm *vm_of(lua_State *lua)
{
    return *(struct vm **)lua_getextraspace(lua);
}

/* Raises a Lua error that names the script's line. Unlike luaL_error(), the compiler knows that it
 * does not return. The format is lua_pushfstring()'s. */
#define SCRIPT_ERROR(lua, ...) (luaL_error(lua, __VA_ARGS__), __builtin_unreachable())

static inline struct game *running_game(lua_State *lua)
{
    if (!vm_of(lua)->game)
        SCRIPT_ERROR(lua, "this can be called only in a handler, not while scripts load");
    return vm_of(lua)->game;
}
