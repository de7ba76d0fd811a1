/* Calls the tick at a fixed rate. A late tick is counted, and never made up for by a burst. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <event2/event.h>

#include <common/counters.h>
#include <common/log.h>

/* Set the first three, and zero the rest. */
struct metronome {
    uint32_t tick_hz;
    void (*beat)(void *context, bool overloaded);
    void *context;

    struct event *timer;
    uint64_t due_ns;
    uint32_t overloaded_ticks_left;
    uint64_t overrun_count;
    struct log_limit overrun_warning;
};

void metronome_start(struct metronome *metronome, struct event_base *events);

/* Harmless on one that never started. */
void metronome_stop(struct metronome *metronome);

void metronome_report(const struct metronome *metronome, struct counter **counters);
