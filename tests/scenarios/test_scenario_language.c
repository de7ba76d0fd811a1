/* Reading scenario files: what is understood, and what is said about a line that is not. */
#include <stdlib.h>

#include <common/memory.h>
#include <scenario/scenario.h>
#include <testing.h>

#define CAST "player ann at 1 1\nmonster rat at 2 2\n"

static char report[1 << 16];

static bool understands_bytes(const char *bytes, size_t size)
{
    struct text_file file;
    assert_true(text_file_from_bytes(&file, "t.scn", bytes, size, &(struct failure){0}));
    json_t *content = json_pack("{s:[{s:s, s:i}], s:[{s:s}], s:[{s:s}], s:[{s:s}]}", "skills",
                                "name", "slash", "drain", 0, "monsters", "name", "wolf",
                                "properties", "name", "mana", "scenes", "name", "town");
    report[0] = '\0';
    FILE *stream = fmemopen(report, sizeof report, "w");
    struct scenario *scenario = scenario_parse(&file, content, stream);
    fclose(stream);
    bool understood = scenario != NULL;
    scenario_free(scenario);
    json_decref(content);
    text_file_free(&file);
    return understood;
}

static bool understands(const char *text)
{
    return understands_bytes(text, strlen(text));
}

static void a_bad_line_is_named_with_what_was_expected(void **state)
{
    (void)state;
    static const struct {
        const char *line, *start, *end;
    } rows[] = {
        {"tik 5", "3:1: expected view, skill,", "found \"tik\"; did you mean tick?"},
        {"ann cast slash", "3:5: expected walks,", "did you mean casts?"},
        {"anne walks 1 1", "3:1: expected an entity's name (known names: ann, rat)", "\"anne\""},
        {"rat quits", "3:1: expected a player's name (known names: ann)", "\"rat\""},
        {"remove ann", "3:8: expected a monster's or NPC's name", "\"ann\""},
        {"ann casts slahs", "3:11: expected a skill", "did you mean slash?"},
        {"ann walks 1", "3:12: expected a coordinate", "the line ends"},
        {"ann walks 1,5 2", "3:11: expected a coordinate", "\"1,5\""},
        {"ann walks nan 2", "3:11: expected a coordinate", "\"nan\""},
        {"ann walks 1 2 3", "3:15: expected the end of the line", "\"3\""},
        {"tick 1.5", "3:6: expected a whole number", "\"1.5\""},
        {"tick -1", "3:6: expected a whole number", "\"-1\""},
        {"tick n=1", "3:6: expected the end of the line", "\"n=\""},
        {"ann says loud \"x\"", "3:10: expected near, scene, world,", "\"loud\""},
        {"ann says near \"x", "3:15: expected a closing quote", ""},
        {"ann says near \"é\" é", "3:19: expected the end of the line", "\"é\""},
        {"ann says near “a b”", "3:18: expected straight quotes around a text with spaces", ""},
        {"skill x cooldown=1", "3:9: expected shape=, range=,", "did you mean cooldown_ms=?"},
        {"skill x drain=much", "3:15: expected a number", "\"much\""},
        {"skill x shape=cone", "3:15: expected single, circle, sector or line", "\"cone\""},
        {"skill x raduis=1", "3:9: expected shape=, range=,", "did you mean radius=?"},
        {"skill x radius=-1", "3:16: expected a distance", "\"-1\""},
        {"skill x push=1 push=2", "3:16: expected only one value for push", ""},
        {"skill x push>1", "3:9: expected = after push", ""},
        {"skill x push=", "3:14: expected a value", ""},
        {"=1", "3:1: expected a key", ""},
        {"npc RAT at 1 1", "3:5: expected a new name, but line 2 defines rat", ""},
        {"monster m at 1 1 type=wolf aggro=1", "3:34: expected aggro to come from the type", ""},
        {"view 9 5 margin 1", "3:8: expected a radius above 9", ""},
        {"view 1 2 3 4 margin 1", "3:12: expected margin", ""},
        {"expect ann sees rat bob", "3:21: expected an entity's name", "\"bob\""},
        {"expect ann sees wolf", "3:17: expected an entity's name", "\"wolf\""},
        {"expect ann has", "3:15: expected hp=,", "the line ends"},
        {"expect ann got 1 damag", "3:18: expected enter, leave,", "did you mean damage?"},
        {"expect ann got 0 damage text=x", "3:25: expected of=, amount=,", "\"text=\""},
        {"expect ann got 0 chat text<x", "3:23: expected = or != after text", ""},
        {"expect ann got 0 refusal cause=tired", "3:32: expected unknown_skill,", "\"tired\""},
        {"ann sets mama=1", "3:10: expected view=, hp=,", "did you mean mana=?"},
        {"ann sets mana=1.5", "3:15: expected a whole number", "\"1.5\""},
        {"expect ann has mana=unknown", "3:21: expected a whole number", "\"unknown\""},
        {"expect ann shows rat mana<unknown", "3:22: expected = or != after mana", ""},
        {"ann sets mana=1\nproperty mana type=text", "4: expected this above line 3", ""},
        {"skill x status=venom", "3:16: expected a status (no such name is known yet)", ""},
        {"ann asks buy 1,5", "3:14: expected", "\"1,5\""},
        {"ann asks buy 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7", "3:46: expected at most 16 values", ""},
        {"script boss.txt", "3:8: expected the name of a .lua file", ""},
        {"script a/x.lua\nscript b/x.lua", "4:8: expected a new name, but line 3 loads", ""},
        {"world", "3: expected world once, above every scene, player", ""},
        {"end", "3: expected a repeat above this end", ""},
        {"repeat 2", "3: expected an end for this repeat", ""},
        {"repeat 1000\ntick 1000\nend", "4: expected at most 1000000 statements and ticks", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *text = format_text(CAST "%s\n", rows[i].line);
        char *start = format_text("t.scn:%s", rows[i].start);
        assert_false(understands(text));
        assert_contains(report, start);
        assert_contains(report, rows[i].end);
        assert_string_equal(strchr(report, '\n'), "\n");
        free(text);
        free(start);
    }
}

static void every_bad_line_is_reported_once(void **state)
{
    (void)state;
    assert_false(understands("player ann at 1 1 hpp=1\nann walks 1 1\nann flies\n"));
    assert_contains(report, "t.scn:1:19:");
    assert_null(strstr(report, "t.scn:2:"));
    assert_contains(report, "t.scn:3:5:");
}

static void files_are_read_as_people_save_and_type_them(void **state)
{
    (void)state;
    assert_true(
        understands("\xEF\xBB\xBFPlayer\tAnn AT 1 1 HP = 5\r\n\r\nTICK#go\rann Casts SLASH"));
    assert_true(understands("player\u3000小明 at\u00A01 1\n小明 says near \"# \\\" \\\\\"\n"));
    assert_true(understands("player \"Ann Lee\" at 1 1\n\"ann lee\" walks 2 2\n"));
    assert_true(understands_bytes("\xFF\xFEt\0i\0c\0k\0", 10));
    assert_string_equal(report, "");
}

static void a_keyword_can_be_a_name(void **state)
{
    (void)state;
    assert_true(understands("player end at 1 1\nnpc tick at 1 1\nend walks 1 1\ntick faces 0\n"));
    assert_true(understands("player status at 1 1\nstatus stops\nstatus stops\n"));
}

static void a_real_scene_needs_the_world(void **state)
{
    (void)state;
    assert_true(understands("player ann at 1 1 scene=Town\n"));
    assert_contains(report, "t.scn:1:25: warning: this Town is empty ground, and not the data");
    assert_true(understands("world\nplayer ann at 1 1 scene=Town\nexpect ann has scene=stage\n"));
    assert_string_equal(report, "");
    assert_false(understands("world\nplayer ann at 1 1 scene=twon\n"));
    assert_contains(report, "t.scn:2:25: expected a scene (known names: town)");
}

static void a_removed_name_can_be_used_again(void **state)
{
    (void)state;
    assert_true(understands(CAST "remove rat\nexpect rat is gone\nnpc rat at 1 1\n"));
}

static void a_file_with_no_statement_is_refused(void **state)
{
    (void)state;
    assert_false(understands("# nothing\n"));
    assert_contains(report, "t.scn: expected a statement");
}

static void a_place_off_the_scene_gets_a_warning(void **state)
{
    (void)state;
    assert_true(understands("player ann at -5 1\n"));
    assert_contains(report, "t.scn:1:15: warning: stage reaches from 0 0 to 1000 1000");
}

static void every_form_is_understood(void **state)
{
    (void)state;
    struct text_file file;
    assert_true(text_file_read(&file,
                               SOURCE_DIR "/tests/scenarios/seeds/fuzz_scenario/every_form.scn",
                               1 << 20, &(struct failure){0}));
    char *text = format_text("npc_type smith\n%s", file.text);
    if (!understands(text))
        fail_msg("%s", report);
    free(text);
    text_file_free(&file);
}

static void a_column_that_the_server_has_gained_is_a_key(void **state)
{
    (void)state;
    assert_true(understands("skill leech range=5 drain=10\n"));
}

static void a_monster_that_would_never_use_its_skill_gets_a_warning(void **state)
{
    (void)state;
    assert_true(understands("monster rat at 1 1 skill=slash\n"));
    assert_contains(report, "t.scn:1:26: warning: rat has no aggro");
    assert_true(understands("monster rat at 1 1 skill=slash aggro=1\n"));
    assert_string_equal(report, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_line_is_named_with_what_was_expected),
        cmocka_unit_test(every_bad_line_is_reported_once),
        cmocka_unit_test(files_are_read_as_people_save_and_type_them),
        cmocka_unit_test(a_keyword_can_be_a_name),
        cmocka_unit_test(a_real_scene_needs_the_world),
        cmocka_unit_test(a_removed_name_can_be_used_again),
        cmocka_unit_test(a_file_with_no_statement_is_refused),
        cmocka_unit_test(a_place_off_the_scene_gets_a_warning),
        cmocka_unit_test(every_form_is_understood),
        cmocka_unit_test(a_column_that_the_server_has_gained_is_a_key),
        cmocka_unit_test(a_monster_that_would_never_use_its_skill_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
