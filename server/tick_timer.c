#include "tick_timer.h"

#include <common/clock.h>

static void schedule(struct tick_timer *timer, uint64_t now_ns)
{
    uint64_t wait_ns = timer->due_ns - now_ns;
    struct timeval wait = {(time_t)(wait_ns / NS_PER_S), (suseconds_t)(wait_ns % NS_PER_S / 1000)};
    evtimer_add(timer->event, &wait);
}

static void on_due(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct tick_timer *timer = context;
    bool overloaded = timer->overloaded_ticks_left > 0;
    timer->overloaded_ticks_left -= overloaded;
    timer->run_tick(timer->context, overloaded);

    uint64_t now_ns = monotonic_ns();
    timer->due_ns += NS_PER_S / timer->tick_hz;
    if (now_ns > timer->due_ns) {
        log_limited_warning(&timer->overrun_warning, "a tick ended %.1f ms late",
                            ns_to_ms(now_ns - timer->due_ns));
        timer->overrun_count++;
        timer->overloaded_ticks_left = timer->tick_hz; /* a second without another */
        timer->due_ns = now_ns;
    }
    schedule(timer, now_ns);
}

void tick_timer_start(struct tick_timer *timer, struct event_base *events)
{
    timer->event = evtimer_new(events, on_due, timer);
    timer->due_ns = monotonic_ns();
    schedule(timer, timer->due_ns);
}

void tick_timer_stop(struct tick_timer *timer)
{
    if (timer->event)
        event_free(timer->event);
    timer->event = NULL;
}

void tick_timer_report(const struct tick_timer *timer, struct counter **counters)
{
    counter_add(counters, "tick_overruns_total", "Ticks that ended after the next was due.",
                (double)timer->overrun_count);
    counter_add(counters, "overloaded", "1 for a second after a late tick.",
                timer->overloaded_ticks_left > 0);
}
