/* The bandwidth lab on a user's own world and recordings, held to a live server's bytes. */
#include "figures_of.h"

#include <harness/control_link.h>
#include <harness/server_process.h>

enum {
    BOTS = 30,
    TICK_HZ = 10
};

/* Per tick and not per second, so a slow machine changes none of it. */
static struct {
    double bytes, player_ticks;
} live;

/* Players start in one corner, near a camp. Views and margin are far from the lab's defaults. */
static void write_world(void)
{
    write_file("scenes.csv", "name,map,view,margin\nvale,vale.tmx,8 16 24,1\n");
    write_file("skills.csv", "name,shape,radius,damage,cooldown_ms,resource,cost\n"
                             "bite,circle,3,1,1000\nzap,circle,5,5,1000,mana,10\n");
    write_file("monsters.csv", "name,hp,aggro,wander,skills\nwolf,500,6,5,bite\n");
    write_file("players.csv", "name,skills\nhero,zap\n");
    write_file("properties.csv", "name,default,max,regen\nmana,100,100,5\n");
    write_file(
        "vale.tmx",
        "<map orientation='orthogonal' width='300' height='200' tilewidth='32' tileheight='32'>"
        "<objectgroup name='collision'><object x='2200' width='64' height='3000'/></objectgroup>"
        "<objectgroup><object type='spawn' x='960' y='960' width='320' height='320'/>"
        "<object type='monster' name='wolf' x='640' y='640' width='1280' height='1280'>"
        "<properties><property name='count' value='40'/></properties></object>"
        "</objectgroup></map>");
}

static int record_a_live_run(void **state)
{
    if (make_folder(state))
        return 1;
    write_world();
    char *journal = format_text("%s/run.journal", folder);
    const char *const flags[] = {"--data", folder, "--sync", "aoi", "--record", journal, NULL};
    struct server_process server;
    struct failure failure;
    assert_true(server_process_start(&server, &(struct server_launch){.flags = flags}, &failure));
    char *options = format_text("--connect %s --control %s --count %d --seconds 2.5 --quiet "
                                "--write-trace live.csv",
                                server.game.text, server.control.text, BOTS);
    figures_of("bots", options);
    struct control_link *link = control_link_open(&server.control, &failure);
    const Sl__Stats *stats = control_link_stats(link, &failure);
    assert_non_null(stats);
    live.bytes = stats_counter(stats, "sync_bytes_total", NULL);
    live.player_ticks = stats_counter(stats, "sync_player_ticks_total", NULL);
    control_link_close(link);
    assert_true(server_process_stop(&server, &failure));
    free(options);
    free(journal);
    return 0;
}

static void assert_costs_as_live(const char *what, double share)
{
    double expected = live.bytes / live.player_ticks * TICK_HZ, found = number_of(0, 0, PAYLOAD);
    print_message("%s: %.0f B/s, and live %.0f\n", what, found, expected);
    assert_near(found, expected, share * expected);
}

static void the_data_folder_costs_what_its_live_server_did(void **state)
{
    (void)state;
    char *options = format_text("--data . --bots %d --behaviour waypoint --sync aoi --warm-up 0 "
                                "--ticks %.0f",
                                BOTS, live.player_ticks / BOTS);
    measure(options);
    free(options);
    assert_costs_as_live("--data", 0.15);
    assert_int_equal(json_integer_value(json_object_get(figures, "monsters")), 40);
}

static void a_written_log_costs_what_its_live_server_did(void **state)
{
    (void)state;
    measure("--trace live.csv --sync aoi");
    assert_costs_as_live("--trace", 0.15);
}

static void a_journal_costs_what_its_live_server_did(void **state)
{
    (void)state;
    measure("--journal run.journal --sync aoi");
    assert_costs_as_live("--journal", 0.02);
    assert_near(member_of(0, "bytes_counted_by", "clients"), live.bytes, 0.02 * live.bytes);
    assert_string_equal(json_string_value(json_object_get(figures, "recorded_mode")), "aoi");
}

static void other_radii_change_the_bytes_and_not_the_run(void **state)
{
    (void)state;
    measure("--journal run.journal --sweep-view 6,24,90");
    assert_int_equal(json_array_size(json_object_get(figures, "modes")), 6);
    for (size_t run = 1; run < 4; run++)
        assert_true(json_equal(json_object_get(run_at(run), "movement_hash"),
                               json_object_get(figures, "movement_hash")));
    for (size_t mode = 1; mode < 6; mode++) {
        double recorded = number_of(0, mode, PAYLOAD);
        assert_true(number_of(1, mode, PAYLOAD) < recorded &&
                    recorded < number_of(3, mode, PAYLOAD));
        /* The lab's own AOI, given the world's radii, must agree with the world's. */
        assert_near(number_of(2, mode, "mean_visible"), number_of(0, mode, "mean_visible"), 0);
        assert_near(number_of(2, mode, PAYLOAD), recorded, 0.01 * recorded);
    }
}

static void bytes_are_told_by_property_client_and_month(void **state)
{
    (void)state;
    measure("--data . --bots 10 --behaviour fight --sync predict --warm-up 0 --ticks 40 "
            "--players 2000 --price-per-gb 0.05");
    assert_true(member_of(0, "payload_by_property", "mana") > 0);
    assert_true(member_of(0, "payload_by_property", "mana") <=
                member_of(0, "payload_by_kind", "properties"));
    assert_true(member_of(0, "payload_over_clients", "median") > 0);
    assert_true(member_of(0, "payload_over_clients", "worst") > number_of(0, 0, PAYLOAD));
    double terabytes = number_of(0, 0, "wire_bytes_per_client_s") * 2000 * 2592000 / 1e12;
    assert_near(number_of(0, 0, "monthly_tb"), terabytes, 1e-4);
    assert_near(number_of(0, 0, "monthly_cost"), terabytes * 50, 1e-2);
}

static void no_output_may_be_an_input_or_another_output(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {SIM "bandwidth --trace live.csv --html ./live.csv", "name the same file"},
        {SIM "bandwidth --journal run.journal --json run.journal", "name the same file"},
        {SIM "bandwidth --html same --json same", "name the same file"},
        {SIM "bandwidth --data . --write-trace vale.tmx", "must not write over it"},
        {SIM "capacity --data . --json properties.csv", "must not write over it"},
        {SIM "bots --write-trace same --json same", "name the same file"},
        {"'" PROGRAM_DIR "/scene_server' --check --data . --json skills.csv", "must not write"},
        {"'" PROGRAM_DIR "/aoi_bench' trace live.csv --json live.csv", "would write over"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(shell_in(folder, rows[i][0]), 2);
        assert_contains(shell_output, rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_data_folder_costs_what_its_live_server_did),
        cmocka_unit_test(a_written_log_costs_what_its_live_server_did),
        cmocka_unit_test(a_journal_costs_what_its_live_server_did),
        cmocka_unit_test(other_radii_change_the_bytes_and_not_the_run),
        cmocka_unit_test(bytes_are_told_by_property_client_and_month),
        cmocka_unit_test(no_output_may_be_an_input_or_another_output),
    };
    return cmocka_run_group_tests(tests, record_a_live_run, forget_figures);
}
