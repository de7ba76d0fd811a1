/* `client_sim scenario` as its users run it: what fails, what it says, and what it leaves. */
#include <stdlib.h>

#include <common/memory.h>
#include <scratch_folder.h>
#include <shell.h>

#define PLAY "'" PROGRAM_DIR "/client_sim' scenario "
#define STAGE                                                                                      \
    "skill jab range=2 damage=10\n"                                                                \
    "skill fan shape=sector radius=5 angle=60 damage=10 windup_ms=200\n"                           \
    "player ann at 100 100\n"                                                                      \
    "player far at 170 100\n"                                                                      \
    "monster rat at 100 103\n"                                                                     \
    "tick\n"

static int play_after_stage(const char *lines)
{
    char *text = format_text(STAGE "%s\n", lines);
    write_file("t.scn", text);
    free(text);
    return shell_in(folder, PLAY "t.scn");
}

static void each_false_expectation_fails_and_says_what_was_found(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"expect ann sees rat", "max_hp=100 x=170 y=100 facing=0 look=0 scene=stage, 70.00 m"},
        {"expect ann sees rat far far", "ann sees "},
        {"expect ann sees nobody", "rat has hp=100"},
        {"expect ann shows rat x=100.2", "ann shows rat level=1 kind=monster x=100 y=103"},
        {"expect far shows rat x=102.2", "far shows rat level=3"},
        {"expect far shows rat hp=100", "level 3 knows only kind and position"},
        {"expect ann got 1 enter", "ann got 2 of these"},
        {"expect ann got 2 enter of rat", "tick 1: enter of rat"},
        {"expect ann got some chat", "ann got 0 of these"},
        {"expect far got 1 damage of rat", "far sees rat at level 3, and onlookers hear of combat"},
        {"expect far got 1 call of ann", "far sees ann at level 3\n"},
        {"expect ann got nothing", "tick 1: enter of far"},
        {"expect rat has hp=100 y=103.2", "max_hp=100 x=100 y=103"},
        {"expect rat has hp<100", "rat has hp=100"},
        {"expect rat has hp>100", "rat has hp=100"},
        {"expect rat has hp<=99", "rat has hp=100"},
        {"expect rat has hp>=101", "rat has hp=100"},
        {"expect rat has hp!=100", "rat has hp=100"},
        {"expect rat is gone", "rat has hp=100"},
        {"expect rat is within 2.9 of ann", "3.00 m from rat"},
        {"expect rat is beyond 3 of 100 100", "3.00 m from the point"},
        {"expect ann is dropped", "ann is still connected"},
        {"expect counters entities=2", "entities is 3"},
        {"expect counters nonsense=0", "no counter named nonsense"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(play_after_stage(rows[i][0]), 1);
        assert_contains(shell_output, "t.scn:7: failed after tick 1: ");
        assert_contains(shell_output, rows[i][0]);
        assert_contains(shell_output, rows[i][1]);
    }
}

static void a_position_may_be_off_by_its_levels_tolerance(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("expect far shows rat x=101.5\nexpect rat has x=100.1"), 0);
}

static void a_refused_cast_is_explained(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann casts jab at rat\ntick\nclear\nexpect rat has hp=90"),
                     1);
    assert_contains(shell_output, "line 7, in tick 2: ann casts jab at rat");
    assert_contains(shell_output, "jab has shape=single range=2 damage=10");
    assert_contains(shell_output, "ann got a refusal: cause=out_of_range");
    assert_contains(shell_output, "rat was 3.00 m away at bearing 90.0");
}

static void a_miss_is_explained_by_where_all_stood_when_the_windup_ended(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann casts fan\ntick\nrat teleports 96 100\ntick 2\n"
                                      "rat teleports 102 100\ntick\nexpect ann got 1 damage"),
                     1);
    assert_contains(shell_output, "at the end of tick 4, ann had hp=100 max_hp=100 x=100 y=100");
    assert_contains(shell_output, "rat was 4.00 m away at bearing 180.0");
}

static void an_expectation_that_comes_too_early_is_told_so(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann casts fan\ntick\nrat sets hp=1\nexpect rat has hp=1"),
                     1);
    assert_contains(shell_output, "line 9 has had no effect yet");
    assert_contains(shell_output, "its wind-up lasts until tick 4");
}

static void what_cannot_be_played_stops_the_scenario(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann quits\nann walks 1 1"), 1);
    assert_contains(shell_output, "t.scn:8: stopped: ann is not connected");
    assert_int_equal(play_after_stage("remove rat\nrat sets hp=1\ntick"), 1);
    assert_contains(shell_output,
                    "t.scn:8: stopped: in tick 2, the server could not do this: rat: ");
    assert_int_equal(play_after_stage("repeat 50\nann says near \"x\"\nend\ntick"), 1);
    assert_contains(shell_output, "ann lost its connection: the server said CHAT_RATE");
}

static void a_row_that_the_server_refuses_is_named_by_its_line(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("skill wide shape=sector angle=400"), 2);
    assert_contains(shell_output, "t.scn:7: angle is 400");
    assert_int_equal(play_after_stage("scene lost map=lost.tmx"), 2);
    assert_contains(shell_output, "t.scn:7: expected the map \"lost.tmx\"");
}

static void the_data_folder_lends_its_skills(void **state)
{
    (void)state;
    write_file("scenes.csv", "name;width;height\nroom;10;10\n");
    write_file("skills.csv", "name;range;damage\n\"Zap, \"\"big\"\"\";3,5;7\n");
    write_file("t.scn", STAGE "ann casts \"zap, \\\"big\\\"\" at rat\ntick\nexpect rat has hp=93");
    assert_int_equal(shell_in(folder, PLAY "t.scn --data ."), 0);
    assert_int_equal(shell_in(folder, PLAY "t.scn"), 2);
}

static void results_are_written_for_every_file(void **state)
{
    (void)state;
    write_file("good.scn", STAGE);
    write_file("false.scn", STAGE "expect rat has hp<5");
    write_file("b&d.scn", "tik");
    assert_int_equal(shell_in(folder, PLAY "false.scn good.scn"), 1);
    assert_int_equal(
        shell_in(folder, PLAY "'b&d.scn' good.scn false.scn --junit r.xml --json - 2>/dev/null"),
        2);
    json_t *figures = json_loads(shell_output, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(figures, "passed")), 1);
    assert_int_equal(json_integer_value(json_object_get(figures, "failed")), 2);
    json_decref(figures);

    assert_int_equal(shell_in(folder, "cat r.xml"), 0);
    assert_contains(shell_output, "tests=\"3\" failures=\"1\" errors=\"1\"");
    assert_contains(shell_output, "<error message=\"b&#38;d.scn:1:1: expected");
    assert_contains(shell_output, "<failure message=\"false.scn:7: failed after tick 1: "
                                  "expect rat has hp&#60;5\">");
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    write_file("t.scn", STAGE);
    assert_int_equal(shell_in(folder, PLAY "t.scn --aoi gird"), 2);
    assert_contains(shell_output, "--aoi needs one of grid");
    assert_int_equal(shell_in(folder, PLAY "missing.scn"), 2);
    assert_contains(shell_output, "missing.scn: No such file");
    assert_int_equal(shell_in(folder, PLAY "--junit t.scn other.scn"), 2);
    assert_contains(shell_output, "would write over the scenario t.scn");
}

static void nothing_is_left_behind(void **state)
{
    (void)state;
    write_file("t.scn", STAGE);
    assert_int_equal(shell_in(folder, "mkdir temp && TMPDIR=temp " PLAY "t.scn && rmdir temp"), 0);
}

static void a_refusal_at_the_end_of_a_windup_is_explained(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("skill aim range=5 damage=1 windup_ms=300\n"
                                      "ann casts aim at rat\ntick\nann casts aim at rat\n"
                                      "rat teleports 100 109\ntick 9\nexpect rat has hp=99"),
                     1);
    assert_contains(shell_output,
                    "ann got a refusal: cause=out_of_range\n    at the end of tick 5");
    assert_contains(shell_output, "ann got a refusal: cause=winding_up\n    at the end of tick 3");
}

static void a_range_that_was_left_out_is_shown(void **state)
{
    (void)state;
    assert_int_equal(
        play_after_stage("skill tap damage=1\nann casts tap at rat\ntick\nexpect rat has hp=99"),
        1);
    assert_contains(shell_output, "tap has shape=single range=0 damage=1");
}

static void a_line_that_no_tick_follows_gets_a_warning(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann says world \"x\"\nexpect far got 0 chat"), 0);
    assert_contains(shell_output, "t.scn:7: warning: no tick follows this line");
    assert_int_equal(play_after_stage("expect far got 0 chat"), 0);
    assert_null(strstr(shell_output, "warning"));
}

static void a_rule_that_spares_the_target_is_named(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("ann casts mend\ntick 9\nexpect ann got 1 heal"), 1);
    assert_contains(shell_output, "a heal stops at max_hp");
    assert_int_equal(play_after_stage("npc bob at 101 100\nann casts nova\ntick\n"
                                      "expect ann got 1 damage of bob"),
                     1);
    assert_contains(shell_output, "damage spares the caster's party");
    assert_int_equal(play_after_stage("ann casts nova\ntick\nexpect rat has hp=1"), 1);
    assert_null(strstr(shell_output, "spares"));
}

static void false_expectations_about_properties_and_statuses_say_what_was_found(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("property rage\nproperty calm\nstatus sore duration_ms=900\n"
                                      "skill poke range=5 status=sore\n"
                                      "ann casts poke at rat\nrat sets rage=3\ntick\n"
                                      "expect rat has calm=1\n"
                                      "expect rat has status!=sore\n"
                                      "expect ann has status=sore\n"
                                      "expect ann shows rat rage=unknown\n"
                                      "expect far shows rat rage=3\n"
                                      "expect far shows rat status!=sore\n"
                                      "expect ann sees 1 projectile"),
                     1);
    for (int line = 14; line <= 20; line++) {
        char *start = format_text("t.scn:%d: failed after tick 2", line);
        assert_contains(shell_output, start);
        free(start);
    }
    assert_contains(shell_output, "scene=stage status=sore calm=0 rage=3\n");
}

static void counting_again_takes_in_what_came_since(void **state)
{
    (void)state;
    assert_int_equal(play_after_stage("expect ann got 0 chat\nann says near \"a\"\ntick\n"
                                      "expect ann got 1 chat\nexpect ann got 1 chat text=a\n"
                                      "expect ann got 0 chat text!=a\nexpect far got 1 chat\n"
                                      "clear\nexpect ann got 0 chat"),
                     0);
}

static void a_trace_tells_what_landed_and_what_missed(void **state)
{
    (void)state;
    write_file("t.scn", STAGE "monster imp at 103 100 aggro=5 skill=jab\nann casts fan\ntick 9\n"
                              "expect rat has hp=90");
    assert_int_equal(shell_in(folder, PLAY "t.scn --trace 2>/dev/null"), 1);
    assert_contains(shell_output, "tick 2\n  line 7    monster imp");
    assert_contains(shell_output, "  miss      ann's fan misses rat: 60.0 degrees outside");
    assert_contains(shell_output, "  hit       ann's fan hits imp");
    assert_contains(shell_output, "  decision  imp turns on ann");
    assert_contains(shell_output, "tick 10\n");
    assert_contains(shell_output, "expect rat has hp=90  <- FAILED");
}

static void no_output_replaces_a_file_that_is_read(void **state)
{
    (void)state;
    write_file("kept.lua", "-- kept");
    write_file("t.scn", "script kept.lua\ntick");
    assert_int_equal(shell_in(folder, PLAY "t.scn --html kept.lua"), 2);
    assert_int_equal(shell_in(folder, "mkdir -p own"), 0);
    write_file("own/scenes.csv", "name,width,height\nkept,9,9\n");
    assert_int_equal(shell_in(folder, PLAY "t.scn --data own --json own/scenes.csv"), 2);
    assert_int_equal(shell_in(folder, "cat kept.lua own/scenes.csv"), 0);
    assert_string_equal(shell_output, "-- keptname,width,height\nkept,9,9\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_false_expectation_fails_and_says_what_was_found),
        cmocka_unit_test(a_position_may_be_off_by_its_levels_tolerance),
        cmocka_unit_test(a_refused_cast_is_explained),
        cmocka_unit_test(a_miss_is_explained_by_where_all_stood_when_the_windup_ended),
        cmocka_unit_test(an_expectation_that_comes_too_early_is_told_so),
        cmocka_unit_test(what_cannot_be_played_stops_the_scenario),
        cmocka_unit_test(a_row_that_the_server_refuses_is_named_by_its_line),
        cmocka_unit_test(the_data_folder_lends_its_skills),
        cmocka_unit_test(results_are_written_for_every_file),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(nothing_is_left_behind),
        cmocka_unit_test(a_refusal_at_the_end_of_a_windup_is_explained),
        cmocka_unit_test(a_range_that_was_left_out_is_shown),
        cmocka_unit_test(a_line_that_no_tick_follows_gets_a_warning),
        cmocka_unit_test(a_rule_that_spares_the_target_is_named),
        cmocka_unit_test(false_expectations_about_properties_and_statuses_say_what_was_found),
        cmocka_unit_test(counting_again_takes_in_what_came_since),
        cmocka_unit_test(a_trace_tells_what_landed_and_what_missed),
        cmocka_unit_test(no_output_replaces_a_file_that_is_read),
    };
    return cmocka_run_group_tests(tests, make_folder, NULL);
}
