/* Whatever a player types, pastes or clicks, the worst that happens is that one intent is refused.
 */
#include <poll.h>

#include <common/array.h>
#include <proto/sync.pb-c.h>

#include "stage.h"

static void say_near(struct player *player, const char *text)
{
    say(player->client, SL__SCOPE__SCOPE_NEAR, "", text);
}

/* The caller frees it. */
static char *repeated(const char *part, size_t count)
{
    size_t size = strlen(part);
    char *text = allocate_zeroed(count * size + 1, 1);
    for (size_t i = 0; i < count * size; i++)
        text[i] = part[i % size];
    return text;
}

/* ---- Text ---- */

static void tabs_and_line_breaks_are_tidied(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"a\tb", "a b"},
        {"sold\n", "sold"},
        {"\r\none\r\n\r\ntwo\r\n", "one two"},
        {"x\u2028y\x1b[2J", "x y [2J"},
        {"  spaces stay ", "  spaces stay "},
    };
    struct player *ada = join("Ada");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        say_near(ada, lines[i][0]);
        run_ticks(1);
        assert_string_equal(ada->last_chat, lines[i][1]);
    }
    struct player *bo = join("Bo");
    say(ada->client, SL__SCOPE__SCOPE_WHISPER, "Bo\n", "a pasted name");
    run_ticks(1);
    assert_string_equal(bo->last_chat, "a pasted name");
}

static void line_that_is_too_long_is_refused_at_any_size(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    const size_t character_counts[] = {171, 400, 2600, 2700, 21000};
    for (size_t i = 0; i < COUNT_OF(character_counts); i++) {
        char *text = repeated("界", character_counts[i]);
        say_near(ada, text);
        free(text);
        assert_refused(ada, CAUSE(TOO_LONG));
        assert_playing(ada);
    }
    char *longest = repeated("a", MAX_CHAT_BYTES);
    say_near(ada, longest);
    run_ticks(1);
    assert_string_equal(ada->last_chat, longest);
    free(longest);
}

static void line_that_was_cut_inside_a_character_is_refused(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    say_near(ada, "\xe7\x95");
    assert_refused(ada, CAUSE(BAD_VALUE));
    say(ada->client, SL__SCOPE__SCOPE_WHISPER, "\xff", "to whom?");
    assert_refused(ada, CAUSE(BAD_VALUE));
    assert_string_equal(ada->last_refused_name, "");
    assert_playing(ada);
}

/* ---- Rates ---- */

static void chat_over_its_rate_is_refused(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *bo = join("Bo");
    const size_t seconds = 10;
    for (size_t tick = 0; tick <= seconds * TICK_HZ; tick++) {
        say(ada->client, SL__SCOPE__SCOPE_WHISPER, "Bo", "again");
        run_ticks(1);
    }
    assert_int_equal(bo->chat_count, CHAT_BURST + seconds * CHATS_PER_S);
    assert_int_equal(bo->chat_count + ada->refusal_count, seconds * TICK_HZ + 1);
    assert_int_equal(ada->last_refusal, CAUSE(TOO_FAST));
    assert_string_equal(ada->last_refused_name, "Bo");
    assert_nobody_dropped();
}

static void guild_can_invite_twenty_five_at_once_and_more_are_refused(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *recruits[25];
    socialise(ada->client, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD, "Owls");
    char names[COUNT_OF(recruits)][8];
    for (size_t i = 0; i < COUNT_OF(recruits); i++) {
        snprintf(names[i], sizeof names[i], "p%zu", i);
        recruits[i] = join(names[i]);
    }
    for (size_t i = 0; i < COUNT_OF(recruits); i++)
        socialise(ada->client, SL__SOCIAL_INTENT__ACTION__INVITE, SL__SCOPE__SCOPE_GUILD, names[i]);
    run_ticks(1);
    for (size_t i = 0; i < COUNT_OF(recruits); i++)
        assert_int_equal(recruits[i]->invitation_count, 1);

    for (size_t i = COUNT_OF(recruits); i < SOCIAL_BURST + 5; i++)
        socialise(ada->client, SL__SOCIAL_INTENT__ACTION__INVITE, SL__SCOPE__SCOPE_GUILD, "nobody");
    assert_playing(ada);
    assert_near(counter("refused_intents_total", NULL), 5, 0);
}

static void steering_once_a_frame_is_merged_and_the_last_word_holds(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    teleport("Ada", 100, 100);
    const int ticks = 10 * TICK_HZ, frames_per_tick = 36; /* 360 Hz */
    for (int tick = 0; tick < ticks; tick++) {
        for (int frame = frames_per_tick - 1; frame >= 0; frame--)
            walk_toward(ada->client, (float)frame * 10);
        run_ticks(1);
    }
    struct vec2 position = true_position("Ada");
    assert_true(position.x > 120);
    assert_near(position.y, 100, 0.01);
    assert_true(counter("merged_intents_total", NULL) > 0.5 * ticks * frames_per_tick);
    assert_int_equal(ada->refusal_count, 0);

    Sl__Intent stop = SL__INTENT__INIT;
    stop.action_case = SL__INTENT__ACTION_STOP;
    stop.stop = &(Sl__Empty)SL__EMPTY__INIT;
    for (int i = 0; i < 10; i++)
        client_send_intent(ada->client, &stop);
    walk_to_point(ada->client, (struct vec2){position.x, 102});
    client_ping(ada->client); /* decoded into the memory that held the walk's goal */
    run_ticks(TICK_HZ);
    assert_near(vec2_distance(true_position("Ada"), (struct vec2){position.x, 102}), 0, 0.01);
}

static void send_move(struct player *player, uint32_t sequence, uint32_t direction)
{
    Sl__MoveIntent move = SL__MOVE_INTENT__INIT;
    move.sequence = sequence;
    move.has_direction_case = SL__MOVE_INTENT__HAS_DIRECTION_DIRECTION;
    move.direction = direction;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_MOVE;
    intent.move = &move;
    client_send_intent(player->client, &intent);
}

static void moving_ten_times_too_fast_gains_no_distance(void **state)
{
    (void)state;
    struct player *honest = join("Honest"), *hasty = join("Hasty");
    teleport("Honest", 100, 100);
    teleport("Hasty", 100, 110);
    for (uint32_t tick = 0; tick < 5 * TICK_HZ; tick++) {
        send_move(honest, tick + 1, 0);
        for (uint32_t i = 0; i < 10; i++)
            send_move(hasty, tick * 10 + i + 1, 0);
        run_ticks(1);
    }
    assert_true(true_position("Honest").x > 110);
    assert_true(true_position("Hasty").x <= true_position("Honest").x);
    assert_nobody_dropped();

    send_move(honest, 5 * TICK_HZ + 1, UINT16_MAX + 1);
    assert_refused(honest, CAUSE(BAD_VALUE));
}

static void send_request(struct player *player, Sl__Value *argument, size_t count)
{
    Sl__Value *arguments[MAX_REQUEST_ARGUMENTS + 1];
    for (size_t i = 0; i < count; i++)
        arguments[i] = argument;
    Sl__RequestIntent request = SL__REQUEST_INTENT__INIT;
    request.name = field_of_text("buy");
    request.n_arguments = count;
    request.arguments = arguments;
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_REQUEST;
    intent.request = &request;
    client_send_intent(player->client, &intent);
}

static void requests_are_checked_and_have_a_rate(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    Sl__Value value = SL__VALUE__INIT;
    send_request(ada, &value, 1);
    assert_refused(ada, CAUSE(BAD_VALUE));
    value.type_case = SL__VALUE__TYPE_NUMBER;
    value.number = NAN;
    send_request(ada, &value, 1);
    assert_refused(ada, CAUSE(BAD_VALUE));
    value.type_case = SL__VALUE__TYPE_INTEGER;
    value.integer = INT64_MIN;
    send_request(ada, &value, 1);
    assert_refused(ada, CAUSE(BAD_VALUE));
    value.integer = 1;
    send_request(ada, &value, MAX_REQUEST_ARGUMENTS + 1);
    assert_refused(ada, CAUSE(TOO_LONG));
    assert_string_equal(ada->last_refused_name, "buy");
    assert_near(counter("refused_intents_total", NULL), 4, 0);

    for (int i = 0; i <= REQUEST_BURST; i++)
        send_request(ada, &value, MAX_REQUEST_ARGUMENTS);
    assert_playing(ada);
    assert_near(counter("refused_intents_total", NULL), 5, 0);
}

/* ---- Pings ---- */

static void send_ping(struct player *player, uint32_t id)
{
    Sl__ClientMessage message = SL__CLIENT_MESSAGE__INIT;
    message.body_case = SL__CLIENT_MESSAGE__BODY_PING;
    message.ping = &(Sl__Ping)SL__PING__INIT;
    message.ping->id = id;
    client_send(player->client, &message);
    client_finish_sending(player->client);
}

/* Reads the socket itself. The frame must be a pong with this id, and nothing else. */
static uint32_t read_pong_tick(const struct player *player, uint32_t id)
{
    uint8_t bytes[UINT8_MAX], size;
    struct pollfd readable = {.fd = client_socket(player->client), .events = POLLIN};
    assert_int_equal(poll(&readable, 1, CLIENT_WAIT_LIMIT_S * 1000), 1);
    assert_int_equal(recv(readable.fd, &size, 1, 0), 1);
    assert_int_equal(recv(readable.fd, bytes, size, 0), size);
    Sl__Frame *frame = sl__frame__unpack(NULL, size, bytes);
    assert_true(frame && frame->pong && frame->tick == 0);
    assert_int_equal(frame->pong->id, id);
    uint32_t tick = frame->pong->tick;
    sl__frame__free_unpacked(frame, NULL);
    return tick;
}

static void ping_with_an_id_is_answered_at_once_and_only_once(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    run_ticks(6);
    send_ping(ada, 0);
    walk_toward(ada->client, 0);
    send_ping(ada, 41);
    assert_int_equal(read_pong_tick(ada, 41), 7);
    send_ping(ada, 42);
    read_pong_tick(ada, 42);

    double sent_bytes = counter("sent_bytes_total", NULL);
    await_messages(ada, client_traffic(ada->client).sent_messages);
    assert_near(counter("sent_bytes_total", NULL), sent_bytes, 0);
}

static void pongs_have_a_rate(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    for (uint32_t id = 1; id <= 2 * PONG_BURST; id++)
        send_ping(ada, id);
    await_messages(ada, client_traffic(ada->client).sent_messages);
    for (uint32_t id = 1; id <= PONG_BURST; id++)
        read_pong_tick(ada, id);
    assert_int_equal(recv(client_socket(ada->client), &(char){0}, 1, MSG_DONTWAIT), -1);
    assert_nobody_dropped();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(tabs_and_line_breaks_are_tidied),
        stage_test(line_that_is_too_long_is_refused_at_any_size),
        stage_test(line_that_was_cut_inside_a_character_is_refused),
        stage_test(chat_over_its_rate_is_refused),
        stage_test(guild_can_invite_twenty_five_at_once_and_more_are_refused),
        stage_test(steering_once_a_frame_is_merged_and_the_last_word_holds),
        stage_test(moving_ten_times_too_fast_gains_no_distance),
        stage_test(requests_are_checked_and_have_a_rate),
        stage_test(ping_with_an_id_is_answered_at_once_and_only_once),
        stage_test(pongs_have_a_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
