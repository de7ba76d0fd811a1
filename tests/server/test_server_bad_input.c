/* Bad bytes end their own connection, with a reason, and nobody else's. */
#include "stage.h"

#define RAW(literal) (const uint8_t *)(literal), sizeof(literal) - 1

struct bad_bytes {
    const uint8_t *data;
    size_t size;
    Sl__Reason reason;
};

/* Written out by hand, since an encoder would not make most of them. */
static const struct bad_bytes BAD_AT_ANY_TIME[] = {
    {RAW("\x00"), REASON(MALFORMED)},                       /* an empty message */
    {RAW("\x03\xff\xff\xff"), REASON(MALFORMED)},           /* not protobuf */
    {RAW("\x02\x12\x05"), REASON(MALFORMED)},               /* a field longer than its message */
    {RAW("\x02\x78\x01"), REASON(MALFORMED)},               /* only an unknown field */
    {RAW("\x02\x12\x00"), REASON(MALFORMED)},               /* an intent with no action */
    {RAW("\x80\x80\x04"), REASON(FRAME_TOO_LARGE)},         /* 64 KiB, which never come */
    {RAW("\x80\x80\x80\x80\x80"), REASON(FRAME_TOO_LARGE)}, /* a length without end */
    {RAW("\x09\x12\x07\x0a\x05\x0d\x00\x00\xc0\x7f"), REASON(BAD_VALUE)}, /* walk to x = NaN */
    {RAW("\x07\x12\x05\x15\x00\x00\x80\x7f"), REASON(BAD_VALUE)}, /* walk at infinite degrees */
    {RAW("\x07\x12\x05\x25\x00\x00\xc0\x7f"), REASON(BAD_VALUE)}, /* face NaN */
    {RAW("\x0b\x12\x09\x2a\x07\x1a\x05\x15\x00\x00\xc0\x7f"), REASON(BAD_VALUE)}, /* aim at NaN */
    {RAW("\x06\x12\x04\x32\x02\x08\x63"), REASON(BAD_VALUE)}, /* say in scope 99 */
    {RAW("\x02\x22\x00"), REASON(OUT_OF_TURN)},               /* watch, as no spectator */
};

static void assert_bytes_end(struct player *player, const struct bad_bytes *bad)
{
    client_send_raw(player->client, (struct bytes){bad->data, bad->size});
    assert_dropped(player, bad->reason);
}

static void bad_bytes_end_only_their_connection(void **state)
{
    (void)state;
    struct player *witness = join("Witness");
    for (size_t i = 0; i < COUNT_OF(BAD_AT_ANY_TIME); i++) {
        assert_bytes_end(connect_player(), &BAD_AT_ANY_TIME[i]);
        assert_bytes_end(join("Ada"), &BAD_AT_ANY_TIME[i]);
        assert_playing(witness);
        assert_int_equal(whole_truth()->n_entities, 1);
    }
    assert_near(counter("disconnects_total", "closed"), 0, 0);
}

static void messages_out_of_turn_are_refused(void **state)
{
    (void)state;
    struct player *early_walker = connect_player(), *early_pinger = connect_player();
    walk_toward(early_walker->client, 0);
    assert_dropped(early_walker, REASON(OUT_OF_TURN));
    client_ping(early_pinger->client);
    assert_dropped(early_pinger, REASON(OUT_OF_TURN));

    struct player *ada = join("Ada");
    client_log_in(ada->client, "Bo", "");
    assert_dropped(ada, REASON(OUT_OF_TURN));
}

static struct player *try_login(uint32_t version, const char *name, const char *key)
{
    Sl__Login login = SL__LOGIN__INIT;
    login.protocol_version = version;
    login.name = field_of_text(name);
    login.key = field_of_text(key);
    return send_login("", &login);
}

static void bad_logins_claim_no_name(void **state)
{
    (void)state;
    const char *const names[] = {"", " Ada", "Ada ", "A\nda", "\xff", "\u200d"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_dropped(try_login(PROTOCOL_VERSION, names[i], KEY_16), REASON(BAD_NAME));
    assert_dropped(try_login(PROTOCOL_VERSION, KEY_16 KEY_16 KEY_16 "x", KEY_16), REASON(BAD_NAME));
    assert_dropped(try_login(0, "Ada", KEY_16), REASON(BAD_VERSION));
    assert_dropped(try_login(PROTOCOL_VERSION + 1, "Ada", KEY_16), REASON(BAD_VERSION));
    assert_dropped(try_login(PROTOCOL_VERSION, "Ada", &KEY_16[1]), REASON(BAD_VALUE));
    assert_dropped(try_login(PROTOCOL_VERSION, "Ada", KEY_16 KEY_16 KEY_16 KEY_16 "x"),
                   REASON(BAD_VALUE));
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 0, 0);
    assert_playing(join(KEY_16 KEY_16 KEY_16));
}

static void huge_but_finite_values_are_survived(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    walk_toward(ada->client, 3e38F);
    run_ticks(2);
    Sl__Intent intent = SL__INTENT__INIT;
    Sl__Point far = SL__POINT__INIT;
    far.x = 3e38F;
    far.y = -3e38F;
    intent.action_case = SL__INTENT__ACTION_WALK_TO;
    intent.walk_to = &far;
    client_send_intent(ada->client, &intent);
    run_ticks(2);
    assert_playing(ada);
    assert_true(vec2_distance(true_position("Ada"), (struct vec2){500, 500}) < 500);
}

static void message_of_the_largest_size_with_unknown_fields_is_taken(void **state)
{
    (void)state;
    /* A length of 8,000, a ping, and 7,995 bytes in field 15. */
    const uint8_t frame[2 + MAX_CLIENT_MESSAGE_BYTES] = {0xc0, 0x3e, 0x1a, 0x00, 0x7a, 0xbb, 0x3e};
    struct player *ada = join("Ada");
    client_send_raw(ada->client, (struct bytes){frame, sizeof frame});
    await_messages(ada, 2);
    assert_near(counter("received_messages_total", NULL), 2, 0);
    assert_near(counter("refused_intents_total", NULL), 0, 0);
    assert_nobody_dropped();
    assert_bytes_end(connect_player(),
                     &(struct bad_bytes){RAW("\xc1\x3e"), REASON(FRAME_TOO_LARGE)});
}

static void dribbled_login_works_and_delays_nobody(void **state)
{
    (void)state;
    static const uint8_t LOGIN[] = RAW_LOGIN("Tom");
    struct player *witness = join("Witness"), *dribbler = connect_player();
    for (size_t i = 0; i < sizeof LOGIN - 1; i++) {
        run_ticks(1);
        assert_int_equal(whole_truth()->n_entities, 1);
        client_send_raw(dribbler->client, (struct bytes){&LOGIN[i], 1});
    }
    await_messages(dribbler, 1);
    assert_playing(witness);
    true_position("Tom");
}

static void dribbling_does_not_put_off_the_login_timeout(void **state)
{
    (void)state;
    struct player *dribbler = connect_player();
    await_messages(dribbler, 0);
    for (int i = 0; i <= LOGIN_TIMEOUT_S * TICK_HZ; i++) {
        client_send_raw(dribbler->client, bytes_of_text("\x7f"));
        run_ticks(1);
    }
    assert_dropped(dribbler, REASON(LOGIN_TIMEOUT));
}

static void close_in_the_middle_of_a_message_is_a_plain_logout(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    client_send_raw(ada->client, bytes_of_text("\x20\x12"));
    leave(ada);
    run_ticks(1);
    assert_int_equal(whole_truth()->n_entities, 0);
    assert_near(counter("disconnects_total", "closed"), 1, 0);
}

static void log_is_quiet_when_all_is_well(void **state)
{
    (void)state;
    leave(join("Ada"));
    join("Bo");
    assert_playing(join("Bo"));
    assert_string_equal(server_log(), "");
}

static void log_cannot_be_forged(void **state)
{
    (void)state;
    assert_dropped(begin_login("x\nscene_server: error: \x1b[2J", ""), REASON(BAD_NAME));
    assert_int_equal(count_occurrences(server_log(), "\n"), 1);
    assert_null(strchr(server_log(), '\x1b'));
}

static void log_cannot_be_flooded(void **state)
{
    (void)state;
    struct player *player = join("%s%n%s");
    assert_bytes_end(player, &BAD_AT_ANY_TIME[0]);
    assert_contains(server_log(), "%s%n%s");
    for (size_t i = 0; i < 200; i++)
        assert_bytes_end(connect_player(), &BAD_AT_ANY_TIME[i % COUNT_OF(BAD_AT_ANY_TIME)]);
    /* One line, unless the machine is slow enough for more intervals to pass. */
    assert_in_range(count_occurrences(server_log(), "\n"), 1, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(bad_bytes_end_only_their_connection),
        stage_test(messages_out_of_turn_are_refused),
        stage_test(bad_logins_claim_no_name),
        stage_test(huge_but_finite_values_are_survived),
        stage_test(message_of_the_largest_size_with_unknown_fields_is_taken),
        stage_test(dribbled_login_works_and_delays_nobody),
        stage_test(dribbling_does_not_put_off_the_login_timeout),
        stage_test(close_in_the_middle_of_a_message_is_a_plain_logout),
        stage_test(log_is_quiet_when_all_is_well),
        stage_test(log_cannot_be_forged),
        stage_test(log_cannot_be_flooded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
