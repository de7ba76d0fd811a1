/* The C library's own reading and writing of protobuf, against the generated code; its clock; and
 * its cheap mode. tests/sync/test_mirror.c covers the promises that it checks. */
#include <stdio.h>

#include <common/array.h>
#include <common/random.h>
#include <proto/framing.h>
#include <proto/sync.pb-c.h>
#include <sightline/client.h>
#include <testing.h>

static struct sl_client *client;
static Sl__ClientMessage *sent;

static int create(void **state)
{
    (void)state;
    client = sl_client_create(NULL);
    return 0;
}

static int destroy(void **state)
{
    (void)state;
    sl_client_destroy(client);
    sl__client_message__free_unpacked(sent, NULL);
    sent = NULL;
    return 0;
}

/* The one message in the output. It lasts until the next call. */
static const Sl__ClientMessage *take_sent(void)
{
    struct sl_bytes output = sl_client_output(client);
    struct bytes stream = {output.data, output.size}, body;
    assert_int_equal(frame_take(&stream, stream.size, &body), FRAME_READY);
    assert_int_equal(stream.size, 0);
    sl__client_message__free_unpacked(sent, NULL);
    sent = sl__client_message__unpack(NULL, body.size, body.data);
    assert_non_null(sent);
    sl_client_mark_sent(client, output.size);
    return sent;
}

static void receive(const Sl__Frame *frame, double now_ms)
{
    uint8_t *stream = NULL;
    frame_append(&stream, &frame->base);
    assert_true(sl_client_receive(client, stream, arrlenu(stream), now_ms));
    arrfree(stream);
}

static void welcome_with(Sl__Welcome welcome, double now_ms)
{
    welcome.tick_hz = 10;
    welcome.quantum_m = 1;
    welcome.n_tolerances_m = welcome.n_turn_steps = 3;
    welcome.tolerances_m = (float[]){0.1F, 0.5F, 2};
    welcome.turn_steps = (uint32_t[]){1, 1, 1};
    Sl__Frame frame = SL__FRAME__INIT;
    frame.tick = 1;
    frame.welcome = &welcome;
    receive(&frame, now_ms);
}

static void intents_are_what_the_schema_says(void **state)
{
    (void)state;
    char token[3000] = {0};
    sl_client_log_in(client,
                     &SL_LOGIN(.token = memset(token, 't', sizeof token - 1), .features = 3));
    assert_int_equal(take_sent()->login->token.len, sizeof token - 1);
    assert_true(sent->login->protocol_version == 1 && sent->login->features == 3);
    sl_client_walk_to(client, (struct sl_point){1.5F, 2});
    assert_true(take_sent()->intent->walk_to->x == 1.5F && sent->intent->walk_to->y == 2);
    sl_client_walk(client, 0);
    assert_int_equal(take_sent()->intent->action_case, SL__INTENT__ACTION_WALK_DEG);
    sl_client_face(client, 90);
    assert_true(take_sent()->intent->action_case == SL__INTENT__ACTION_FACE_DEG &&
                sent->intent->face_deg == 90);
    sl_client_cast_at(client, 4, (struct sl_point){0, 7});
    assert_true(take_sent()->intent->cast->skill_id == 4 && sent->intent->cast->point->y == 7);
    sl_client_talk_to(client, 300);
    assert_true(take_sent()->intent->action_case == SL__INTENT__ACTION_TALK_TO_ID &&
                sent->intent->talk_to_id == 300);
    sl_client_social(client, SL_SOCIAL_FOUND, SL_SCOPE_GUILD, "Owls");
    assert_int_equal(take_sent()->intent->social->action, SL__SOCIAL_INTENT__ACTION__FOUND);
    assert_true(sent->intent->social->group == SL__SCOPE__SCOPE_GUILD &&
                sent->intent->social->name.len == 4);
    sl_client_watch(client, 2, 9);
    assert_true(take_sent()->watch->scene_index == 2 && sent->watch->focus_id == 9);
}

static void what_would_end_the_connection_is_not_written(void **state)
{
    (void)state;
    static char long_text[9000];
    assert_true(sl_client_stop(client));
    assert_false(sl_client_walk(client, NAN));
    assert_false(sl_client_say(client, SL_SCOPE_NEAR, "a bell\a", NULL));
    assert_false(
        sl_client_say(client, SL_SCOPE_NEAR, memset(long_text, 'x', sizeof long_text - 1), NULL));
    assert_false(
        sl_client_request(client, "buy", &(struct sl_value){SL_VALUE_INT, 1e300, NULL}, 1));
    assert_int_equal(take_sent()->intent->action_case, SL__INTENT__ACTION_STOP);

    long_text[500] = '\0';
    while (sl_client_say(client, SL_SCOPE_NEAR, long_text, NULL))
        continue;
    assert_in_range(sl_client_output(client).size, 1000000, 1 << 20);
}

static void a_login_from_an_older_header_leaves_later_fields_unset(void **state)
{
    (void)state;
    struct sl_login login = SL_LOGIN(.name = "ann", .features = 3);
    login.size = offsetof(struct sl_login, features);
    assert_true(sl_client_log_in(client, &login));
    assert_true(take_sent()->login->name.len == 3 && sent->login->features == 0);
}

static void the_welcome_is_read_field_for_field(void **state)
{
    (void)state;
    Sl__SkillInfo skill = {PROTOBUF_C_MESSAGE_INIT(&sl__skill_info__descriptor),
                           "bolt",
                           3,
                           1,
                           2,
                           3,
                           4,
                           5,
                           6,
                           7,
                           8,
                           9,
                           10,
                           11,
                           "burn",
                           "mana",
                           12,
                           true};
    Sl__StatusInfo status = {PROTOBUF_C_MESSAGE_INIT(&sl__status_info__descriptor),
                             "burn",
                             2,
                             1,
                             2,
                             3,
                             4,
                             5,
                             false,
                             true};
    Sl__Welcome welcome = SL__WELCOME__INIT;
    welcome.n_skills = welcome.n_statuses = welcome.n_scene_names = 1;
    welcome.skills = (Sl__SkillInfo *[]){&skill};
    welcome.statuses = (Sl__StatusInfo *[]){&status};
    welcome.scene_names = (char *[]){"town"};
    welcome_with(welcome, 0);

    const struct sl_skill *bolt = sl_client_skill(client, sl_client_skill_id(client, "bolt"));
    const double numbers[] = {bolt->range_m,   bolt->radius_m,    bolt->angle_deg,
                              bolt->windup_ms, bolt->cooldown_ms, bolt->damage,
                              bolt->heal,      bolt->width_m,     bolt->projectile_speed_m_s,
                              bolt->linger_ms, bolt->pulse_ms,    bolt->cost};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_near(numbers[i], i + 1, 0);
    assert_true(bolt->shape == SL_SHAPE_LINE && bolt->needs_sight);
    assert_string_equal(bolt->resource, "mana");
    const struct sl_status *burn =
        sl_client_status(client, sl_client_status_id(client, bolt->status));
    assert_true(burn->side == 2 && burn->duration_ms == 1 && burn->pulse_ms == 2 &&
                burn->damage == 3 && burn->heal == 4 && burn->speed_percent == 5 && !burn->stun &&
                burn->stealth);
    assert_string_equal(sl_client_scene_name(client, 0), "town");
    assert_null(sl_client_skill(client, sl_client_skill_id(client, "none")));
}

/* Tick N runs at N * 100 ms by the server's clock, and this client's clock is far from that. */
static void the_clock_follows_the_server_through_jitter_and_never_goes_back(void **state)
{
    (void)state;
    const double offset_ms = 4.2e9, one_way_ms = 50;
    struct rng rng = rng_seeded(1, 0);
    welcome_with((Sl__Welcome)SL__WELCOME__INIT, offset_ms + 100 + one_way_ms + 90);
    double last_tick = 0;
    for (uint32_t tick = 3; tick < 300; tick++) {
        double now_ms = offset_ms + tick * 100 - one_way_ms;
        Sl__Frame frame = SL__FRAME__INIT;
        Sl__Pong pong = SL__PONG__INIT;
        sl_client_update(client, now_ms);
        if (sl_client_output(client).size) {
            pong.id = take_sent()->ping->id;
            pong.tick = tick;
            frame.pong = &pong;
        } else {
            frame.tick = tick;
        }
        now_ms += 2 * one_way_ms + (frame.pong ? 0 : rng_between(&rng, 0, 20));
        receive(&frame, now_ms);
        assert_true(sl_client_server_tick(client, now_ms) > last_tick);
        last_tick = sl_client_server_tick(client, now_ms);
        if (tick > 30)
            assert_near(last_tick, (now_ms - offset_ms) / 100, 0.15);
    }
    assert_near(sl_client_stats(client)->rtt_ms, 2 * one_way_ms, 0.01);
}

static void a_redirect_gives_what_the_next_login_needs(void **state)
{
    (void)state;
    Sl__Redirect redirect = SL__REDIRECT__INIT;
    redirect.game_address = "[::1]:7";
    redirect.ticket = (ProtobufCBinaryData){3, (uint8_t *)"a\0b"};
    Sl__Bye bye = SL__BYE__INIT;
    bye.reason = SL__REASON__REASON_REDIRECT;
    bye.redirect = &redirect;
    Sl__Frame frame = SL__FRAME__INIT;
    frame.bye = &bye;
    receive(&frame, 0);

    const struct sl_event *event = sl_client_poll_event(client);
    assert_true(event && event->type == SL_EVENT_REDIRECT);
    assert_string_equal(event->redirect.game_address, "[::1]:7");
    struct sl_client *next = sl_client_create(NULL);
    sl_client_log_in(next, &SL_LOGIN(.name = "ann", .ticket = event->redirect.ticket));
    sl_client_destroy(client);
    client = next;
    assert_int_equal(take_sent()->login->ticket.len, 3);
    assert_memory_equal(sent->login->ticket.data, "a\0b", 3);
}

static void follow_alone_and_in_full(const char *name)
{
    char *path = format_text(SOURCE_DIR "/tests/sync/seeds/fuzz_mirror/%s", name);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    struct sl_client *cheap = sl_client_create(&SL_OPTIONS(.own_entity_only = true));
    sl_client_destroy(client);
    client = sl_client_create(NULL);
    for (int byte; (byte = fgetc(stream)) != EOF;) {
        assert_true(sl_client_receive(client, &(uint8_t){(uint8_t)byte}, 1, 0));
        assert_true(sl_client_receive(cheap, &(uint8_t){(uint8_t)byte}, 1, 0));
        struct sl_pose whole = sl_client_predicted_pose(client),
                       alone = sl_client_predicted_pose(cheap);
        assert_true(whole.x == alone.x && whole.y == alone.y);
    }
    assert_int_equal(sl_client_own(cheap)->hp, sl_client_own(client)->hp);
    assert_true(sl_client_entity_count(cheap) == 1 && sl_client_entity_count(client) > 1);
    sl_client_destroy(cheap);
    fclose(stream);
    free(path);
}

static void own_entity_only_follows_the_player_as_a_full_client_does(void **state)
{
    (void)state;
    static const char *const streams[] = {"waypoint", "steer", "fight", "levels", "aoi"};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        follow_alone_and_in_full(streams[i]);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, create, destroy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(intents_are_what_the_schema_says),
        TEST(what_would_end_the_connection_is_not_written),
        TEST(a_login_from_an_older_header_leaves_later_fields_unset),
        TEST(the_welcome_is_read_field_for_field),
        TEST(the_clock_follows_the_server_through_jitter_and_never_goes_back),
        TEST(a_redirect_gives_what_the_next_login_needs),
        TEST(own_entity_only_follows_the_player_as_a_full_client_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
