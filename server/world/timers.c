#include "timers.h"

#include <common/array.h>

enum {
    PREFETCH_AHEAD = 8
};

static void append(struct spoke *spoke, struct timer *timer)
{
    timer->spoke = spoke;
    timer->place_in_spoke = (uint32_t)arrlenu(spoke->timers);
    arrput(spoke->timers, timer);
}

void timer_start(struct timer_wheel *wheel, struct timer *timer, uint32_t due_tick,
                 entity_action action, struct entity *entity)
{
    timer_stop(timer);
    *timer = (struct timer){.entity = entity, .action = action, .due_tick = due_tick};
    append(&wheel->spokes[due_tick % WHEEL_TICKS], timer);
}

void timer_stop(struct timer *timer)
{
    if (timer->spoke)
        timer->spoke->timers[timer->place_in_spoke] = NULL;
    timer->spoke = NULL;
    timer->due_tick = 0;
}

void timer_fire_early(struct timer *timer)
{
    if (!timer_is_running(timer))
        return;
    timer_stop(timer);
    timer->action(timer->entity);
}

/* Keeps those that are due in a later turn of the wheel, and no memory for the rest. */
static void compact(struct spoke *spoke)
{
    struct timer **timers = spoke->timers;
    spoke->timers = NULL;
    for (size_t i = 0; i < arrlenu(timers); i++)
        if (timers[i])
            append(spoke, timers[i]);
    arrfree(timers);
}

void timers_fire(struct timer_wheel *wheel, uint32_t tick)
{
    struct spoke *spoke = &wheel->spokes[tick % WHEEL_TICKS];
    for (size_t i = 0; i < arrlenu(spoke->timers); i++) {
        if (i + PREFETCH_AHEAD < arrlenu(spoke->timers))
            __builtin_prefetch(spoke->timers[i + PREFETCH_AHEAD]);
        struct timer *timer = spoke->timers[i];
        if (timer && timer->due_tick == tick) {
            timer_stop(timer);
            timer->action(timer->entity);
        }
    }
    compact(spoke);
}

void timers_free(struct timer_wheel *wheel)
{
    for (size_t i = 0; i < WHEEL_TICKS; i++)
        arrfree(wheel->spokes[i].timers);
}
