#include "timers.h"

#include <stddef.h>

#include <utlist.h>

static void move_to(struct timer **list, struct timer *timer, uint32_t due_tick)
{
    timer_stop(timer);
    DL_APPEND(*list, timer);
    timer->list = list;
    timer->due_tick = due_tick;
}

void timer_start(struct timer_wheel *wheel, struct timer *timer, uint32_t due_tick,
                 entity_action action, struct entity *entity)
{
    move_to(&wheel->spokes[due_tick % WHEEL_TICKS], timer, due_tick);
    timer->action = action;
    timer->entity = entity;
}

void timer_stop(struct timer *timer)
{
    if (!timer->list)
        return;
    DL_DELETE(*timer->list, timer);
    timer->list = NULL;
    timer->due_tick = 0;
}

void timers_fire(struct timer_wheel *wheel, uint32_t tick)
{
    struct timer *timer, *following;
    DL_FOREACH_SAFE (wheel->spokes[tick % WHEEL_TICKS], timer, following) {
        if (timer->due_tick == tick)
            move_to(&wheel->firing, timer, tick);
    }
    while ((timer = wheel->firing)) {
        timer_stop(timer);
        timer->action(timer->entity);
    }
}
