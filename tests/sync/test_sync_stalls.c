/* Clients that stop reading, and messages too large for their budget. */
#include <stage.h>

#include <common/array.h>

#include "viewers.h"

static struct viewers *viewers;
static struct viewer *ann;

static void step(int count)
{
    for (int i = 0; i < count; i++) {
        tick(1);
        forget_messages();
        viewers_serve(viewers);
    }
}

/* Ann has a client, and sees Bob and a rat. */
static void begin(uint32_t budget_bytes_s)
{
    viewers = viewers_create(the_world(), usual_options("predict", budget_bytes_s));
    join("ann", "plain", 10, 10);
    join("bob", "plain", 12, 10);
    dummy("rat", "plain", 10, 12);
    ann = viewers_add(viewers, player_id("ann"));
    step(1);
    assert_int_equal(ann->enter_count, 2);
}

static int end(void **state)
{
    viewers_destroy(viewers);
    return stage_close(state);
}

static void call(const char *caller, size_t payload_bytes)
{
    static uint8_t payload[8192];
    ORDER(caller, CALL,
          .call = MAKE(CallOrder, call_order, .include_caller = true, .name = "wave",
                       .payload = {payload_bytes, payload}));
}

static void a_leave_and_an_enter_that_were_never_sent_cancel(void **state)
{
    (void)state;
    begin(0);
    ann->blocked = true;
    teleport("rat", "town", 50, 50);
    dummy("imp", "plain", 11, 11);
    step(2);
    teleport("rat", "plain", 15, 15);
    teleport("imp", "plain", 190, 190);
    step(2);
    ann->blocked = false;
    step(1);
    assert_int_equal(ann->enter_count, 2);
    assert_int_equal(ann->leave_count, 0);
    check_mirror_is_true(ann);
}

static void a_client_that_reads_again_gets_its_own_hits_and_the_health_of_others(void **state)
{
    (void)state;
    begin(32000);
    ann->blocked = true;
    cast("bob", SLASH, "ann");
    cast("bob", NOVA, NULL);
    step(5);
    ann->blocked = false;
    step(1);
    assert_int_equal(ann->own_hit_count, 2);
    assert_int_equal(ann->message_counts[SL__MESSAGE__BODY_DAMAGE], 2);
    assert_true(the("rat")->hp < the("rat")->max_hp);
    check_mirror_is_true(ann);

    /* Two casts, and the hit on the rat. */
    assert_near(viewers_counter(viewers, "sync_collapsed_messages_total", NULL), 3, 0);
}

/* Ids this far apart share an entry among the clients that were addressed lately. */
static void players_with_ids_far_apart_each_get_their_own_hits(void **state)
{
    (void)state;
    begin(32000);
    char name[16] = "ann";
    for (int i = 0; player_id(name) < player_id("ann") + 4096; i++)
        snprintf(name, sizeof name, "other%d", i);
    join(name, "plain", 13, 10);
    struct viewer *other = viewers_add(viewers, player_id(name));
    step(1);
    ann->blocked = other->blocked = true;
    cast("bob", NOVA, NULL);
    step(5);
    ann->blocked = other->blocked = false;
    step(1);
    assert_int_equal(ann->own_hit_count, 1);
    assert_int_equal(other->own_hit_count, 1);
}

static void only_what_is_addressed_to_a_client_can_overflow_its_queue(void **state)
{
    (void)state;
    begin(32000);
    ann->blocked = true;
    for (int i = 0; i < 100; i++) {
        call("bob", 8000);
        step(1);
    }
    assert_false(sync_has_overflowed(ann->client));
    assert_true(viewers_counter(viewers, "sync_skipped_chat_total", NULL) > 80);
    for (int i = 0; i < 30; i++) {
        call("ann", 8000);
        step(1);
    }
    assert_true(sync_has_overflowed(ann->client));
}

static void messages_larger_than_a_share_take_turns_with_state(void **state)
{
    (void)state;
    begin(1000);
    for (int i = 0; i < 8; i++)
        call("ann", 700);
    dummy("imp", "plain", 11, 11);
    step(30);
    assert_int_equal(ann->enter_count, 3);
    assert_true(ann->message_counts[SL__MESSAGE__BODY_CALL] < 8);
    step(100);
    assert_int_equal(ann->message_counts[SL__MESSAGE__BODY_CALL], 8);
}

static void a_turn_on_the_spot_is_shown(void **state)
{
    (void)state;
    begin(0);
    INTEND("bob", FACE_DEG, .face_deg = 100);
    step(1);
    struct mirrored_entity bob;
    assert_true(mirror_find(ann->mirror, the("bob")->id, world_tick(the_world()), &bob));
    assert_near(bob.heading_deg, 100, 0.1);
    assert_near(bob.speed_m_s, 0, 0);
}

int main(void)
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, end)
    const struct CMUnitTest tests[] = {
        TEST(a_leave_and_an_enter_that_were_never_sent_cancel),
        TEST(a_client_that_reads_again_gets_its_own_hits_and_the_health_of_others),
        TEST(players_with_ids_far_apart_each_get_their_own_hits),
        TEST(only_what_is_addressed_to_a_client_can_overflow_its_queue),
        TEST(messages_larger_than_a_share_take_turns_with_state),
        TEST(a_turn_on_the_spot_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
