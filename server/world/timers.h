/* Things that an entity will do at a later tick, kept on a wheel so that waiting is free. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct entity;

typedef void (*entity_action)(struct entity *entity);

/* Lives inside what it belongs to. All zero is a stopped one. */
struct timer {
    struct spoke *spoke; /* NULL while stopped */
    struct entity *entity;
    entity_action action;
    uint32_t due_tick; /* 0 while stopped */
    uint32_t place_in_spoke;
};

enum {
    WHEEL_TICKS = 1024
};

struct timer_wheel {
    struct spoke {
        struct timer **timers; /* NULL where one was stopped */
    } spokes[WHEEL_TICKS];
};

/* Restarts a running timer. The wheel must not have fired `due_tick` yet. */
void timer_start(struct timer_wheel *wheel, struct timer *timer, uint32_t due_tick,
                 entity_action action, struct entity *entity);
void timer_stop(struct timer *timer);

/* Does nothing to a stopped one. */
void timer_fire_early(struct timer *timer);

static inline bool timer_is_running(const struct timer *timer)
{
    return timer->spoke;
}

/* In the order started. An action may start or stop any timer. */
void timers_fire(struct timer_wheel *wheel, uint32_t tick);

void timers_free(struct timer_wheel *wheel);
