/* The game: players, monsters, NPCs, skills and statuses, on the engine in sim/. This header has
 * its life and its tick. The others here are what commands and scripts can do in it. */
#pragma once

#include <game/types.h>

struct game_options {
    const struct content *content; /* outlives the game */
    struct rules rules;
    uint32_t tick_hz;
    uint64_t seed;
    const char *aoi_index; /* for every scene; NULL leaves each its own */
    uint32_t aoi_threads;
};

struct game *game_create(const struct game_options *options, struct failure *failure);
void game_destroy(struct game *game);

/* ---- A tick is these, in this order. Commands and scripts act between them. ---- */

void game_begin_tick(struct game *game);

/* Monsters think, everyone moves, and wind-ups end. */
void game_advance(struct game *game);
void game_use_portals(struct game *game);

/* Settles who is saved, and updates the AOI. */
void game_end_tick(struct game *game);
