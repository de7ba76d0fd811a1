/* A token bucket that starts full. It is one number: the time at which it will be full again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct rate {
    uint64_t interval_ns; /* in which one token comes back */
    uint64_t burst;
};

/* While the server is held up, its clients go on sending. What it then reads in one tick was sent
 * over `lag_ns`, so a bucket may also spend what it earned in that time. */
struct rate_clock {
    uint64_t now_ns, lag_ns;
};

struct token_bucket {
    uint64_t full_at_ns;
};

/* Moves the clock to a tick that should have come `tick_ns` after the last one. */
void rate_clock_advance(struct rate_clock *clock, uint64_t now_ns, uint64_t tick_ns);

/* False, at no cost, when the bucket is empty. */
bool token_bucket_take(struct token_bucket *bucket, struct rate rate, struct rate_clock clock);
