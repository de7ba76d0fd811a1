#include <game/events.h>

static void copy_key(char to[MAX_CONTENT_NAME_BYTES + 1], const char *key)
{
    size_t size = strnlen(key, MAX_CONTENT_NAME_BYTES);
    memcpy(to, key, size);
    to[size] = '\0';
}

struct game_event *event_raise(struct game *game, enum event_kind kind, const char *key,
                               uint32_t subject_id, uint32_t other_id)
{
    if (!(game->wanted_events & 1U << kind))
        return NULL;
    struct game_event *event = arraddnptr(game->events, 1);
    *event = (struct game_event){.kind = kind, .subject_id = subject_id, .other_id = other_id};
    copy_key(event->key, key);
    return event;
}

bool event_is_queued(const struct game *game, enum event_kind kind, uint32_t subject_id)
{
    for (size_t i = 0; i < arrlenu(game->events); i++)
        if (game->events[i].kind == kind && game->events[i].subject_id == subject_id)
            return true;
    return false;
}

static void remove_timer(struct creature *creature, size_t place)
{
    timer_stop(&creature->script_timers[place]->timer);
    free(creature->script_timers[place]);
    arrdelswap(creature->script_timers, place);
}

void script_timer_cancel(struct entity *creature, const char *name)
{
    struct script_timer **timers = creature_of(creature)->script_timers;
    for (size_t i = 0; i < arrlenu(timers); i++) {
        if (strcmp(timers[i]->name, name) == 0) {
            remove_timer(creature_of(creature), i);
            return;
        }
    }
}

void script_timers_cancel_all(struct entity *creature)
{
    while (arrlenu(creature_of(creature)->script_timers) > 0)
        remove_timer(creature_of(creature), 0);
    arrfree(creature_of(creature)->script_timers);
}

bool script_timer_start(struct entity *creature, const char *name, uint32_t ms)
{
    script_timer_cancel(creature, name);
    if (arrlenu(creature_of(creature)->script_timers) == MAX_SCRIPT_TIMERS)
        return false;
    struct script_timer *added = allocate_zeroed(1, sizeof *added);
    copy_key(added->name, name);
    timer_start(&added->timer, creature, TIMER_SCRIPT, AFTER_MOVING,
                tick_after_ms(sim_of(creature), ms));
    arrput(creature_of(creature)->script_timers, added);
    return true;
}

void script_timer_fire(struct timer *timer)
{
    struct entity *creature = timer->entity;
    const char *name = ((struct script_timer *)timer)->name;
    event_raise(game_of(creature), EVENT_TIMER, name, creature->state.id, 0);
    script_timer_cancel(creature, name);
}
