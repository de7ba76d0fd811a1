/* The engine: scenes, entities, properties, movement, timers, queries and broadcasts. It does no
 * I/O, reads no clock, and knows nothing of the game on top, which it calls through `sim_hooks`.
 * tests/sim/test_sim_game.c builds a small game on it. */
#pragma once

#include <sim/entity.h>
#include <sim/hiding.h>
#include <sim/lifecycle.h>
#include <sim/messages.h>
#include <sim/movement.h>
#include <sim/properties.h>
#include <sim/queries.h>
#include <sim/scene.h>
#include <sim/timers.h>

struct sim *sim_create(const struct sim_options *options);

/* Closes every scene, and so destroys every entity. */
void sim_destroy(struct sim *sim);

/* ---- A tick is these, in this order. A game does its own work between them. ---- */

/* Forgets the last tick's changes and messages. */
void sim_begin_tick(struct sim *sim);

/* Fires the timers that are due before moving, moves everyone, fires the others, and regenerates
 * properties. */
void sim_advance(struct sim *sim);

/* Turns the tick's moves into AOI events. After this, nothing may change until the next tick. */
void sim_end_tick(struct sim *sim);
