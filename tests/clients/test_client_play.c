/* Play through the client library, at a round trip of 100 ms with 20 ms of jitter. */
#include <common/memory.h>
#include <common/random.h>
#include <testing.h>

#include "stage.h"

/* At 5 m/s. A move's throttle is rounded to 1/256 of half a metre. */
static const float frame_m = 0.1F, rounding_m = 0.003F;

static struct stage stage;

static int start(void **state)
{
    (void)state;
    stage_start(&stage, (struct network){.rtt_ms = 100, .jitter_ms = 20}, NULL);
    return 0;
}

static int stop(void **state)
{
    (void)state;
    stage_stop(&stage);
    return 0;
}

static void steer(float direction_deg, float throttle)
{
    sl_client_steer(stage.game, direction_deg, throttle, direction_deg, stage.now_ms);
}

static void assert_each_frame_moves(int frame_count, struct vec2 *at, struct vec2 shift)
{
    for (int frame = 0; frame < frame_count; frame++) {
        struct vec2 next = stage_frame(&stage);
        assert_near(vec2_distance(next, vec2_add(*at, shift)), 0, rounding_m);
        *at = next;
    }
}

/* No count of frames here is a whole number of ticks. */
static void it_starts_turns_and_stops_in_the_frame_of_the_input(void **state)
{
    (void)state;
    struct vec2 at = stage_frame(&stage);
    steer(0, 1);
    assert_each_frame_moves(13, &at, (struct vec2){frame_m, 0});
    steer(90, 1);
    assert_each_frame_moves(8, &at, (struct vec2){0, frame_m});
    steer(180, 0.5F);
    assert_each_frame_moves(7, &at, (struct vec2){-frame_m / 2, 0});
    steer(180, 0);
    assert_each_frame_moves(40, &at, (struct vec2){0, 0});
    assert_near(vec2_distance(at, stage_position(&stage, "ann")), 0, 0);
    assert_int_equal(sl_client_stats(stage.game)->unacknowledged_moves, 0);
}

static void it_slides_along_walls_and_never_mispredicts(void **state)
{
    (void)state;
    struct rng rng = rng_seeded(1, 0);
    struct vec2 at = stage_frame(&stage);
    uint32_t sliding_frames = 0;
    for (int frame = 0; frame < 3000; frame++) {
        /* Eastward on the whole, so that it needs more than one window of walls. */
        if (frame % 47 == 0)
            steer(rng_between(&rng, -130, 130), 1);
        struct vec2 next = stage_frame(&stage);
        float moved_m = vec2_distance(at, next);
        sliding_frames += moved_m > 0.2F * frame_m && moved_m < 0.8F * frame_m;
        at = next;
    }
    assert_true(sliding_frames > 100 && at.x > 50);
    assert_true(sl_client_stats(stage.game)->acks > 500);
    assert_int_equal(sl_client_stats(stage.game)->mispredictions, 0);
}

/* Walks east while the skill hits, then rests. Gives the longest jump between two frames. */
static float walk_while_struck(const char *skill)
{
    stage_teleport(&stage, "ann", "yard", (struct vec2){50, 20});
    stage_teleport(&stage, "bob", "yard", (struct vec2){55, 18});
    stage_run(&stage, 1500);
    uint64_t earlier_count = sl_client_stats(stage.game)->mispredictions;
    struct vec2 at = stage_frame(&stage);
    float longest_m = 0;
    for (int frame = 0; frame < 250; frame++) {
        steer(0, frame < 150 ? 1 : 0);
        if (frame == 50)
            stage_strike(&stage, skill);
        struct vec2 next = stage_frame(&stage);
        longest_m = fmaxf(longest_m, vec2_distance(at, next));
        at = next;
    }
    assert_in_range(sl_client_stats(stage.game)->mispredictions - earlier_count, 1, 4);
    assert_near(vec2_distance(at, stage_position(&stage, "ann")), 0, rounding_m);
    return longest_m;
}

static void a_push_of_three_metres_is_spread_over_frames(void **state)
{
    (void)state;
    assert_true(walk_while_struck("kick") < 0.7F);
    assert_true(stage_position(&stage, "ann").y > 22);
}

static void a_stun_is_corrected_smoothly(void **state)
{
    (void)state;
    assert_true(walk_while_struck("bash") < 0.4F);
    assert_near(stage_position(&stage, "ann").x, 50 + 15 - 5, 0.6);
}

static void moves_sent_ten_times_too_fast_gain_no_distance(void **state)
{
    (void)state;
    const uint32_t ticks = 60;
    stage_teleport(&stage, "bob", "yard", (struct vec2){5, 22});
    stage_run(&stage, 100);
    Sl__MoveIntent move = SL__MOVE_INTENT__INIT;
    move.has_direction_case = SL__MOVE_INTENT__HAS_DIRECTION_DIRECTION;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_MOVE;
    intent.move = &move;
    for (move.sequence = 1; move.sequence <= 10 * ticks; move.sequence++) {
        client_send_intent(stage.rival, &intent);
        if (move.sequence % 10 == 0)
            stage_run(&stage, FRAME_MS * FRAMES_PER_TICK);
    }
    assert_int_equal(client_state(stage.rival), CLIENT_OPEN);
    assert_near(stage_position(&stage, "bob").x - 5, 0.5 * ticks - 0.5, 0.5);
}

static void a_walk_to_a_point_just_after_steering_arrives(void **state)
{
    (void)state;
    stage_teleport(&stage, "ann", "yard", (struct vec2){50, 20});
    steer(0, 1);
    stage_run(&stage, 460);
    steer(0, 0);
    assert_true(sl_client_walk_to(stage.game, (struct sl_point){48, 22}));
    for (int frame = 0; frame < 100; frame++) {
        steer(0, 0);
        stage_frame(&stage);
    }
    assert_near(vec2_distance(stage_position(&stage, "ann"), (struct vec2){48, 22}), 0, 0.01);
}

static void another_player_is_drawn_without_jumps(void **state)
{
    (void)state;
    uint32_t bob_id = sl_client_own(stage_rival(&stage))->id;
    struct sl_pose last =
        sl_client_pose(stage.game, sl_client_find(stage.game, bob_id), stage.now_ms);
    float travelled_m = 0;
    for (int frame = 0; frame < 250; frame++) {
        if (frame < 200 && frame % 25 == 0)
            sl_client_walk(stage_rival(&stage), (float)frame / 25 * 90);
        if (frame == 200)
            sl_client_stop(stage_rival(&stage));
        stage_frame(&stage);
        struct sl_pose pose =
            sl_client_pose(stage.game, sl_client_find(stage.game, bob_id), stage.now_ms);
        float moved_m = hypotf(pose.x - last.x, pose.y - last.y);
        assert_true(moved_m < 1.3F * frame_m);
        travelled_m += moved_m;
        last = pose;
    }
    assert_near(travelled_m, 20, 1);
    assert_near(vec2_distance((struct vec2){last.x, last.y}, stage_position(&stage, "bob")), 0,
                0.1);
}

#define PLAYED(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYED(it_starts_turns_and_stops_in_the_frame_of_the_input),
        PLAYED(it_slides_along_walls_and_never_mispredicts),
        PLAYED(a_push_of_three_metres_is_spread_over_frames),
        PLAYED(a_stun_is_corrected_smoothly),
        PLAYED(moves_sent_ten_times_too_fast_gain_no_distance),
        PLAYED(a_walk_to_a_point_just_after_steering_arrives),
        PLAYED(another_player_is_drawn_without_jumps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
