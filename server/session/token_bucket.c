#include "token_bucket.h"

/* The input of a long pause takes several ticks to read, so a lag fades this many times more slowly
 * than time passes. */
static const uint64_t LAG_FADE_DIVISOR = 4;

static uint64_t excess(uint64_t value, uint64_t over)
{
    return value > over ? value - over : 0;
}

void rate_clock_advance(struct rate_clock *clock, uint64_t now_ns, uint64_t tick_ns)
{
    uint64_t late_ns = excess(now_ns - clock->now_ns, tick_ns);
    clock->lag_ns = excess(clock->lag_ns, tick_ns / LAG_FADE_DIVISOR);
    if (late_ns > clock->lag_ns)
        clock->lag_ns = late_ns;
    clock->now_ns = now_ns;
}

bool token_bucket_take(struct token_bucket *bucket, struct rate rate, struct rate_clock clock)
{
    uint64_t earliest_ns = excess(clock.now_ns, clock.lag_ns);
    uint64_t from_ns = bucket->full_at_ns > earliest_ns ? bucket->full_at_ns : earliest_ns;
    if (from_ns + rate.interval_ns > clock.now_ns + rate.burst * rate.interval_ns)
        return false;
    bucket->full_at_ns = from_ns + rate.interval_ns;
    return true;
}
