/* A game's Lua scripts: loading them, and calling their handlers for the game's events and for
 * clients' requests. docs/scripts.md is the manual. A script that fails never stops the tick. */
#pragma once

#include <game/types.h>
#include <script/request.h>

struct scripts;

/* With the content's scripts. NULL, with the file and line, when they don't load. */
struct scripts *scripts_create(struct game *game, struct failure *failure);
void scripts_destroy(struct scripts *scripts);

/* Loads them on the side, and forgets them. Loading cannot touch the game. */
bool scripts_check(const struct content *content, const struct script *files, size_t count,
                   struct failure *failure);

/* Copies the files. If they don't load, that counts as an error and the old ones go on. */
bool scripts_reload(struct scripts *scripts, const struct script *files, size_t count,
                    struct failure *failure);

/* Handles every event that the game has queued, and those that the handlers cause. */
void scripts_run_events(struct scripts *scripts);

/* NULL for a name that no script handles. It lasts until a handler next runs. */
const struct request_type *scripts_find_request(const struct scripts *scripts, const char *name);

/* With one value for each of the request's arguments. `detail` gets the reason of a handler that
 * declined, which lasts until the next request. */
enum refusal scripts_run_request(struct scripts *scripts, struct entity *player, const char *name,
                                 const union property_value *values, const char **detail);

/* What failed and what was printed in this tick, for the log. Repeats and floods are left out. */
void scripts_begin_tick(struct scripts *scripts);
const char *const *scripts_log_lines(const struct scripts *scripts, size_t *count);

struct script_totals {
    uint64_t calls, errors, reloads;
    size_t heap_bytes;
};

struct script_totals scripts_totals(const struct scripts *scripts);
