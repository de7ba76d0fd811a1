/* What outlives the server, however it ends. */
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

#include <harness/scratch.h>

#include "stage.h"

#define ACTION(name) SL__SOCIAL_INTENT__ACTION__##name

enum {
    TICKS_TO_SETTLE = 3 /* a social change waits for the disk */
};

static void restart(void)
{
    stop_server();
    start_server(NULL);
}

static void assert_signal_tells_and_saves(int signal_number)
{
    struct player *ada = join("Ada"), *stranger = connect_player();
    await_messages(stranger, 0);
    walk_toward(ada->client, 40);
    run_ticks(7);
    struct vec2 before = true_position("Ada");
    assert_int_equal(signal_server(signal_number), 0);
    assert_told(ada, REASON(SHUTDOWN));
    assert_told(stranger, REASON(SHUTDOWN));

    restart();
    join("Ada");
    assert_near(vec2_distance(true_position("Ada"), before), 0, 0);
}

static void sigterm_tells_clients_and_saves_them(void **state)
{
    (void)state;
    assert_signal_tells_and_saves(SIGTERM);
}

static void sigint_tells_clients_and_saves_them(void **state)
{
    (void)state;
    assert_signal_tells_and_saves(SIGINT);
}

/* As when a supervisor stops a server that has been drained, and is already on its way out. */
static void more_signals_do_not_spoil_a_clean_exit(void **state)
{
    (void)state;
    join("Ada");
    pid_t pid = running_server()->pid;
    for (siginfo_t ending = {0}; !ending.si_pid; sched_yield()) {
        kill(pid, SIGTERM);
        assert_int_equal(waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT | WNOHANG), 0);
    }
    assert_int_equal(signal_server(SIGTERM), 0);
}

/* The server inherits that, and the test may itself be running under nohup. */
static void start_server_with_sighup(sighandler_t disposition)
{
    sighandler_t ours = signal(SIGHUP, disposition);
    start_server(NULL);
    signal(SIGHUP, ours);
}

static void sighup_tells_clients_and_saves_them(void **state)
{
    (void)state;
    start_server_with_sighup(SIG_DFL);
    assert_signal_tells_and_saves(SIGHUP);
}

static void sighup_stays_ignored_under_nohup(void **state)
{
    (void)state;
    start_server_with_sighup(SIG_IGN);
    struct player *ada = join("Ada");
    kill(running_server()->pid, SIGHUP);
    run_ticks(2);
    assert_playing(ada);
}

static void send_to_the_cave_wounded(const char *name)
{
    Sl__Point position = SL__POINT__INIT;
    position.x = position.y = 7;
    Sl__Place place = SL__PLACE__INIT;
    place.scene = "cave";
    place.position = &position;
    Sl__Settings settings = SL__SETTINGS__INIT;
    settings.has_hp_case = SL__SETTINGS__HAS_HP_HP;
    settings.hp = 37;

    Sl__Order order = SL__ORDER__INIT;
    order.subject = (char *)name;
    order.body_case = SL__ORDER__BODY_TELEPORT;
    order.teleport = &place;
    queue_order(&order);
    order.body_case = SL__ORDER__BODY_SET;
    order.set = &settings;
    queue_order(&order);
    run_ticks(1);
}

static void scene_and_health_are_restored(void **state)
{
    (void)state;
    join("Ada");
    send_to_the_cave_wounded("Ada");
    restart();
    join("Ada");
    const Sl__Truth__Entity *ada = whole_truth()->entities[0];
    assert_string_equal(ada->scene, "cave");
    assert_int_equal(ada->hp, 37);
    assert_near(ada->position->x, 7, 0);
}

static void player_whose_ground_is_gone_starts_afresh(void **state)
{
    (void)state;
    join("Ada");
    join("Bo");
    send_to_the_cave_wounded("Ada");
    teleport("Bo", 900, 900);
    assert_true(scratch_write_text("world", "scenes.csv", "name,width,height\nfield,50,50\n",
                                   &(struct failure){0}));
    restart();
    assert_playing(join("Ada"));
    assert_playing(join("Bo"));
    assert_true(true_position("Bo").x <= 50);
}

static void act(struct player *player, Sl__SocialIntent__Action action, Sl__Scope group,
                const char *name)
{
    socialise(player->client, action, group, name);
    run_ticks(TICKS_TO_SETTLE);
}

static bool hears(struct player *listener, struct player *speaker, Sl__Scope scope)
{
    size_t chat_count = listener->chat_count;
    say(speaker->client, scope, "", "hello");
    run_ticks(1);
    return listener->chat_count > chat_count;
}

static void guilds_and_friends_outlive_a_kill(void **state)
{
    (void)state;
    struct player *ada = join("Ada"), *bo = join("Bo"), *cy = join("Cy");
    act(ada, ACTION(FOUND), SL__SCOPE__SCOPE_GUILD, "Owls");
    act(ada, ACTION(INVITE), SL__SCOPE__SCOPE_GUILD, "Bo");
    act(bo, ACTION(ACCEPT), SL__SCOPE__SCOPE_GUILD, "Ada");
    act(ada, ACTION(INVITE), SL__SCOPE__SCOPE_FRIENDS, "Cy");
    act(cy, ACTION(ACCEPT), SL__SCOPE__SCOPE_FRIENDS, "Ada");
    assert_true(bo->joined_notice_count && cy->joined_notice_count);
    assert_int_equal(signal_server(SIGKILL), -1);

    restart();
    cy = join("Cy");
    act(cy, ACTION(FOUND), SL__SCOPE__SCOPE_GUILD, "OWLS");
    assert_int_equal(cy->joined_notice_count, 0);
    ada = join("Ada");
    bo = join("Bo");
    assert_true(hears(bo, ada, SL__SCOPE__SCOPE_GUILD));
    assert_false(hears(cy, ada, SL__SCOPE__SCOPE_GUILD));
    assert_true(hears(cy, ada, SL__SCOPE__SCOPE_FRIENDS));
    assert_true(hears(ada, cy, SL__SCOPE__SCOPE_FRIENDS));
    assert_false(hears(bo, ada, SL__SCOPE__SCOPE_FRIENDS));
}

static void kill_keeps_the_account_and_a_recent_position(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    walk_toward(ada->client, 0);
    run_ticks(5 * TICK_HZ);
    float x_5_s_before = true_position("Ada").x;
    run_ticks(5 * TICK_HZ);
    join("Newcomer");
    signal_server(SIGKILL);

    restart();
    assert_dropped(begin_login("Newcomer", "a guess"), REASON(WRONG_KEY));
    join("Ada");
    assert_true(true_position("Ada").x >= x_5_s_before);
}

static void backup_of_a_live_database_serves(void **state)
{
    (void)state;
    struct player *ada = join("Ada");
    teleport("Ada", 12, 34);
    run_ticks(5 * TICK_HZ);
    run_sql(DATABASE, "VACUUM INTO 'backup.db'");
    assert_playing(ada);
    stop_server();

    start_server(FLAGS("--db", "backup.db"));
    join("Ada");
    assert_near(true_position("Ada").y, 34, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(sigterm_tells_clients_and_saves_them),
        stage_test(sigint_tells_clients_and_saves_them),
        stage_test(more_signals_do_not_spoil_a_clean_exit),
        folder_test(sighup_tells_clients_and_saves_them),
        folder_test(sighup_stays_ignored_under_nohup),
        stage_test(scene_and_health_are_restored),
        stage_test(player_whose_ground_is_gone_starts_afresh),
        stage_test(guilds_and_friends_outlive_a_kill),
        stage_test(kill_keeps_the_account_and_a_recent_position),
        stage_test(backup_of_a_live_database_serves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
