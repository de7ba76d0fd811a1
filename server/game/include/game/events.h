/* What scripts are told. The game only queues events, and the script layer reads them between the
 * game's steps. So no handler runs in the middle of a rule, or inside another handler. */
#pragma once

#include <game/types.h>

enum {
    MAX_SCRIPT_TIMERS = 32 /* on one entity */
};

/* Gives the event, for its other fields to be set, or NULL when no script handles its kind. */
struct game_event *event_raise(struct game *game, enum event_kind kind, const char *key,
                               uint32_t subject_id, uint32_t other_id);
bool event_is_queued(const struct game *game, enum event_kind kind, uint32_t subject_id);

/* Raises EVENT_TIMER after that long. A timer of the same name is restarted. False at the limit. */
bool script_timer_start(struct entity *creature, const char *name, uint32_t ms);
void script_timer_cancel(struct entity *creature, const char *name);
void script_timers_cancel_all(struct entity *creature);

void script_timer_fire(struct timer *timer);
