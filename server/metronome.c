#include "metronome.h"

#include <common/clock.h>

static void schedule(struct metronome *metronome, uint64_t now_ns)
{
    uint64_t wait_ns = metronome->due_ns - now_ns;
    struct timeval wait = {(time_t)(wait_ns / NS_PER_S), (suseconds_t)(wait_ns % NS_PER_S / 1000)};
    evtimer_add(metronome->timer, &wait);
}

static void on_due(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct metronome *metronome = context;
    bool overloaded = metronome->overloaded_ticks_left > 0;
    metronome->overloaded_ticks_left -= overloaded;
    metronome->beat(metronome->context, overloaded);

    uint64_t now_ns = monotonic_ns();
    metronome->due_ns += NS_PER_S / metronome->tick_hz;
    if (now_ns > metronome->due_ns) {
        log_limited_warning(&metronome->overrun_warning, "a tick ended %.1f ms late",
                            ns_to_ms(now_ns - metronome->due_ns));
        metronome->overrun_count++;
        metronome->overloaded_ticks_left = metronome->tick_hz; /* a second without another */
        metronome->due_ns = now_ns;
    }
    schedule(metronome, now_ns);
}

void metronome_start(struct metronome *metronome, struct event_base *events)
{
    metronome->timer = evtimer_new(events, on_due, metronome);
    metronome->due_ns = monotonic_ns();
    schedule(metronome, metronome->due_ns);
}

void metronome_stop(struct metronome *metronome)
{
    if (metronome->timer)
        event_free(metronome->timer);
    metronome->timer = NULL;
}

void metronome_report(const struct metronome *metronome, struct counter **counters)
{
    counter_add(counters, "tick_overruns_total", "Ticks that ended after the next was due.",
                (double)metronome->overrun_count);
    counter_add(counters, "overloaded", "1 while far movement is thinned after a late tick.",
                metronome->overloaded_ticks_left > 0);
}
