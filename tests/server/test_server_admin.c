/* The admin port. */
#include <signal.h>
#include <sys/stat.h>

#include "stage.h"

#define TOKEN "0123456789abcdef-admin"
#define ADMIN_FLAGS FLAGS("--admin", "127.0.0.1:0", "--admin-token", "token")
#define ADA "{\"name\":\"ada\"}"

static int set_up_admin(void **state)
{
    int result = set_up_folder(state);
    write_file("token", TOKEN "\r\n", strlen(TOKEN "\r\n"));
    start_server(ADMIN_FLAGS);
    return result;
}

/* `route` is a method and a path. Returns the reply, which lasts until the next. */
static const char *call_with(const char *header, const char *route, const char *body, int status)
{
    char *request = format_text("%s HTTP/1.0\r\n%sContent-Length: %zu\r\n\r\n%s", route, header,
                                strlen(body), body);
    const char *reply = http_exchange(&running_server()->admin, request);
    free(request);
    if (strtol(strchr(reply, ' '), NULL, 10) != status)
        fail_msg("%s gave %s", route, reply);
    return reply;
}

static const char *call(const char *route, const char *body, int status)
{
    return call_with("Authorization: Bearer " TOKEN "\r\n", route, body, status);
}

static void restart(void)
{
    stop_server();
    start_server(ADMIN_FLAGS);
}

static void assert_muted(struct player *player)
{
    say(player->client, SL__SCOPE__SCOPE_WORLD, "", "buy gold");
    assert_refused(player, CAUSE(MUTED));
    assert_int_equal(player->chat_count, 0);
}

static void missing_or_wrong_token_does_nothing(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    const char *const headers[] = {
        "", "Authorization: Bearer\r\n", "Authorization: Bearer 0123456789abcdef\r\n",
        "Authorization: Bearer " TOKEN "x\r\n", "Authorization: Basic " TOKEN "\r\n"};
    const char *const routes[] = {"GET /players", "POST /kick", "POST /ban", "POST /drain",
                                  "GET /nothing"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        for (size_t k = 0; k < COUNT_OF(routes); k++)
            assert_null(strstr(call_with(headers[i], routes[k], ADA, 401), "Ada"));
    assert_playing(ada);
    assert_contains(server_log(), "refused a request from 127.0.0.1: no token");
    assert_contains(http_get("/players"), " 404 ");
}

static void bad_requests_say_what_is_wrong(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    static const char *const bodies[][2] = {
        {"", "needs a \\\"name\\\""},
        {"name=ada", "not JSON: line 1"},
        {"[\"ada\"]", "must be a JSON object"},
        {"{\"name\":7}", "must be a string"},
        {"{\"name\":\"ada \"}", "no player can have"},
        {"{\"name\":\"ada\",\"duration\":60}", "takes no \\\"duration\\\""},
        {"{\"name\":\"ada\",\"duration_s\":\"60\"}", "must be a number"},
        {"{\"name\":\"ada\",\"duration_s\":0}", "above 0"},
        {"{\"name\":\"\xff\"}", "not JSON"},
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_contains(call("POST /ban", bodies[i][0], 400), bodies[i][1]);
    assert_contains(call("GET /drain", "", 405), "Allow: POST");
    call("POST /nothing", "", 404);
    assert_playing(ada);
}

static void players_are_listed_and_can_be_kicked(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *bo = join("\"Bo\"");
    teleport("Ada", 12, 34);
    json_t *reply = json_loads(strchr(call("GET /players", "", 200), '{'), 0, NULL);
    const char *first, *address, *scene, *second;
    double x;
    assert_int_equal(json_unpack(reply, "{s[{sssssssF}{ss}!]}", "players", "name", &first,
                                 "address", &address, "scene", &scene, "x", &x, "name", &second),
                     0);
    assert_string_equal(first, "Ada");
    assert_string_equal(address, "127.0.0.1");
    assert_string_equal(scene, "field");
    assert_near(x, 12, 0);
    assert_string_equal(second, "\"Bo\"");
    json_decref(reply);

    call("POST /kick", "{\"name\":\"ADA\",\"reason\":\"take a break\"}", 200);
    assert_dropped(ada, REASON(KICKED));
    assert_contains(bye_detail(ada), "take a break");
    assert_contains(server_log(), "admin: kicked \"ADA\": take a break");
    call("POST /kick", ADA, 404);
    assert_playing(bo);
    assert_playing(join("Ada"));
    assert_near(true_position("Ada").x, 12, 0);
}

static void ban_outlasts_a_crash_until_it_is_lifted(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    assert_contains(call("POST /ban", ADA, 200), "\"until\":null,\"connections\":1");
    assert_dropped(ada, REASON(BANNED));
    assert_contains(server_log(), "admin: banned \"ada\"");
    signal_server(SIGKILL);
    restart();
    assert_dropped(begin_login("Ada", ""), REASON(BANNED));
    assert_playing(join("Bo"));
    call("POST /unban", ADA, 200);
    assert_playing(join("Ada"));
}

static void mute_outlasts_a_restart_until_it_is_lifted(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    call("POST /mute", ADA, 200);
    assert_muted(ada);
    restart();
    ada = join("Ada");
    assert_muted(ada);
    socialise(ada->client, SL__SOCIAL_INTENT__ACTION__FOUND, SL__SCOPE__SCOPE_GUILD, "Buy gold");
    assert_refused(ada, CAUSE(MUTED));
    assert_contains(call("GET /players", "", 200), "\"muted\":true");
    call("POST /unmute", ADA, 200);
    assert_playing(ada);
}

static void bans_and_mutes_expire(void **state)
{
    (void)state;
    join("Ada");
    call("POST /mute", "{\"name\":\"Ada\",\"duration_s\":3600}", 200);
    call("POST /ban", "{\"name\":\"Ada\",\"duration_s\":3600}", 200);
    assert_contains(server_log(), "admin: banned \"Ada\" for 3600 s");
    restart();
    struct player *early = begin_login("Ada", "");
    assert_dropped(early, REASON(BANNED));
    assert_contains(bye_detail(early), " UTC");

    stop_server();
    run_sql(DATABASE, "UPDATE sanctions SET banned_until = banned_until - 3600, muted_until = "
                      "muted_until - 3600");
    start_server(ADMIN_FLAGS);
    assert_playing(join("Ada"));
}

static void ban_catches_a_login_that_is_under_way(void **state)
{
    (void)state;
    struct player *ada = connect_player();
    client_log_in(ada->client, "Ada", "");
    client_finish_sending(ada->client);
    while (counter("received_bytes_total", NULL) == 0)
        continue;
    run_ticks(1); /* which asks the store; the next would admit her */
    call("POST /ban", ADA, 200);
    run_ticks(2);
    assert_dropped(ada, REASON(BANNED));
    assert_near(counter("logins_total", NULL), 0, 0);
}

static void announcement_reaches_everyone_and_is_recorded(void **state)
{
    (void)state;
    stop_server();
    start_server(FLAGS("--admin", "127.0.0.1:0", "--admin-token", "token", "--record", "journal"));
    struct player *ada = join("Ada"), *bo = join("Bo");
    call("POST /announce", "{\"text\":\"Restart in\\t5 minutes\\n\"}", 200);
    run_ticks(1);
    assert_string_equal(ada->last_chat, "Restart in 5 minutes");
    assert_string_equal(bo->last_chat, "Restart in 5 minutes");
    stop_server();
    assert_int_equal(run_server("--replay journal").status, 0);
}

static void drain_answers_once_everyone_is_saved(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    teleport("Ada", 12, 34);
    call("POST /drain", "", 200);
    assert_near(run_sql(DATABASE, "SELECT x FROM players"), 12, 0);
    assert_told(ada, REASON(SHUTDOWN));
    assert_int_equal(signal_server(0), 0);
}

static void admin_port_needs_a_token(void **state)
{
    (void)state;
    assert_contains(run_server("--admin 127.0.0.1:0").output, "--admin-token");
    write_file("blank", "\n", 1);
    struct run run = run_server("--admin 127.0.0.1:0 --admin-token blank");
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "blank: it must hold the admin token");
}

#define admin_test(test) cmocka_unit_test_setup_teardown(test, set_up_admin, tear_down_stage)

int main(void)
{
    const struct CMUnitTest tests[] = {
        admin_test(missing_or_wrong_token_does_nothing),
        admin_test(bad_requests_say_what_is_wrong),
        admin_test(players_are_listed_and_can_be_kicked),
        admin_test(ban_outlasts_a_crash_until_it_is_lifted),
        admin_test(mute_outlasts_a_restart_until_it_is_lifted),
        admin_test(bans_and_mutes_expire),
        admin_test(ban_catches_a_login_that_is_under_way),
        admin_test(announcement_reaches_everyone_and_is_recorded),
        admin_test(drain_answers_once_everyone_is_saved),
        folder_test(admin_port_needs_a_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
