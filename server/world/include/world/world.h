/* The game: scenes and all that lives in them. It does no I/O and reads no clock, so the same
 * content, seed and commands always give the same state. */
#pragma once

#include <stdint.h>

#include <common/counters.h>
#include <common/failure.h>
#include <content/content.h>
#include <proto/command.pb-c.h>
#include <proto/framing.h>

struct world;

/* Journals name this. Raise it with any change that gives the same commands another hash, and keep
 * the old behaviour for older journals: see "Changing the rules" in docs/server.md. */
enum {
    WORLD_RULES_VERSION = 1
};

struct world_options {
    const struct content *content; /* outlives the world */
    uint32_t tick_hz;
    uint64_t seed;
    const char *aoi_index; /* for every scene; NULL leaves each its own */
    uint32_t aoi_threads;
};

struct world *world_create(const struct world_options *options, struct failure *failure);
void world_destroy(struct world *world);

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

/* Why orders did nothing, for the control channel. */
const char *const *world_order_errors(const struct world *world, size_t *count);

/* Of the game's state, but for a path search under way and the order of timers within a tick, which
 * show in it once they have an effect. No index or thread count changes it. */
uint64_t world_hash(const struct world *world);

void world_report(const struct world *world, struct counter **counters);
