/* The bandwidth lab on a world with a script, properties, stealth, projectiles and an instanced
 * scene, and on a recording of clients that ask for acknowledgements, cooldowns and pongs. */
#include "figures_of.h"

#include <harness/control_link.h>
#include <harness/server_process.h>

#define WORLD SOURCE_DIR "/tests/labs/world"

enum {
    PILOTS = 4,
    LEAST_PONG_BYTES = 8,
    MOST_PONG_BYTES = 17
};

static struct {
    double frame_bytes, own_state_bytes, seconds;
} live;

/* Under `aoi`, a late tick on a busy machine changes no byte. */
static int record_a_live_run(void **state)
{
    if (make_folder(state))
        return 1;
    char *journal = format_text("%s/run.journal", folder);
    const char *world = WORLD;
    const char *const flags[] = {"--data", world, "--sync", "aoi", "--record", journal, NULL};
    struct server_process server;
    struct failure failure;
    assert_true(server_process_start(&server, &(struct server_launch){.flags = flags}, &failure));
    char *swarms = format_text(
        "bots() { " SIM "bots --connect %s --seconds 3 --quiet --name-prefix $1 --behaviour $@; }; "
        "bots fight --count 12 & a=$!; bots travel --count 6 --data '" WORLD "' & b=$!; "
        "bots pilot --count %d && wait $a && wait $b",
        server.game.text, PILOTS);
    if (shell_in(folder, swarms) != 0)
        fail_msg("%s", shell_output);
    struct control_link *link = control_link_open(&server.control, &failure);
    const Sl__Stats *stats;
    do
        assert_non_null(stats = control_link_stats(link, &failure));
    while (stats_counter(stats, "sync_players", NULL) > 0);
    live.frame_bytes = stats_counter(stats, "sync_bytes_total", NULL);
    live.own_state_bytes = stats_counter(stats, "sync_bytes_total", "own_state");
    live.seconds = stats_counter(stats, "sync_player_ticks_total", NULL) / 10;
    control_link_close(link);
    assert_true(server_process_stop(&server, &failure));
    free(swarms);
    free(journal);
    return 0;
}

static void a_journal_gives_each_client_what_it_asked_for(void **state)
{
    (void)state;
    measure("--journal run.journal --sync aoi");
    assert_true(live.own_state_bytes > 0);
    assert_near(member_of(0, "payload_by_kind", "own_state"), live.own_state_bytes / live.seconds,
                0.01 * live.own_state_bytes / live.seconds);
    double pong_bytes = member_of(0, "bytes_counted_by", "clients") - live.frame_bytes;
    assert_true(pong_bytes >= PILOTS * LEAST_PONG_BYTES);
    assert_true(pong_bytes <= live.seconds * MOST_PONG_BYTES);
}

/* Its own AOI must hide the stealthy, and follow instances, as the world's did. */
static void the_worlds_own_radii_as_a_what_if_show_the_same_entities(void **state)
{
    (void)state;
    measure("--journal run.journal --sync aoi,predict --sweep-view 45");
    for (size_t mode = 0; mode < 2; mode++) {
        assert_near(number_of(1, mode, "mean_visible"), number_of(0, mode, "mean_visible"), 0);
        assert_near(number_of(1, mode, PAYLOAD), number_of(0, mode, PAYLOAD),
                    0.01 * number_of(0, mode, PAYLOAD));
    }
}

static void a_scripts_calls_and_properties_are_told_by_name(void **state)
{
    (void)state;
    measure("--data '" WORLD "' --bots 12 --behaviour fight --sync aoi,predict,batched "
            "--warm-up 0 --ticks 60");
    assert_true(member_of(1, "payload_by_call", "sizzle") > 0);
    assert_true(member_of(1, "payload_by_property", "title") > 0);
    assert_true(member_of(1, "payload_by_kind", "own_state") > 0);
}

static void travellers_reach_the_instanced_scene(void **state)
{
    (void)state;
    measure("--data '" WORLD "' --bots 4 --behaviour travel --sync predict --warm-up 0 --ticks 80 "
            "--html r.html");
    assert_int_equal(shell_in(folder, "grep -c '>travel in crypt<' r.html"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_journal_gives_each_client_what_it_asked_for),
        cmocka_unit_test(the_worlds_own_radii_as_a_what_if_show_the_same_entities),
        cmocka_unit_test(a_scripts_calls_and_properties_are_told_by_name),
        cmocka_unit_test(travellers_reach_the_instanced_scene),
    };
    return cmocka_run_group_tests(tests, record_a_live_run, forget_figures);
}
