/* What refers to what across the files, and the report when it doesn't hold. */
#include "both_formats.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static void write_faulty_map(void)
{
    write_both(
        8, 8,
        OBJECTS(
            "collision",
            "\n<object width='64' height='64'/>"
            "\n <object type='spawn' name='cellar' x='32' y='32'/>"
            "\n  <object type='portal' name='moon' x='100' y='100'/>"
            "\n<object type='monster' name='wofl' x='100' y='100'/>"
            "\n<object type='npc' name='smith' x='900' y='100'/>"
            "\n<object type='portal' name='yard' x='200' y='200'><properties>"
            "<property name='arrival' value='attic'/></properties></object>",
            "\n{'width':64,'height':64},"
            "\n {'type':'spawn','name':'cellar','x':32,'y':32},"
            "\n  {'type':'portal','name':'moon','x':100,'y':100},"
            "\n{'type':'monster','name':'wofl','x':100,'y':100},"
            "\n{'type':'npc','name':'smith','x':900,'y':100},"
            "\n{'type':'portal','name':'yard','x':200,'y':200,'properties':{'arrival':'attic'}}"));
}

static void every_problem_is_listed_at_once_with_its_place(void **state)
{
    (void)state;
    static const char *const maps[] = {"yard.tmx", "yard.json"};
    static const char *const expected[] = {
        "skills.csv:2:3: radius is -2, but must be from 0 to",
        "skills.csv:4:1: duplicate name \"Nova\": line 2",
        "skills.csv:5:2: shape is \"cone\", but must be one of: single, circle, sector",
        "monsters.csv:2:2: unknown skill \"bight\": skills.csv has no row of that name",
        "scenes.csv:2:3: index is \"magic\", but must be one of: grid, brute",
        "scenes.csv:3:2: there is no map \"lost.tmx\"",
        "scenes.csv:4:2: scene \"void\" needs a map, or else a width and a height",
        ":4:2: spawn \"cellar\" is inside a wall, at (1, 1) m",
        ":5:3: the portal leads nowhere: scenes.csv has no scene \"moon\"",
        ":6:1: unknown monster \"wofl\": did you mean \"wolf\"?",
        ":7:1: npc \"smith\" is off the map",
        ":8:1: the portal leads nowhere: scene \"yard\" has no spawn or point named \"attic\"",
    };
    write_file("skills.csv", "name,shape,radius\nnova,circle,-2\n\nNova,,\nfan,cone,\n");
    write_file("monsters.csv", "name,skills\nwolf,nova bight\n");
    write_file("npcs.csv", "name\nsmith\n");
    write_faulty_map();
    for (size_t map = 0; map < COUNT_OF(maps); map++) {
        write_file("scenes.csv", "name,map,index\nyard,%s,magic\nlost,lost.tmx\nvoid\n", maps[map]);
        assert_null(try_content(NULL));
        for (size_t i = 0; i < COUNT_OF(expected); i++)
            assert_contains(last_report(), expected[i]);
        assert_int_equal(count_lines(last_report()), COUNT_OF(expected));
    }
}

static void an_unreadable_table_is_one_problem_not_many(void **state)
{
    (void)state;
    write_file("scenes.csv", "name,width,height\nyard,10,10\n");
    write_file("skills.csv", "\xff");
    write_file("monsters.csv", "name,skills\nwolf,bite\nrat,bite\n");
    assert_null(try_content(NULL));
    assert_int_equal(count_lines(last_report()), 1);
}

static void a_folder_needs_a_scene(void **state)
{
    (void)state;
    assert_refused(try_content(NULL), "has no scenes.csv");
    write_file("scenes.csv", "name,map\n");
    assert_refused(try_content(NULL), "needs at least one scene");
    assert_refused(try_content("lost.tmx"), "lost.tmx: No such file");
}

static const struct content *try_portal_to(int arrival_x)
{
    write_markup("yard.tmx",
                 "<map width='8' height='1' tilewidth='32' tileheight='32'>" TMX_OBJECTS(
                     "collision",
                     "<object width='32' height='32'/><object name='well' x='%d' y='16'/>"
                     "<object type='portal' name='yard' x='200' y='16'><properties>"
                     "<property name='arrival' value='Well'/></properties></object>") "</map>",
                 arrival_x);
    write_file("scenes.csv", "name,map,width,height\nplain,,10,10\nyard,yard.tmx\n");
    return try_content(NULL);
}

static void a_portal_arrives_on_free_ground_outside_every_portal(void **state)
{
    (void)state;
    const struct content *content = try_portal_to(96);
    assert_non_null(content);
    struct portal portal = content->scenes[1].portals[0];
    assert_int_equal(portal.to_scene, 1);
    assert_near(portal.arrival.x, 3, 0);
    assert_near(portal.area.upper.x - portal.area.lower.x, 1, 0);
    assert_refused(try_portal_to(16), "the portal arrives in a wall");
    assert_refused(try_portal_to(204), "the portal arrives inside another portal");
}

static void the_fingerprint_follows_what_matters_to_the_game(void **state)
{
    (void)state;
    static const char *const scenes[] = {"10,10,grid,no", "10,10,brute,no", "10,10,grid,yes",
                                         "10,11"};
    uint64_t fingerprints[COUNT_OF(scenes)];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_file("scenes.csv", "name,width,height,index,pvp\nyard,%s", scenes[i]);
        fingerprints[i] = load_content(NULL)->fingerprint;
    }
    assert_int_equal(fingerprints[0], fingerprints[1]);
    assert_int_not_equal(fingerprints[0], fingerprints[2]);
    assert_int_not_equal(fingerprints[0], fingerprints[3]);
    write_file("skills.csv", "name,damage\nslash,1");
    uint64_t weak = load_content(NULL)->fingerprint;
    write_file("skills.csv", "name,damage\nslash,2");
    assert_int_not_equal(load_content(NULL)->fingerprint, weak);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_problem_is_listed_at_once_with_its_place),
        IN_FOLDER(an_unreadable_table_is_one_problem_not_many),
        IN_FOLDER(a_folder_needs_a_scene),
        IN_FOLDER(a_portal_arrives_on_free_ground_outside_every_portal),
        IN_FOLDER(the_fingerprint_follows_what_matters_to_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
