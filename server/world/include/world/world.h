/* The engine, the game and its scripts put together, and driven by commands. It does no I/O and
 * reads no clock, so the same content, seed and commands always give the same state. */
#pragma once

#include <stdint.h>

#include <common/counters.h>
#include <common/failure.h>
#include <content/content.h>
#include <proto/command.pb-c.h>
#include <proto/framing.h>

struct world;

/* Journals name this. Raise it with any change that gives the same commands another hash, and keep
 * the old behaviour for older journals: see "Changing the rules" in docs/recording.md. */
enum {
    WORLD_RULES_VERSION = 2
};

struct world_options {
    const struct content *content; /* outlives the world */
    uint32_t tick_hz;
    uint64_t seed;
    const char *aoi_index; /* for every scene; NULL leaves each its own */
    uint32_t aoi_threads;
    uint32_t rules_version; /* 0 for the latest */
};

struct world *world_create(const struct world_options *options, struct failure *failure);
void world_destroy(struct world *world);

/* Loads scripts as a world would, and forgets them. A failure names the file and line. */
bool world_check_scripts(const struct content *content, const struct script *scripts, size_t count,
                         struct failure *failure);

/* From the next tick on, world_notes() explains what happens. It changes nothing in the game. */
void world_keep_notes(struct world *world, bool are_wanted);

/* ---- A tick is these three, in this order ---- */

/* Forgets the last tick's results, and applies framed Commands. One that makes no sense, as in a
 * damaged journal, does nothing.
 *
 * A join's record may be older than what the world knows, so it is ignored for a player who is
 * still here (a second login takes the entity over) or who left in this same tick. */
void world_apply_commands(struct world *world, struct bytes commands);

/* Monsters think, everyone moves, wind-ups end. */
void world_simulate(struct world *world);

void world_update_aoi(struct world *world);

/* ---- Its results, which last until the next one. Also see view.h. ---- */

/* Who must be saved: those who left, those whose social change waits for the disk, and a share of
 * those who changed, such that none waits over 3 s. NULL when there is nobody. */
const Sl__Save *world_save(const struct world *world);

/* Players who outstayed their connection, and have now gone. They are in this tick's save. */
const char *const *world_departed_names(const struct world *world, size_t *count);

/* How scripts failed and what they printed, for the log. Repeats and floods are left out. */
const char *const *world_script_lines(const struct world *world, size_t *count);

/* Why orders did nothing, for the control channel. */
const char *const *world_order_errors(const struct world *world, size_t *count);

/* For each of those errors, which of the tick's orders it is about, counted from 0. */
const uint32_t *world_failed_orders(const struct world *world);

/* Of what a player could observe: entities, their properties and statuses, and the tick's messages.
 * No index or thread count changes it. */
uint64_t world_hash(const struct world *world);

void world_report(const struct world *world, struct counter **counters);
