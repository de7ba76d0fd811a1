/* Things that an entity will do at a later tick, kept on a wheel so that waiting is free.
 * Those that are due together go to the `timer_due` hook in the order in which they were started.
 */
#pragma once

#include <sim/types.h>

/* Restarts a running timer. That phase of `due_tick` must not be over yet. */
void timer_start(struct timer *timer, struct entity *entity, uint8_t purpose,
                 enum timer_phase phase, uint32_t due_tick);

/* Does nothing to a stopped one. */
void timer_stop(struct timer *timer);

static inline bool timer_is_running(const struct timer *timer)
{
    return timer->due_tick != 0;
}

/* For the engine. */
void timers_fire(struct sim *sim, enum timer_phase phase);
void timers_free(struct sim *sim);
