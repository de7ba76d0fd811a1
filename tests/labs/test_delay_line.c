#include "testing.h"

#include <common/clock.h>
#include <netsim/delay_line.h>

static void push_text(struct delay_line *line, const char *text, uint64_t now_ms)
{
    delay_line_push(line, (struct bytes){(const uint8_t *)text, strlen(text)}, now_ms * NS_PER_MS);
}

static void bytes_arrive_after_half_the_round_trip(void **state)
{
    (void)state;
    struct delay_line *line = delay_line_create((struct network){.rtt_ms = 100}, 1, 0);
    assert_int_equal(delay_line_next_due_ns(line), UINT64_MAX);
    push_text(line, "ab", 0);
    push_text(line, "c", 10);
    push_text(line, "d", 20);
    assert_int_equal(delay_line_next_due_ns(line), 50 * NS_PER_MS);
    assert_int_equal(delay_line_take(line, 50 * NS_PER_MS - 1).size, 0);
    struct bytes arrived = delay_line_take(line, 60 * NS_PER_MS);
    assert_int_equal(arrived.size, 3);
    assert_memory_equal(arrived.data, "abc", 3);
    push_text(line, "ef", 60);
    assert_memory_equal(delay_line_take(line, NS_PER_S).data, "def", 3);
    assert_int_equal(delay_line_size(line), 0);
    delay_line_destroy(line);
}

static void jitter_and_loss_come_at_their_stated_rates(void **state)
{
    (void)state;
    enum {
        WRITES = 20000
    };
    struct delay_line *line = delay_line_create((struct network){100, 20, 5}, 1, 0);
    double lost = 0, least_ms = INFINITY, most_ms = 0;
    for (uint64_t i = 0; i < WRITES; i++) {
        uint64_t sent_ms = i * 1000000;
        push_text(line, "x", sent_ms);
        double delay_ms = ns_to_ms(delay_line_next_due_ns(line) - sent_ms * NS_PER_MS);
        delay_line_take(line, UINT64_MAX);
        lost += delay_ms >= 330;
        least_ms = fmin(least_ms, delay_ms);
        most_ms = delay_ms < 330 ? fmax(most_ms, delay_ms) : most_ms;
    }
    assert_near(lost / WRITES, 0.05, 0.005);
    assert_near(least_ms, 30, 0.1);
    assert_near(most_ms, 70, 0.1);
    delay_line_destroy(line);
}

static void a_lost_segment_holds_up_all_behind_it(void **state)
{
    (void)state;
    struct delay_line *line = delay_line_create((struct network){100, 0, 10}, 1, 0);
    uint32_t expected = 0;
    size_t longest_burst = 0;
    for (uint32_t now_ms = 0; now_ms < 10000; now_ms += 10) {
        delay_line_push(line, (struct bytes){(const uint8_t *)&now_ms, sizeof now_ms},
                        now_ms * NS_PER_MS);
        struct bytes arrived = delay_line_take(line, now_ms * NS_PER_MS);
        size_t burst = arrived.size / sizeof expected;
        for (size_t i = 0; i < burst; i++, expected += 10)
            assert_memory_equal(arrived.data + i * sizeof expected, &expected, sizeof expected);
        longest_burst = burst > longest_burst ? burst : longest_burst;
    }
    assert_true(longest_burst >= 30);
    delay_line_destroy(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_arrive_after_half_the_round_trip),
        cmocka_unit_test(jitter_and_loss_come_at_their_stated_rates),
        cmocka_unit_test(a_lost_segment_holds_up_all_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
