/* What holds across nodes, on real PostgreSQL and NATS. tests/cluster/rules.sh runs it, and
 * `fault_check cluster` breaks things. */
#include <common/clock.h>
#include <shell.h>

#include "stage.h"

#define NO_TICKET ((struct bytes){0})
#define REASON(name) SL__REASON__REASON_##name
#define SAY(player, scope, to, text) say((player)->client, SL__SCOPE__SCOPE_##scope, to, text)
#define DO(player, action, group, name)                                                            \
    socialise((player)->client, SL__SOCIAL_INTENT__ACTION__##action, SL__SCOPE__SCOPE_##group, name)

static void cast_nova(struct player *player)
{
    Sl__Intent intent = SL__INTENT__INIT;
    intent.action_case = SL__INTENT__ACTION_CAST;
    intent.cast = &(Sl__CastIntent)SL__CAST_INTENT__INIT;
    client_send_intent(player->client, &intent);
}

static void form_party(struct player *ada, struct player *bo)
{
    DO(ada, INVITE, PARTY, "bo");
    expect_heard(bo, "notice INVITED PARTY Ada");
    DO(bo, ACCEPT, PARTY, "");
    expect_heard(ada, "notice JOINED PARTY Bo");
    expect_heard(bo, "notice JOINED PARTY Bo");
    expect_heard(bo, "notice MEMBER PARTY Ada");
}

/* Tells one copy of a scene from every other in the cluster. */
static uint32_t copy_of(const struct player *player)
{
    return instance_of(player) * NODE_COUNT + player->node;
}

/* Puts three players in the scene, and waits until both nodes know of them. */
static void add_load(const char *scene)
{
    static const char *const names[] = {"Al", "Di", "Ed"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        enter(names[i], scene);
    char *wanted = format_text("%s\",\"players\":3", nodes[*scene == 't' ? WEST : EAST].http.text);
    for (enum node_name node = WEST; node < NODE_COUNT; node++)
        WAIT_UNTIL(strstr(ask_node(node, "/cluster.json", NULL), wanted));
    free(wanted);
}

static void assert_journals_replay(void)
{
    for (size_t i = 0; i < NODE_COUNT; i++)
        assert_true(server_process_stop(&nodes[i], &(struct failure){0}));
    assert_int_equal(shell_in(".", "rm -r world && for node in west east; do " PROGRAM_DIR
                                   "/scene_server --replay $node.journal || exit; done"),
                     0);
    assert_int_equal(count_occurrences(shell_output, "to the recorded state hashes"), 2);
}

/* ---- Players ---- */

static void hand_off_carries_the_whole_player(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town");
    cast_nova(ada);
    request(ada, "charge");
    expect_heard(ada, "call charged");
    teleport(ada, "field");
    assert_int_equal(ada->node, EAST);

    const struct mirror *mirror = client_mirror(ada->client);
    assert_near(own_property(ada, "combo"), 7, 0);
    assert_near(own_property(ada, "logins"), 1, 0);
    assert_near(own_property(ada, "entries"), 1, 0);
    assert_true(mirror_has_status(mirror, mirror_scene(mirror).own_id, "blessed"));
    cast_nova(ada);
    expect_heard(ada, "refusal ON_COOLDOWN");
    expect_heard(ada, "call bell");

    teleport(ada, "town");
    assert_int_equal(ada->redirect_count, 2);
    assert_near(own_property(ada, "entries"), 1, 0);
    assert_journals_replay();
}

static void login_at_any_node_finds_the_player_and_replaces_its_client(void **state)
{
    (void)state;
    struct player *first = connect_player("Ada", EAST, NO_TICKET);
    WAIT_UNTIL(is_in(first, "town"));
    assert_int_equal(first->node, WEST);
    assert_near(own_property(first, "logins"), 1, 0);
    teleport(first, "field");

    struct player *second = connect_player("Ada", WEST, NO_TICKET);
    WAIT_UNTIL(is_in(second, "field"));
    expect_bye(first, REASON(REPLACED));
}

static void ticket_works_once_and_a_lost_one_costs_nothing(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "town");
    ada->stays = bo->stays = true;
    request(bo, "charge");
    expect_heard(bo, "call charged");
    teleport(ada, "field");
    teleport(bo, "field");
    const Sl__Bye *bye = mirror_bye(client_mirror(ada->client));
    assert_contains(bye->detail, nodes[EAST].game.text);

    struct bytes ticket = bytes_of_field(bye->redirect->ticket);
    bye->redirect->ticket.data[0] ^= 1;
    expect_bye(connect_player("Ada", EAST, ticket), REASON(BAD_TICKET));
    bye->redirect->ticket.data[0] ^= 1;
    struct player *holder = connect_player("whatever name", EAST, ticket);
    WAIT_UNTIL(is_in(holder, "field"));
    expect_bye(connect_player("Ada", EAST, ticket), REASON(BAD_TICKET));

    bo = connect_player("Bo", WEST, NO_TICKET);
    WAIT_UNTIL(is_in(bo, "field"));
    assert_near(own_property(bo, "combo"), 7, 0);
    assert_true(is_in(holder, "field"));
}

/* ---- Groups and chat ---- */

static void chat_reaches_other_nodes(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field"),
                  *cy = enter("Cy", "field");
    SAY(ada, WHISPER, "BO", "psst");
    expect_heard(bo, "chat WHISPER Ada psst");
    SAY(bo, WHISPER, "Cy", "near");
    expect_heard(cy, "chat WHISPER Bo near");
    SAY(ada, WHISPER, "Nobody", "hello?");
    expect_heard(ada, "refusal NO_SUCH_TARGET");
    SAY(ada, GUILD, "", "hello?");
    expect_heard(ada, "refusal NOT_A_MEMBER");
    SAY(ada, SCENE, "", "only here");
    SAY(ada, WORLD, "", "all");
    expect_heard(ada, "chat WORLD Ada all");
    expect_heard(bo, "chat WORLD Ada all");
    expect_heard(cy, "chat WORLD Ada all");
    assert_string_equal(cy->heard, "");
    assert_journals_replay();
}

static void party_spans_nodes_and_shares_an_instance(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field"),
                  *cy = enter("Cy", "town");
    DO(bo, ACCEPT, PARTY, "Ada");
    expect_heard(bo, "refusal NOT_INVITED");
    form_party(ada, bo);
    DO(cy, INVITE, PARTY, "Bo");
    expect_heard(cy, "refusal ALREADY_A_MEMBER");
    SAY(bo, PARTY, "", "ready?");
    expect_heard(ada, "chat PARTY Bo ready?");

    teleport(ada, "crypt");
    expect_heard(ada, "notice MEMBER PARTY Bo");
    teleport(bo, "crypt");
    teleport(cy, "crypt");
    uint32_t theirs = copy_of(ada);
    assert_int_equal(copy_of(bo), theirs);
    assert_int_not_equal(copy_of(cy), theirs);

    /* With both on the other node for a while, the copy is still theirs. */
    const char *elsewhere = ada->node == WEST ? "field" : "town";
    teleport(ada, elsewhere);
    teleport(bo, elsewhere);
    teleport(bo, "crypt");
    assert_int_equal(copy_of(bo), theirs);
    assert_null(strstr(bo->heard, "LEFT"));
    assert_null(strstr(cy->heard, "ready?"));
    client_close(ada->client);
    expect_heard(bo, "notice LEFT PARTY Ada");
    assert_journals_replay();
}

static void copy_opens_on_the_least_loaded_node_and_its_party_and_its_logins_find_it(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town");
    add_load("field");
    teleport(ada, "crypt");
    assert_int_equal(ada->node, WEST);
    uint32_t hers = copy_of(ada);

    /* She went in alone, and now her node is the busier one. */
    static const char *const names[] = {"Fay", "Gus", "Hal", "Ivy", "Jo"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        enter(names[i], "town");
    struct player *bo = enter("Bo", "field"), *cy = enter("Cy", "town");
    WAIT_UNTIL(strstr(ask_node(WEST, "/cluster.json", NULL), "\"players\":7") &&
               strstr(ask_node(EAST, "/cluster.json", NULL), "\"players\":7"));
    teleport(cy, "crypt");
    assert_int_equal(cy->node, EAST);
    form_party(ada, bo);
    teleport(bo, "crypt");
    assert_int_equal(copy_of(bo), hers);

    uint32_t his = copy_of(cy);
    client_close(cy->client);
    WAIT_UNTIL(ask_database("SELECT count(*) FROM online_players WHERE name = 'Cy'") == 0);
    cy = connect_player("Cy", WEST, NO_TICKET);
    WAIT_UNTIL(is_in(cy, "crypt"));
    assert_int_equal(copy_of(cy), his);

    /* A copy does not outlive its node. */
    ask_node(EAST, "/drain", "{}");
    WAIT_UNTIL(cy->node == WEST && is_in(cy, "town"));
    assert_journals_replay();
}

static void guild_spans_nodes_and_is_stored_before_it_is_told(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field");
    DO(ada, FOUND, GUILD, "Owls");
    expect_heard(ada, "notice JOINED GUILD Ada Owls");
    DO(bo, FOUND, GUILD, "OWLS");
    expect_heard(bo, "refusal NAME_TAKEN");
    DO(ada, INVITE, GUILD, "Bo");
    expect_heard(bo, "notice INVITED GUILD Ada Owls");
    DO(ada, INVITE, GUILD, "Bo");
    expect_heard(ada, "refusal ALREADY_INVITED");
    DO(bo, ACCEPT, GUILD, "Ada");
    expect_heard(ada, "notice JOINED GUILD Bo Owls");
    assert_near(ask_database("SELECT count(*) FROM players WHERE guild = 'Owls'"), 2, 0);
    expect_heard(bo, "notice JOINED GUILD Bo Owls");
    SAY(ada, GUILD, "", "welcome");
    expect_heard(bo, "chat GUILD Ada welcome");

    teleport(bo, "town");
    expect_heard(bo, "notice MEMBER GUILD Bo Owls");
    DO(bo, LEAVE, GUILD, "");
    expect_heard(ada, "notice LEFT GUILD Bo Owls");

    /* An invitation admits only to the guild that it named, and an empty guild's name is free. */
    DO(ada, INVITE, GUILD, "Bo");
    DO(ada, LEAVE, GUILD, "");
    DO(ada, FOUND, GUILD, "Elks");
    expect_heard(ada, "notice JOINED GUILD Ada Elks");
    DO(bo, ACCEPT, GUILD, "Ada");
    expect_heard(bo, "refusal NOT_INVITED");
    DO(bo, FOUND, GUILD, "OWLS");
    expect_heard(bo, "notice JOINED GUILD Bo OWLS");
}

static void full_guild_admits_nobody(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town");
    enter("Bo", "field");
    DO(ada, FOUND, GUILD, "Owls");
    expect_heard(ada, "notice JOINED GUILD Ada Owls");
    ask_database("INSERT INTO players (name, name_fold, key_hash, guild)"
                 " SELECT i, i, '', 'Owls' FROM generate_series(1, 199) i");
    DO(ada, INVITE, GUILD, "Bo");
    expect_heard(ada, "refusal GROUP_FULL");
}

static void friends_span_nodes(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field");
    DO(ada, INVITE, FRIENDS, "Bo");
    expect_heard(bo, "notice INVITED FRIENDS Ada");
    DO(bo, ACCEPT, FRIENDS, "");
    expect_heard(ada, "notice JOINED FRIENDS Bo");
    expect_heard(bo, "notice JOINED FRIENDS Ada");
    SAY(bo, FRIENDS, "", "hi");
    expect_heard(ada, "chat FRIENDS Bo hi");
    teleport(ada, "field");
    expect_heard(ada, "notice MEMBER FRIENDS Bo");
    DO(ada, LEAVE, FRIENDS, "bo");
    expect_heard(bo, "notice LEFT FRIENDS Ada");
    assert_near(ask_database("SELECT count(*) FROM friendships"), 0, 0);
}

static void without_nats_only_chat_between_nodes_waits(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field");
    form_party(ada, bo);
    SAY(ada, PARTY, "", "anyone?");
    expect_heard(ada, "chat PARTY Ada anyone?");
    assert_contains(ask_node(WEST, "/healthz", NULL), "cannot reach NATS");
    assert_contains(ask_node(WEST, "/metrics", NULL), "sightline_cluster_bus_connected 0");
    char *log = server_process_log(&nodes[WEST]);
    assert_contains(log, "cannot reach NATS");
    assert_null(strstr(log, "hunter2"));
    free(log);

    start_nats_late();
    expect_heard(bo, "chat PARTY Ada anyone?");
    assert_string_equal(ask_node(WEST, "/healthz", NULL), "ok\n");
}

/* ---- An operator ---- */

static void moderation_and_announcements_reach_other_nodes(void **state)
{
    (void)state;
    struct player *bo = enter("Bo", "field"), *cy = enter("Cy", "field");
    ask_node(WEST, "/mute", "{\"name\": \"Bo\"}");
    ask_node(WEST, "/announce", "{\"text\": \"soon\"}");
    expect_heard(bo, "chat WORLD server soon");
    SAY(bo, NEAR, "", "hello");
    expect_heard(bo, "refusal MUTED");
    ask_node(WEST, "/kick", "{\"name\": \"Bo\"}");
    expect_bye(bo, REASON(KICKED));
    ask_node(WEST, "/ban", "{\"name\": \"Cy\"}");
    expect_bye(cy, REASON(BANNED));
    expect_bye(connect_player("Cy", EAST, NO_TICKET), REASON(BANNED));
}

/* Returns once both nodes have acted on all that either has been asked to share. A node makes its
 * own announcement at once, but hears the other's only after every event before it. */
static void let_events_arrive(struct player *in_west, struct player *in_east)
{
    static const enum node_name speakers[] = {WEST, EAST, WEST};
    for (size_t i = 0; i < COUNT_OF(speakers); i++) {
        ask_node(speakers[i], "/announce", "{\"text\": \"mark\"}");
        expect_heard(in_west, "chat WORLD server mark");
        expect_heard(in_east, "chat WORLD server mark");
    }
}

static void kick_meets_a_player_between_nodes_and_only_once(void **state)
{
    (void)state;
    struct player *al = enter("Al", "town"), *bo = enter("Bo", "field");
    for (enum node_name asked = WEST; asked < NODE_COUNT; asked++) {
        struct player *ada = enter("Ada", "town");
        ada->stays = true;
        teleport(ada, "field");
        ask_node(asked, "/kick", "{\"name\": \"ADA\", \"reason\": \"enough\"}");
        let_events_arrive(al, bo);
        const Sl__Bye *bye = mirror_bye(client_mirror(ada->client));
        ada = connect_player("Ada", EAST, bytes_of_field(bye->redirect->ticket));
        expect_bye(ada, REASON(KICKED));
        assert_contains(mirror_bye(client_mirror(ada->client))->detail, "enough");

        /* The WEST has not met her since, and must not take that kick for a new one. */
        ada = connect_player("Ada", EAST, NO_TICKET);
        WAIT_UNTIL(is_in(ada, "field"));
        teleport(ada, "town");
        let_events_arrive(al, bo);
        request(ada, "charge");
        expect_heard(ada, "call charged");
        client_close(ada->client);
        WAIT_UNTIL(ask_database("SELECT count(*) FROM online_players WHERE name = 'Ada'") == 0);
    }
    assert_journals_replay();
}

static void kick_follows_a_player_who_is_sent_on_as_it_arrives(void **state)
{
    (void)state;
    struct player *al = enter("Al", "town"), *bo = enter("Bo", "field"),
                  *pest = enter("Pest", "town");
    pest->stays = true;
    teleport(pest, "field");
    ask_node(WEST, "/kick", "{\"name\": \"Pest\"}");
    let_events_arrive(al, bo);
    pest->stays = false;
    WAIT_UNTIL(pest->redirect_count == 2);
    expect_bye(pest, REASON(KICKED));
}

static void ban_meets_a_player_who_logged_in_before_it_was_on_disk(void **state)
{
    (void)state;
    struct player *al = enter("Al", "town"), *bo = enter("Bo", "field"), *cy = enter("Cy", "field");
    struct player *di = enter("Di", "field");
    ask_database("ALTER TABLE sanctions ADD CONSTRAINT refuses CHECK (false)");
    assert_contains(ask_node(WEST, "/ban", "{\"name\": \"Cy\"}"), "has not taken it yet");
    expect_bye(cy, REASON(BANNED));
    ask_node(WEST, "/ban", "{\"name\": \"Di\"}");
    ask_node(WEST, "/unban", "{\"name\": \"DI\"}");
    expect_bye(di, REASON(BANNED));
    let_events_arrive(al, bo);
    cy = connect_player("Cy", EAST, NO_TICKET);
    di = connect_player("Di", EAST, NO_TICKET);
    WAIT_UNTIL(is_in(cy, "field") && is_in(di, "field"));

    ask_database("ALTER TABLE sanctions DROP CONSTRAINT refuses");
    expect_bye(cy, REASON(BANNED));
    let_events_arrive(al, bo);
    request(di, "charge");
    expect_heard(di, "call charged");
}

static void unmute_outlasts_an_earlier_mute_from_another_node(void **state)
{
    (void)state;
    struct player *al = enter("Al", "town"), *bo = enter("Bo", "field");
    ask_node(WEST, "/mute", "{\"name\": \"Bo\"}");
    WAIT_UNTIL(ask_database("SELECT count(*) FROM events WHERE position('Bo' IN body) > 0") >= 2);
    ask_node(EAST, "/unmute", "{\"name\": \"Bo\"}");
    let_events_arrive(al, bo);
    SAY(bo, NEAR, "", "hello");
    expect_heard(bo, "chat NEAR Bo hello");
}

static void request_whose_commit_was_not_answered_is_done_once(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field");
    ask_database("CREATE SEQUENCE calls; CREATE FUNCTION hang() RETURNS trigger AS $$ BEGIN"
                 " IF position('once' IN encode(NEW.body, 'escape')) > 0 THEN"
                 "  IF nextval('calls') = 1 THEN SET LOCAL synchronous_commit = on; END IF;"
                 " END IF; RETURN NEW; END $$ LANGUAGE plpgsql;"
                 "CREATE TRIGGER hang AFTER INSERT ON events FOR EACH ROW EXECUTE FUNCTION hang()");
    ask_node(WEST, "/announce", "{\"text\": \"once\"}");
    WAIT_UNTIL(ask_database("SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity"
                            " WHERE wait_event = 'SyncRep'") == 1);
    let_events_arrive(ada, bo);
    assert_string_equal(bo->heard, "[chat WORLD server once]");
}

static void reload_reaches_all_and_keeps_out_a_node_with_the_old_scripts(void **state)
{
    (void)state;
    struct player *bo = enter("Bo", "field");
    assert_int_equal(shell_in(".", "cp -r world old && echo 'sl.on_request(\"new\", {}, "
                                   "function(p) p:call_self(\"fresh\", \"\") end)' "
                                   ">world/scripts/new.lua"),
                     0);
    assert_contains(ask_node(WEST, "/reload", "{}"), "scripts");
    ask_node(WEST, "/announce", "{\"text\": \"reloaded\"}");
    expect_heard(bo, "chat WORLD server reloaded");
    request(bo, "new");
    expect_heard(bo, "call fresh");

    assert_true(server_process_stop(&nodes[WEST], &(struct failure){0}));
    WAIT_UNTIL(ask_database("SELECT count(*) FROM scenes") == 2);
    assert_int_equal(run_node("--node late --data old"), 2);
    assert_contains(last_output, "node late has other scripts than node east");
    start_node(WEST);
}

static void node_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    assert_int_equal(run_node("--node east"), 2);
    assert_contains(last_output, "a node called east is in the cluster already");
    assert_int_equal(run_node("--node north --scenes town,moon"), 2);
    assert_contains(last_output, "\"moon\"");
    assert_int_equal(shell_in(".", "echo extra,server,no >>world/properties.csv"), 0);
    assert_int_equal(run_node("--node north"), 2);
    assert_contains(last_output, "node north has other tables or maps than node");

    struct failure failure;
    assert_null(store_open(test_database(), &failure));
    assert_contains(failure.text, "in use by another server");
}

static void drain_hands_over_scenes_and_players_and_a_restart_takes_them_back(void **state)
{
    (void)state;
    struct player *ada = enter("Ada", "town"), *bo = enter("Bo", "field");
    form_party(ada, bo);
    request(ada, "charge");
    expect_heard(ada, "call charged");
    WAIT_UNTIL(ask_database("SELECT count(*) FROM nodes WHERE settled_at < now()") == 2);
    ask_node(WEST, "/drain", "{}");
    assert_true(server_process_stop(&nodes[WEST], &(struct failure){0}));
    WAIT_UNTIL(ada->node == EAST && is_in(ada, "town"));
    assert_near(own_property(ada, "combo"), 7, 0);
    expect_heard(ada, "notice MEMBER PARTY Bo");
    assert_contains(ask_node(EAST, "/cluster.json", NULL),
                    "\"town\",\"index\":0,\"node\":\"east\"");

    start_node(WEST);
    WAIT_UNTIL(ada->node == WEST && is_in(ada, "town"));
    assert_near(own_property(ada, "logins"), 1, 0);
    assert_int_equal(ada->redirect_count, 2);
    assert_int_equal(bo->node, EAST);
}

#define cluster_test(test) cmocka_unit_test_setup_teardown(test, start_cluster, stop_cluster)

int main(int argc, char **argv)
{
    if (!getenv("SIGHTLINE_TEST_NATS") || !getenv("SIGHTLINE_TEST_POSTGRES")) {
        fputs("test_cluster: run it through tests/cluster/rules.sh\n", stderr);
        return 2;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cluster_test(hand_off_carries_the_whole_player),
        cluster_test(login_at_any_node_finds_the_player_and_replaces_its_client),
        cluster_test(ticket_works_once_and_a_lost_one_costs_nothing),
        cluster_test(chat_reaches_other_nodes),
        cluster_test(party_spans_nodes_and_shares_an_instance),
        cluster_test(copy_opens_on_the_least_loaded_node_and_its_party_and_its_logins_find_it),
        cluster_test(guild_spans_nodes_and_is_stored_before_it_is_told),
        cluster_test(full_guild_admits_nobody),
        cluster_test(friends_span_nodes),
        cmocka_unit_test_setup_teardown(without_nats_only_chat_between_nodes_waits,
                                        start_cluster_without_nats, stop_cluster),
        cluster_test(moderation_and_announcements_reach_other_nodes),
        cluster_test(kick_meets_a_player_between_nodes_and_only_once),
        cluster_test(kick_follows_a_player_who_is_sent_on_as_it_arrives),
        cluster_test(ban_meets_a_player_who_logged_in_before_it_was_on_disk),
        /* Without hints, the EAST reads the mute only after it has written the unmute. */
        cmocka_unit_test_setup_teardown(unmute_outlasts_an_earlier_mute_from_another_node,
                                        start_cluster_without_nats, stop_cluster),
        cluster_test(request_whose_commit_was_not_answered_is_done_once),
        cluster_test(reload_reaches_all_and_keeps_out_a_node_with_the_old_scripts),
        cluster_test(node_that_does_not_fit_is_refused),
        cluster_test(drain_hands_over_scenes_and_players_and_a_restart_takes_them_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
