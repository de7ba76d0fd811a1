#include <script/scripts.h>

#include <proto/text.h>

#include "arguments.h"
#include "budget.h"
#include "script_log.h"
#include "sl_library.h"
#include "vm.h"

enum {
    /* A handler that passes its budget this often is skipped for the rest of the tick. */
    MAX_OVERRUNS_PER_TICK = 3,

    /* A player whose request did so has its requests refused for this long. */
    REQUEST_PENALTY_MS = 10000,

    MAX_DETAIL_BYTES = 256,
};

struct scripts {
    struct game *game;
    struct vm *vm;        /* NULL when there are no scripts */
    struct script *files; /* copies, in a growable array */
    struct script_log log;
    struct script_totals totals;
    char detail[MAX_DETAIL_BYTES + 1];
};

static void report(struct scripts *scripts, const struct failure *failure)
{
    scripts->totals.errors++;
    script_log_error(&scripts->log, failure->text);
}

/* ---- Loading ---- */

static void free_files(struct script *files)
{
    for (size_t i = 0; i < arrlenu(files); i++) {
        free((char *)files[i].name);
        free((char *)files[i].source);
    }
    arrfree(files);
}

static struct script *copy_files(const struct script *files, size_t count)
{
    struct script *copies = NULL;
    for (size_t i = 0; i < count; i++) {
        char *source = allocate_zeroed(files[i].size + 1, 1);
        if (files[i].size > 0)
            memcpy(source, files[i].source, files[i].size);
        arrput(copies, ((struct script){copy_text(files[i].name), source, files[i].size}));
    }
    return copies;
}

static bool replace_vm(struct scripts *scripts, const struct script *files, size_t count,
                       struct failure *failure)
{
    struct game *game = scripts->game;
    struct vm *vm = count > 0 ? vm_load(game->content, files, count, failure) : NULL;
    if (count > 0 && !vm)
        return false;
    if (scripts->vm)
        vm_destroy(scripts->vm);
    struct script *copies = copy_files(files, count);
    free_files(scripts->files);
    scripts->files = copies;
    scripts->vm = vm;

    game->wanted_events = 0;
    if (!vm)
        return true;
    vm->game = game;
    vm->log = &scripts->log;
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++)
        game->wanted_events |= vm->handlers[kind] ? 1U << kind : 0;
    return true;
}

/* A data folder from before scripts may keep another program's Lua in scripts/, and must still
 * load. Files that register no handler could do nothing here anyway. */
static bool are_for_us(const struct script *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (memmem(files[i].source, files[i].size, "sl.on_", strlen("sl.on_")))
            return true;
    return false;
}

struct scripts *scripts_create(struct game *game, struct failure *failure)
{
    const struct content *content = game->content;
    struct scripts *scripts = allocate_zeroed(1, sizeof *scripts);
    scripts->game = scripts->log.game = game;
    if (replace_vm(scripts, content->scripts, content->script_count, failure))
        return scripts;
    if (are_for_us(content->scripts, content->script_count)) {
        scripts_destroy(scripts);
        return NULL;
    }
    char *warning =
        format_text("%s; ignoring scripts/, as none of it calls sl.on_...", failure->text);
    script_log_error(&scripts->log, warning);
    free(warning);
    return scripts;
}

void scripts_destroy(struct scripts *scripts)
{
    if (scripts->vm)
        vm_destroy(scripts->vm);
    free_files(scripts->files);
    script_log_free(&scripts->log);
    free(scripts);
}

bool scripts_check(const struct content *content, const struct script *files, size_t count,
                   struct failure *failure)
{
    struct vm *vm = vm_load(content, files, count, failure);
    if (vm)
        vm_destroy(vm);
    return vm || (files == content->scripts && !are_for_us(files, count));
}

bool scripts_reload(struct scripts *scripts, const struct script *files, size_t count,
                    struct failure *failure)
{
    bool has_loaded = replace_vm(scripts, files, count, failure);
    if (has_loaded)
        scripts->totals.reloads++;
    else
        report(scripts, failure);
    return has_loaded;
}

/* ---- Calling handlers ---- */

static void note_call(const struct vm *vm, const struct handler *handler,
                      const struct entity *subject)
{
    lua_Debug function;
    lua_rawgeti(vm->lua, LUA_REGISTRYINDEX, handler->function);
    lua_getinfo(vm->lua, ">S", &function);
    char *text = format_text("the handler at %s:%d runs for %s", function.short_src,
                             function.linedefined, subject->state.name);
    arrput(vm->game->notes, ((struct note){.kind = NOTE_EVENT,
                                           .scene_index = subject->state.scene_index,
                                           .subject_id = subject->state.id,
                                           .text = text}));
}

static bool call_handler(struct scripts *scripts, struct handler *handler, struct call call,
                         const struct entity *subject)
{
    struct vm *vm = scripts->vm;
    uint32_t tick = scripts->game->sim->tick;
    if (handler->overrun_tick == tick && handler->overrun_count >= MAX_OVERRUNS_PER_TICK) {
        scripts->totals.errors++;
        return false;
    }
    struct failure failure;
    call.handler = handler;
    vm->scene = subject->scene->handle;
    vm->changed_player_id = 0;
    scripts->totals.calls++;
    if (scripts->game->keeps_notes)
        note_call(vm, handler, subject);
    if (vm_call(vm, &call, &failure))
        return true;
    report(scripts, &failure);
    if (budget_overrun(&vm->budget)) {
        handler->overrun_count = handler->overrun_tick == tick ? handler->overrun_count + 1 : 1;
        handler->overrun_tick = tick;
    }
    return false;
}

static int push_event(lua_State *lua, const void *context)
{
    const struct game_event *event = context;
    const struct game *game = vm_of(lua)->game;
    push_entity(lua, find_present(game, event->subject_id));
    if (event->kind == EVENT_LAND) {
        lua_pushnumber(lua, event->point.x);
        lua_pushnumber(lua, event->point.y);
    }
    push_entity(lua, find_present(game, event->other_id));
    if (event->kind == EVENT_DAMAGE)
        lua_pushinteger(lua, event->amount);
    return event->kind == EVENT_LAND ? 4 : event->kind == EVENT_DAMAGE ? 3 : 2;
}

/* NULL when a handler would have nobody to act as, or on. An earlier one may have seen to that. */
static const struct entity *subject_of(const struct game *game, const struct game_event *event)
{
    const struct entity *subject = find_present(game, event->subject_id);
    bool needs_other = event->kind == EVENT_HIT || event->kind == EVENT_TALK;
    if (!subject || (needs_other && !find_present(game, event->other_id)))
        return NULL;
    return !event->scene.generation || scene_find(game->sim, event->scene) == subject->scene
               ? subject
               : NULL;
}

/* The event is a copy, since handlers add to the queue that it came from. */
static void handle_event(struct scripts *scripts, struct game_event event)
{
    struct vm *vm = scripts->vm;
    const char *keys[] = {event.key, ANY_KEY};
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        struct handler_list *list = hash_map_find(vm->handlers[event.kind], text_key(keys[k]));
        for (size_t i = 0; list && i < arrlenu(list->handlers); i++) {
            const struct entity *subject = subject_of(scripts->game, &event);
            if (subject && !budget_overrun(&vm->budget))
                call_handler(scripts, &list->handlers[i],
                             (struct call){.push_arguments = push_event, .context = &event},
                             subject);
        }
    }
}

/* The events from `first` on were caused by the handler that just ran, and share its budget. That
 * is what ends two handlers that set each other off for ever. */
static void finish_chain(struct scripts *scripts, size_t first)
{
    struct game *game = scripts->game;
    for (size_t i = first; i < arrlenu(game->events) && !budget_overrun(&scripts->vm->budget); i++)
        handle_event(scripts, game->events[i]);
    if (game->events)
        arrsetlen(game->events, first);

    /* What was hoarded is state that scripts may not rely on, and would fail every other handler.
     */
    struct failure failure;
    if (scripts->vm->budget.is_heap_full &&
        !replace_vm(scripts, scripts->files, arrlenu(scripts->files), &failure))
        report(scripts, &failure);
}

void scripts_run_events(struct scripts *scripts)
{
    struct game *game = scripts->game;
    size_t count = arrlenu(game->events);
    for (size_t i = 0; i < count && scripts->vm; i++) {
        budget_renew(scripts->vm, 1);
        handle_event(scripts, game->events[i]);
        finish_chain(scripts, count);
    }
    arrclear(game->events);
}

/* ---- Requests ---- */

struct request {
    const struct entity *player;
    const struct request_type *type;
    const union property_value *values;
    enum refusal refusal;
    char *detail;
};

static struct request_handler *find_request(const struct scripts *scripts, const char *name)
{
    return scripts->vm ? hash_map_find(scripts->vm->requests, text_key(name)) : NULL;
}

const struct request_type *scripts_find_request(const struct scripts *scripts, const char *name)
{
    const struct request_handler *found = find_request(scripts, name);
    return found ? &found->type : NULL;
}

static int push_request(lua_State *lua, const void *context)
{
    const struct request *request = context;
    push_entity(lua, request->player);
    for (size_t i = 0; i < request->type->count; i++)
        push_value(lua, request->type->types[i], request->values[i]);
    return 1 + (int)request->type->count;
}

/* A handler declines by returning false, or its reason. */
static void take_answer(lua_State *lua, void *result)
{
    struct request *request = result;
    if (lua_type(lua, -1) == LUA_TSTRING) {
        struct bytes reason;
        reason.data = (const uint8_t *)lua_tolstring(lua, -1, &reason.size);
        if (reason.size > MAX_DETAIL_BYTES || !text_is_printable(reason))
            SCRIPT_ERROR(lua,
                         "the reason that it returns must be printable, and at most 256 bytes");
        memcpy(request->detail, reason.data, reason.size + 1);
    }
    if (lua_type(lua, -1) == LUA_TSTRING || (lua_isboolean(lua, -1) && !lua_toboolean(lua, -1)))
        request->refusal = REFUSED_DECLINED;
}

enum refusal scripts_run_request(struct scripts *scripts, struct entity *player, const char *name,
                                 const union property_value *values, const char **detail)
{
    struct request_handler *found = find_request(scripts, name);
    const struct sim *sim = scripts->game->sim;
    *scripts->detail = '\0';
    *detail = scripts->detail;
    if (player_of(player)->request_penalty_end_tick > sim->tick)
        return REFUSED_SCRIPT_FAILED;

    struct request request = {player, &found->type, values, ACCEPTED, scripts->detail};
    size_t first_event = arrlenu(scripts->game->events);
    budget_renew(scripts->vm, 1);
    if (!call_handler(scripts, &found->handler,
                      (struct call){NULL, push_request, &request, take_answer, &request}, player))
        request.refusal = REFUSED_SCRIPT_FAILED;
    if (budget_overrun(&scripts->vm->budget))
        player_of(player)->request_penalty_end_tick = tick_after_ms(sim, REQUEST_PENALTY_MS);
    finish_chain(scripts, first_event);
    return request.refusal;
}

/* ---- Reporting ---- */

void scripts_begin_tick(struct scripts *scripts)
{
    script_log_begin_tick(&scripts->log);
}

const char *const *scripts_log_lines(const struct scripts *scripts, size_t *count)
{
    *count = arrlenu(scripts->log.lines);
    return (const char *const *)scripts->log.lines;
}

struct script_totals scripts_totals(const struct scripts *scripts)
{
    struct script_totals totals = scripts->totals;
    totals.heap_bytes = scripts->vm ? scripts->vm->budget.heap_bytes : 0;
    return totals;
}
