/* More messages than a client's budget can carry. Nobody who reads is dropped for them. */
#include <stage.h>

#include <common/array.h>

#include "viewers.h"

enum {
    BUDGET_BYTES_S = 32000,
    CROWD = 30,
    LINES_EACH = 20,
};

static struct viewers *viewers;

static void step(int count)
{
    for (int i = 0; i < count; i++) {
        tick(1);
        forget_messages();
        viewers_serve(viewers);
        assert_true(viewers_counter(viewers, "sync_deepest_queue_bytes", NULL) <=
                    SYNC_MAX_QUEUE_BYTES + BUDGET_BYTES_S);
    }
}

static void step_until_caught_up(void)
{
    for (int i = 0; i == 0 || viewers_counter(viewers, "sync_clients_behind", NULL) > 0; i++) {
        assert_true(i < 200);
        step(1);
    }
    for (size_t i = 0; i < arrlenu(viewers->all); i++)
        assert_false(sync_has_overflowed(viewers->all[i]->client));
}

static struct viewer *add_player(const char *name, float x)
{
    if (!viewers) {
        viewers = viewers_create(the_world(), usual_options("predict", BUDGET_BYTES_S));
        viewers->skips_truth = true;
    }
    join(name, "plain", x, 10);
    return viewers_add(viewers, player_id(name));
}

static int end(void **state)
{
    viewers_destroy(viewers);
    viewers = NULL;
    return stage_close(state);
}

static void say(const char *name, Sl__Scope scope, const char *to_name)
{
    static uint8_t line[500];
    memset(line, 'a', sizeof line);
    INTEND(name, SAY,
           .say = MAKE(SayIntent, say_intent, .scope = scope, .text = {sizeof line, line},
                       .to_name = field_of_text(to_name)));
}

static size_t chat_count(const struct viewer *viewer)
{
    return viewer->message_counts[SL__MESSAGE__BODY_CHAT];
}

static void each_whisper_is_delivered_or_its_sender_is_refused(void **state)
{
    (void)state;
    static char names[CROWD][4];
    struct viewer *ann = add_player("ann", 10), *senders[CROWD];
    for (int i = 0; i < CROWD; i++) {
        names[i][0] = (char)('a' + i / 10);
        names[i][1] = (char)('a' + i % 10);
        senders[i] = add_player(names[i], 100);
    }
    step(1);
    for (int line = 0; line < LINES_EACH; line++)
        for (int i = 0; i < CROWD; i++)
            say(names[i], SL__SCOPE__SCOPE_WHISPER, "ann");
    step_until_caught_up();

    size_t refused_count = 0;
    for (int i = 0; i < CROWD; i++) {
        assert_true(senders[i]->busy_refusal_count > 0);
        refused_count += senders[i]->busy_refusal_count;
    }
    assert_true(chat_count(ann) > CROWD * LINES_EACH / 3);
    assert_int_equal(chat_count(ann) + refused_count, CROWD * LINES_EACH);
}

static void a_member_that_does_not_read_cannot_silence_its_party(void **state)
{
    (void)state;
    struct viewer *ann = add_player("ann", 10), *bob = add_player("bob", 10);
    struct viewer *cat = add_player("cat", 10);
    SET_PARTY("ann", "one");
    SET_PARTY("bob", "one");
    SET_PARTY("cat", "one");
    step(1);
    cat->blocked = true;
    for (int i = 0; i < 300; i++) {
        say("ann", SL__SCOPE__SCOPE_PARTY, "");
        step(1);
    }
    cat->blocked = false;
    step_until_caught_up();
    assert_int_equal(chat_count(ann), 300);
    assert_int_equal(chat_count(bob), 300);
    assert_true(ann->busy_refusal_count > 0);
    assert_int_equal(chat_count(cat) + ann->busy_refusal_count, 300);
}

static void own_refusals_overtake_the_messages_that_wait(void **state)
{
    (void)state;
    struct viewer *ann = add_player("ann", 10);
    add_player("bob", 10);
    step(1);
    for (int i = 0; i < 200; i++)
        say("bob", SL__SCOPE__SCOPE_WHISPER, "ann");
    step(1);
    cast("ann", SAMPLE_SKILL_COUNT, NULL);
    sync_refuse(viewers->sync, ann->client,
                MAKE(Refusal, refusal, .cause = SL__REFUSAL__CAUSE__TOO_FAST));
    step(1);
    assert_int_equal(ann->message_counts[SL__MESSAGE__BODY_REFUSAL], 2);
    assert_true(chat_count(ann) < 100);
}

static void a_blast_that_kills_thousands_is_summed_up(void **state)
{
    (void)state;
    const size_t victim_count = 6000;
    struct viewer *ann = add_player("ann", 10);
    for (size_t i = 0; i < victim_count; i++)
        SPAWN("", MONSTER, "plain", 11, 10, .monster_type = "hen");
    step(1);
    cast("ann", NOVA, NULL);
    step_until_caught_up();
    assert_true(ann->summary.kill_count > 0);
    assert_int_equal(ann->message_counts[SL__MESSAGE__BODY_DEATH] + ann->summary.kill_count,
                     victim_count);
    assert_int_equal(ann->own_hit_count + ann->summary.message_count - ann->summary.kill_count,
                     victim_count);
    assert_int_equal(ann->own_damage + ann->summary.damage_dealt, 10 * victim_count);
}

static void a_flood_of_hits_is_summed_up_but_the_death_is_told(void **state)
{
    (void)state;
    const uint32_t hp = 100000;
    struct viewer *ann = add_player("ann", 10);
    SET("ann", .has_hp_case = SL__SETTINGS__HAS_HP_HP, .hp = hp,
        .has_max_hp_case = SL__SETTINGS__HAS_MAX_HP_MAX_HP, .max_hp = hp);
    for (int i = 0; i < 2000; i++)
        SPAWN("", MONSTER, "plain", 11, 10, .aggro_m = 5, .skill = "slash");
    for (int i = 0; i == 0 || the("ann")->hp > 0; i++) {
        assert_true(i < 200);
        step(1);
    }
    step_until_caught_up();
    assert_true(ann->summary.damage_taken > 0);
    assert_int_equal(ann->own_damage + ann->summary.damage_taken, hp);
    assert_int_equal(ann->message_counts[SL__MESSAGE__BODY_DEATH], 1);
}

static void call_self(const char *name, const char *call_name, size_t payload_bytes)
{
    static uint8_t payload[8000];
    ORDER(name, CALL,
          .call = MAKE(CallOrder, call_order, .include_caller = true, .name = (char *)call_name,
                       .payload = {payload_bytes, payload}));
}

static void a_client_that_reads_outlives_a_flood_from_the_game_itself(void **state)
{
    (void)state;
    add_player("ann", 10);
    for (int i = 0; i < 60; i++)
        call_self("ann", "wave", 8000);
    step_until_caught_up();
    assert_true(viewers_counter(viewers, "sync_dropped_messages_total", NULL) > 0);
}

static void calls_are_counted_by_name_until_there_are_too_many_names(void **state)
{
    (void)state;
    add_player("ann", 10);
    for (int i = 0; i < 100; i++)
        call_self("ann", (char[]){(char)('a' + i / 10), (char)('a' + i % 10), 0}, 10);
    step_until_caught_up();
    double one = viewers_counter(viewers, "sync_call_bytes_total", "aa");
    assert_near(viewers_counter(viewers, "sync_bytes_total", "chat"), 100 * one, 0);
    assert_near(viewers_counter(viewers, "sync_call_bytes_total", "(other)"), (100 - 64) * one, 0);
}

int main(void)
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, end)
    const struct CMUnitTest tests[] = {
        TEST(each_whisper_is_delivered_or_its_sender_is_refused),
        TEST(a_member_that_does_not_read_cannot_silence_its_party),
        TEST(own_refusals_overtake_the_messages_that_wait),
        TEST(a_blast_that_kills_thousands_is_summed_up),
        TEST(a_flood_of_hits_is_summed_up_but_the_death_is_told),
        TEST(a_client_that_reads_outlives_a_flood_from_the_game_itself),
        TEST(calls_are_counted_by_name_until_there_are_too_many_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
