/* Each limit that ends a connection lets through all that it promises, and no more. */
#include <common/process.h>

#include "stage.h"

static void send_pings(struct player *player, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        client_ping(player->client);
}

static void send_chats(struct player *player, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        say(player->client, SL__SCOPE__SCOPE_NEAR, "", "hello");
}

static void assert_rate_limit(void (*send)(struct player *, uint32_t), uint32_t burst,
                              uint32_t per_s, Sl__Reason reason)
{
    struct player *witness = join("Witness"), *ada = join("Ada");
    run_ticks(5 * TICK_HZ);
    send(ada, burst);
    for (int second = 0; second < 3; second++) {
        run_ticks(TICK_HZ);
        send(ada, per_s);
    }
    await_messages(ada, client_traffic(ada->client).sent_messages);
    assert_nobody_dropped();
    send(ada, 1);
    assert_dropped(ada, reason);
    assert_playing(witness);
}

static void flood_of_messages_is_dropped(void **state)
{
    (void)state;
    assert_rate_limit(send_pings, MESSAGE_BURST, MESSAGES_PER_S, REASON(MESSAGE_RATE));
}

static void flood_of_chat_is_dropped(void **state)
{
    (void)state;
    assert_rate_limit(send_chats, CHAT_BURST, CHAT_FLOOD_PER_S, REASON(CHAT_RATE));
}

static void assert_dropped_after(struct player *player, uint32_t seconds, Sl__Reason reason)
{
    run_ticks(seconds * TICK_HZ);
    assert_nobody_dropped();
    run_ticks(1);
    assert_dropped(player, reason);
}

static void time_to_log_in_is_limited(void **state)
{
    (void)state;
    struct player *silent = connect_player();
    await_messages(silent, 0);
    assert_dropped_after(silent, LOGIN_TIMEOUT_S, REASON(LOGIN_TIMEOUT));
}

/* Nothing pings or reads for it. */
static struct player *join_undriven(const char *name)
{
    struct player *player = connect_player();
    client_log_in(player->client, name, "");
    await_messages(player, 1);
    return player;
}

static void idle_time_is_limited_and_a_ping_resets_it(void **state)
{
    (void)state;
    struct player *ada = join_undriven("Ada");
    run_ticks(IDLE_TIMEOUT_S * TICK_HZ / 2);
    client_ping(ada->client);
    await_messages(ada, 2);
    assert_dropped_after(ada, IDLE_TIMEOUT_S, REASON(IDLE));
}

static void time_without_reading_is_limited(void **state)
{
    (void)state;
    struct player *witness = join("Witness"), *ada = join("Ada");
    stall(ada, true);
    assert_dropped_after(ada, BACKED_UP_TIMEOUT_S, REASON(TOO_SLOW));
    assert_true(counter("backed_up_ticks_total", NULL) >= BACKED_UP_TIMEOUT_S * TICK_HZ);
    assert_playing(witness);
}

static void client_that_reads_again_converges(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *leaver = join("Leaver"), *walker = join("Walker");
    teleport("Ada", 100, 100);
    teleport("Leaver", 105, 100);
    teleport("Walker", 100, 105);
    stall(ada, true);
    leave(leaver);
    join("Newcomer");
    teleport("Newcomer", 140, 100);
    walk_toward(walker->client, 30);
    say(walker->client, SL__SCOPE__SCOPE_WHISPER, "Ada", "for when you are back");
    run_ticks(2 * TICK_HZ);
    assert_int_equal(ada->chat_count, 0);

    stall(ada, false);
    run_ticks(1);
    assert_int_equal(ada->chat_count, 1);
    const struct mirror *mirror = client_mirror(ada->client);
    const Sl__Truth *truth = whole_truth();
    assert_int_equal(mirror_entity_count(mirror), 3);
    for (size_t i = 0; i < truth->n_entities; i++) {
        struct mirrored_entity seen;
        const Sl__Point *position = truth->entities[i]->position;
        assert_true(mirror_find(mirror, truth->entities[i]->id, truth->tick, &seen));
        assert_near(vec2_distance(seen.position, (struct vec2){position->x, position->y}), 0,
                    mirror_tolerance_m(mirror, seen.level));
    }
    assert_playing(ada);
}

/* This one fills a real socket, with 2 KB a tick that may not be thinned. */
static void client_that_never_reads_costs_bounded_memory(void **state)
{
    (void)state;
    uint8_t payload[1000] = {0};
    Sl__CallOrder call = SL__CALL_ORDER__INIT;
    call.include_caller = true;
    call.name = "load";
    call.payload = (ProtobufCBinaryData){sizeof payload, payload};
    Sl__Order order = SL__ORDER__INIT;
    order.subject = "Deaf";
    order.body_case = SL__ORDER__BODY_CALL;
    order.call = &call;

    struct player *witness = join("Witness");
    join_undriven("Deaf");
    double most_backlog_bytes = 0;
    while (counter("disconnects_total", NULL) == 0) {
        most_backlog_bytes = fmax(most_backlog_bytes, counter("backlog_bytes", NULL));
        for (int i = 0; i < 2; i++)
            queue_order(&order);
        run_ticks(1);
    }
    assert_near(counter("disconnects_total", "too_slow"), 1, 0);
    assert_true(most_backlog_bytes > 0 && most_backlog_bytes < 8 * sizeof payload);
    assert_playing(witness);
}

static void full_server_says_so_until_someone_leaves(void **state)
{
    (void)state;
    start_server(FLAGS("--max-clients", "2"));
    struct player *ada = join("Ada"), *bo = join("Bo");
    assert_dropped(begin_login("Cy", ""), REASON(SERVER_FULL));
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 2, 0);

    assert_playing(join("Ada"));
    assert_dropped(ada, REASON(REPLACED));
    leave(bo);
    assert_playing(join("Cy"));
}

static void connections_without_a_login_make_way_for_a_player(void **state)
{
    (void)state;
    assert_true(process_raise_descriptor_limit() >= (uint64_t)2 * SPARE_CONNECTIONS);
    start_server(FLAGS("--max-clients", "100"));
    double descriptor_count = counter("process_open_descriptors", NULL);

    /* Its login is still unread when the room runs out, since no tick has passed. */
    struct player *ada = connect_player();
    client_log_in(ada->client, "Ada", "");
    client_finish_sending(ada->client);
    struct player *first_silent = connect_player();
    for (int i = 2; i < 100 + SPARE_CONNECTIONS; i++)
        await_messages(connect_player(), 0);
    assert_nobody_dropped();

    struct player *bo = join("Bo");
    assert_dropped(first_silent, REASON(LOGIN_TIMEOUT));
    client_close(first_silent->client);
    assert_playing(finish_login(ada));
    assert_playing(bo);
    assert_true(counter("process_open_descriptors", NULL) <=
                descriptor_count + 100 + SPARE_CONNECTIONS + 1);
}

static struct player *spectate(void)
{
    struct player *spectator = connect_player();
    client_send_raw(spectator->client, bytes_of_text(SPECTATOR_LOGIN));
    await_messages(spectator, 1);
    return spectator;
}

static void spectators_are_limited_and_cannot_act(void **state)
{
    (void)state;
    struct player *first = spectate(), *second = spectate();
    for (int i = 2; i < MAX_SPECTATORS; i++)
        spectate();
    assert_near(counter("spectators", NULL), MAX_SPECTATORS, 0);
    assert_dropped(spectate(), REASON(SERVER_FULL));

    walk_toward(first->client, 0);
    assert_dropped(first, REASON(OUT_OF_TURN));
    client_send_raw(second->client, bytes_of_text("\x04\x22\x02\x08\x63")); /* watch scene 99 */
    assert_dropped(second, REASON(BAD_VALUE));
}

static void spectators_can_be_kept_out_on_loopback(void **state)
{
    (void)state;
    start_server(FLAGS("--no-spectators"));
    assert_dropped(spectate(), REASON(NOT_ALLOWED));
    assert_playing(join("Ada"));
}

static void logins_are_paced(void **state)
{
    (void)state;
    const int per_tick = LOGINS_PER_S / TICK_HZ, count = per_tick + 10;
    double sent_bytes = 0;
    for (int i = 0; i < count; i++) {
        struct player *player = connect_player();
        char *name = format_text("p%d", i);
        client_log_in(player->client, name, "");
        free(name);
        client_finish_sending(player->client);
        sent_bytes += (double)client_traffic(player->client).sent_bytes;
    }
    /* Awaiting a login would hurry it along. */
    while (counter("received_bytes_total", NULL) < sent_bytes)
        continue;
    run_ticks(2);
    assert_near(counter("clients", NULL), per_tick, 0);
    run_ticks(1);
    assert_near(counter("clients", NULL), count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(flood_of_messages_is_dropped),
        stage_test(flood_of_chat_is_dropped),
        stage_test(time_to_log_in_is_limited),
        stage_test(idle_time_is_limited_and_a_ping_resets_it),
        stage_test(time_without_reading_is_limited),
        stage_test(client_that_reads_again_converges),
        stage_test(client_that_never_reads_costs_bounded_memory),
        folder_test(full_server_says_so_until_someone_leaves),
        folder_test(connections_without_a_login_make_way_for_a_player),
        stage_test(spectators_are_limited_and_cannot_act),
        folder_test(spectators_can_be_kept_out_on_loopback),
        stage_test(logins_are_paced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
