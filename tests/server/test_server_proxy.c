/* --behind-proxy, and the limits for each address. tests/web/nginx.test.mjs has a real proxy. */
#include "stage.h"

#define FROM(address) "PROXY TCP4 " address " 10.0.0.1 50000 7777\r\n"
#define FROM_IPV6(address) "PROXY TCP6 " address " ::1 50000 7777\r\n"

static struct player *log_in_after(const char *header, const char *name)
{
    Sl__Login login = SL__LOGIN__INIT;
    login.protocol_version = PROTOCOL_VERSION;
    login.name = field_of_text(name);
    login.key = field_of_text(KEY_16);
    login.spectator = !*name;
    return send_login(header, &login);
}

static struct player *join_after(const char *header, const char *name)
{
    return finish_login(log_in_after(header, name));
}

static void nobody_is_local_behind_a_proxy(void **state)
{
    (void)state;
    start_server(FLAGS("--behind-proxy"));
    assert_dropped(log_in_after(FROM("127.0.0.1"), ""), REASON(NOT_ALLOWED));
    assert_dropped(log_in_after("", ""), REASON(NOT_ALLOWED));
    assert_contains(server_log(), "came without a PROXY protocol header");
    assert_playing(join_after("", "Ada"));
    assert_dropped(log_in_after(FROM("nobody"), "Bo"), REASON(MALFORMED));
}

static void header_is_not_believed_without_the_flag(void **state)
{
    (void)state;
    struct player *forger = log_in_after(FROM("192.0.2.1"), KEY_16);
    assert_dropped(forger, REASON(MALFORMED));
}

static void connections_are_limited_for_each_address(void **state)
{
    (void)state;
    start_server(FLAGS("--behind-proxy", "--max-per-address", "2"));
    struct player *ada = join_after(FROM("192.0.2.1"), "Ada");
    join_after(FROM_IPV6("::ffff:192.0.2.1"), "Bo");
    assert_dropped(log_in_after(FROM("192.0.2.1"), "Cy"), REASON(ADDRESS_LIMIT));
    assert_contains(server_log(), "dropped a client at 192.0.2.1: ");
    join_after(FROM("192.0.2.2"), "Di");
    leave(ada);
    assert_playing(join_after(FROM("192.0.2.1"), "Cy"));

    join_after(FROM_IPV6("2001:db8::1"), "Ed");
    join_after(FROM_IPV6("2001:db8::2"), "Flo");
    assert_dropped(log_in_after(FROM_IPV6("2001:db8::3"), "Gil"), REASON(ADDRESS_LIMIT));
    assert_playing(join_after(FROM_IPV6("2001:db8:0:1::3"), "Gil"));
}

static void new_accounts_are_limited_for_each_address_and_old_ones_are_not(void **state)
{
    (void)state;
    start_server(FLAGS("--behind-proxy", "--new-accounts-per-hour", "2", "--tick-hz", "1"));
    leave(join_after(FROM("192.0.2.1"), "Ada"));
    leave(join_after(FROM("192.0.2.1"), "Bo"));
    run_ticks(120); /* in which idle addresses are swept */
    struct player *third = log_in_after(FROM("192.0.2.1"), "Cy");
    assert_dropped(third, REASON(ADDRESS_LIMIT));
    assert_contains(bye_detail(third), "too many new accounts");
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 2, 0);

    leave(join_after(FROM("192.0.2.1"), "Ada"));
    leave(join_after(FROM("192.0.2.2"), "Di"));
    run_ticks(1800);
    assert_playing(join_after(FROM("192.0.2.1"), "Cy"));
}

static void limits_also_work_without_a_proxy(void **state)
{
    (void)state;
    start_server(FLAGS("--max-per-address", "1"));
    struct player *ada = join("Ada");
    assert_dropped(connect_player(), REASON(ADDRESS_LIMIT));
    assert_playing(ada);
}

static void figures_are_not_for_the_clients_of_a_proxy(void **state)
{
    (void)state;
    start_server(FLAGS("--behind-proxy"));
    assert_contains(http_get("/metrics"), "sightline_ticks_total");
    assert_contains(http_exchange(&running_server()->http,
                                  "GET /metrics HTTP/1.0\r\nX-Forwarded-For: 192.0.2.1\r\n\r\n"),
                    " 404 ");
}

static void refused_origin_is_logged(void **state)
{
    (void)state;
    assert_contains(http_exchange(&running_server()->http,
                                  "GET /ws HTTP/1.0\r\nHost: play.example.com\r\n"
                                  "Origin: https://play.example.com\r\n\r\n"),
                    " 403 ");
    assert_contains(server_log(), "a page from https://play.example.com");
    assert_contains(server_log(), "--behind-proxy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(nobody_is_local_behind_a_proxy),
        stage_test(header_is_not_believed_without_the_flag),
        folder_test(connections_are_limited_for_each_address),
        folder_test(new_accounts_are_limited_for_each_address_and_old_ones_are_not),
        folder_test(limits_also_work_without_a_proxy),
        folder_test(figures_are_not_for_the_clients_of_a_proxy),
        stage_test(refused_origin_is_logged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
