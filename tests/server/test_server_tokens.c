/* A server with --token-key. */
#include "stage.h"
#include "token_signing.h"

#define TOKEN_FLAGS FLAGS("--token-key", "secret")

static int set_up_with_key(void **state)
{
    int result = set_up_folder(state);
    write_file("secret", SECRET "\n", strlen(SECRET "\n"));
    start_server(TOKEN_FLAGS);
    return result;
}

/* Frees the token. */
static struct player *present_with_key(char *token, const char *key)
{
    Sl__Login login = SL__LOGIN__INIT;
    login.protocol_version = PROTOCOL_VERSION;
    login.token = field_of_text(token);
    login.key = field_of_text(key);
    struct player *player = send_login("", &login);
    free(token);
    return player;
}

static struct player *present(const char *claims)
{
    return present_with_key(token_with_secret(HEADER("HS256"), claims, SECRET), "");
}

static void assert_bad_token(struct player *player, const char *fault)
{
    assert_dropped(player, REASON(BAD_TOKEN));
    assert_contains(bye_detail(player), fault);
}

static void bad_tokens_are_refused_with_a_reason_and_claim_no_name(void **state)
{
    (void)state;
    const char *ada = CLAIMS("17", "Ada");
    assert_bad_token(present_with_key(token_with_secret(HEADER("HS256"), ada, "a guess"), ""),
                     "its signature is wrong");
    assert_bad_token(present_with_key(token_unsigned(HEADER("none"), ada), ""), "not signed");
    assert_bad_token(present_with_key(token_with_secret(HEADER("RS256"), ada, SECRET), ""),
                     "must be signed with HS256");
    assert_bad_token(begin_login("Ada", ""), "this server needs one");
    assert_dropped(present("{\"sub\":17,\"name\":\"Ada\",\"exp\":1700000000}"),
                   REASON(TOKEN_EXPIRED));
    assert_dropped(present(CLAIMS("17", " Ada")), REASON(BAD_NAME));
    assert_dropped(present(CLAIMS("17", "server")), REASON(BAD_NAME));
    assert_near(run_sql(DATABASE, "SELECT count(*) FROM players"), 0, 0);
    assert_null(strstr(server_log(), "eyJ")); /* how every token starts */
}

static void name_belongs_to_its_account_across_a_restart(void **state)
{
    (void)state;
    finish_login(present(CLAIMS("17", "Ada")));
    teleport("Ada", 12, 34);
    stop_server();
    start_server(TOKEN_FLAGS);
    assert_dropped(present(CLAIMS("18", "ADA")), REASON(WRONG_KEY));
    assert_playing(finish_login(present(CLAIMS("17", "Ada"))));
    assert_near(true_position("Ada").x, 12, 0);
}

static void token_of_several_kilobytes_is_taken(void **state)
{
    (void)state;
    char *claims =
        format_text("{\"sub\":17,\"name\":\"Ada\",\"exp\":4e9,\"roles\":\"%5500s\"}", "");
    assert_playing(finish_login(present(claims)));
    free(claims);
}

static void player_from_before_tokens_keeps_its_name_by_bringing_its_key(void **state)
{
    (void)state;
    stop_server();
    start_server(NULL);
    assert_bad_token(present(CLAIMS("17", "Tom")), "takes a name and a key");
    struct player *tom = connect_player();
    client_send_raw(tom->client, bytes_of_text(RAW_LOGIN("Tom")));
    await_messages(tom, 1);
    stop_server();

    start_server(TOKEN_FLAGS);
    assert_dropped(present(CLAIMS("17", "Tom")), REASON(WRONG_KEY));
    leave(finish_login(
        present_with_key(token_with_secret(HEADER("HS256"), CLAIMS("17", "Tom"), SECRET), KEY_16)));
    assert_playing(finish_login(present(CLAIMS("17", "Tom"))));
}

static void unusable_key_file_stops_the_start(void **state)
{
    (void)state;
    write_file("empty", "", 0);
    struct run run = run_server("--token-key empty");
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "empty: ");
}

#define key_test(test) cmocka_unit_test_setup_teardown(test, set_up_with_key, tear_down_stage)

int main(void)
{
    const struct CMUnitTest tests[] = {
        key_test(bad_tokens_are_refused_with_a_reason_and_claim_no_name),
        key_test(name_belongs_to_its_account_across_a_restart),
        key_test(token_of_several_kilobytes_is_taken),
        key_test(player_from_before_tokens_keeps_its_name_by_bringing_its_key),
        folder_test(unusable_key_file_stops_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
