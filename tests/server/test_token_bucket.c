#include "testing.h"

#include <common/clock.h>

#include "token_bucket.h"

static const uint64_t TICK_NS = NS_PER_S / 10;
static const struct rate RATE = {NS_PER_S / 60, 200};

static unsigned take_all(struct token_bucket *bucket, struct rate_clock clock)
{
    unsigned count = 0;
    while (token_bucket_take(bucket, RATE, clock))
        count++;
    return count;
}

static void run_on_time(struct rate_clock *clock, unsigned tick_count)
{
    for (unsigned i = 0; i < tick_count; i++)
        rate_clock_advance(clock, clock->now_ns + TICK_NS, TICK_NS);
}

static void bucket_gives_its_burst_and_then_its_rate(void **state)
{
    (void)state;
    struct rate_clock clock = {0};
    struct token_bucket bucket = {0};
    assert_int_equal(take_all(&bucket, clock), 200);
    run_on_time(&clock, 10);
    assert_int_equal(take_all(&bucket, clock), 60);
    run_on_time(&clock, 1000);
    assert_int_equal(take_all(&bucket, clock), 200);
}

static void what_was_sent_during_a_pause_is_allowed(void **state)
{
    (void)state;
    struct rate_clock clock = {0};
    struct token_bucket bucket = {0};
    rate_clock_advance(&clock, 60 * NS_PER_S + TICK_NS, TICK_NS);

    /* It is read over several ticks, and only from the second on. */
    for (int tick = 0; tick < 6; tick++) {
        run_on_time(&clock, 1);
        for (int i = 0; i < 600; i++)
            assert_true(token_bucket_take(&bucket, RATE, clock));
    }
}

static void pause_is_no_licence_for_ever(void **state)
{
    (void)state;
    struct rate_clock clock = {0};
    rate_clock_advance(&clock, 4 * NS_PER_S + TICK_NS, TICK_NS);
    assert_int_equal(take_all(&(struct token_bucket){0}, clock), 200 + 4 * 60);
    run_on_time(&clock, 160);
    assert_int_equal(take_all(&(struct token_bucket){0}, clock), 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bucket_gives_its_burst_and_then_its_rate),
        cmocka_unit_test(what_was_sent_during_a_pause_is_allowed),
        cmocka_unit_test(pause_is_no_licence_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
