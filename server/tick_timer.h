/* Calls the tick at a fixed rate. A late tick is counted, and never made up for by a burst. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <event2/event.h>

#include <common/counters.h>
#include <common/log.h>

/* Set the first three, and zero the rest. */
struct tick_timer {
    uint32_t tick_hz;
    void (*run_tick)(void *context, bool overloaded);
    void *context;

    struct event *event;
    uint64_t due_ns;
    uint32_t overloaded_ticks_left;
    uint64_t overrun_count;
    struct log_limit overrun_warning;
};

void tick_timer_start(struct tick_timer *timer, struct event_base *events);

/* Harmless on one that never started. */
void tick_timer_stop(struct tick_timer *timer);

void tick_timer_report(const struct tick_timer *timer, struct counter **counters);
