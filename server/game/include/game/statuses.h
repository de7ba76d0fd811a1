/* The statuses on a creature, and what they do to its speed, its freedom and who sees it.
 * status_pulses.c has their damage and healing. */
#pragma once

#include <game/types.h>

/* A status as it is saved, or given. Both times are from now. */
struct status_time {
    const struct status *status;
    uint32_t left_ms;
    uint32_t next_pulse_ms; /* 0 for none */
};

/* To a creature that is alive. Giving it again restarts it. */
void status_give(struct entity *creature, const struct status *status, struct actor source);
void status_restore(struct entity *creature, struct status_time time, struct actor source);

/* Does nothing unless it has it. */
void status_end(struct entity *creature, const struct status *status);
void statuses_end_all(struct entity *creature);
void statuses_end_stealth(struct entity *creature);
void statuses_end_harmful(struct entity *creature);

bool statuses_include_harmful(const struct entity *creature);

/* It could walk, if it were not for a status. */
static inline bool creature_is_rooted(const struct entity *creature)
{
    return creature->state.walk_speed_m_s == 0 && creature_of(creature)->base_speed_m_s > 0;
}

/* NULL unless it has it. The result lasts until its statuses next change. */
struct active_status *status_find(const struct entity *creature, const struct status *status);

struct status_time status_time_left(const struct sim *sim, const struct active_status *active);

/* UINT32_MAX when no pulse is left. */
uint32_t status_next_pulse_tick(const struct sim *sim, const struct active_status *active);

/* Sets its timer for the next pulse or end. */
void statuses_schedule(struct entity *creature);

/* Works out its speed, stun and stealth from its own, its health and its statuses. */
void statuses_refresh(struct entity *creature);
