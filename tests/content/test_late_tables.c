/* The tables, columns and scripts that came after the first release, and loading from a bundle. */
#include "folder.h"

#include <sys/stat.h>
#include <unistd.h>

#define SCENES "name,width,height\nyard,10,10\n"

static void write_game(void)
{
    write_file("properties.csv", "name,type,default,max,regen,audience,saved\n"
                                 "mana,,50,100,2.5,owner,yes\nheat,float,-0.5\n"
                                 "title,Text,\"Sir, or not\",,,far\nis_new,bool,TRUE\n"
                                 "gold,int,9007199254740992");
    write_file("statuses.csv", "name,side,duration_ms,pulse_ms,damage,speed_percent,stun\n"
                               "venom,,3000,1000,4\ndazed,caster,500,,,50,yes");
    write_file("skills.csv",
               "name,shape,radius,width,projectile_speed,linger_ms,pulse_ms,status,resource,cost,"
               "needs_sight\nbolt,line,30,1.5,10,2000,500,Venom,mana,30,yes\njab");
    write_file("players.csv", "name,hp,defence,speed,skills\nhero,250,3,6,jab bolt");
    write_file("monsters.csv", "name,needs_sight\nbat,yes");
    write_file("scenes.csv", "name,width,height,instanced,idle_ms,logout_ms,grace_ms\n"
                             "yard,10,10\ncrypt,10,10,yes,5,6,7");
    mkdir("scripts", 0700);
    write_file("scripts/b.lua", "\xef\xbb\xbf-- b\r\n");
    write_file("scripts/a.lua", "-- a\n");
    write_file("scripts/.a.lua", "\xff");
    write_file("scripts/notes.txt", "\xff");
}

static void properties_and_statuses_give_what_they_say(void **state)
{
    (void)state;
    write_game();
    const struct content *content = load_content(NULL);
    assert_string_equal(last_report(), "");
    const struct property *mana = content_find_property(content, "MANA");
    assert_true(mana->type == PROPERTY_INT && mana->audience == AUDIENCE_OWNER && mana->is_saved);
    assert_true(mana->default_value.integer == 50 && mana->has_max);
    assert_near(mana->max, 100, 0);
    assert_near(mana->regen_per_s, 2.5, 0);
    assert_near(mana[1].default_value.number, -0.5, 0);
    assert_true(mana[1].audience == AUDIENCE_NEAR && !mana[1].has_max && !mana[1].is_saved);
    assert_string_equal(mana[2].default_value.text, "Sir, or not");
    assert_int_equal(mana[3].default_value.integer, 1);
    assert_int_equal(mana[4].default_value.integer, MAX_PROPERTY_INTEGER);

    const struct status *venom = content_find_status(content, "venom");
    assert_true(venom->side == SIDE_FOES && venom->damage == 4 && venom->speed_percent == 100);
    assert_true(venom[1].side == SIDE_CASTER && venom[1].stun && venom[1].speed_percent == 50);
}

static void skills_players_scenes_and_scripts_give_what_they_say(void **state)
{
    (void)state;
    write_game();
    const struct content *content = load_content(NULL);
    const struct skill *bolt = content->skills;
    assert_true(bolt->shape == SKILL_LINE && bolt->linger_ms == 2000 && bolt->pulse_ms == 500);
    assert_true(bolt->status == content->statuses && bolt->resource == content->properties);
    assert_true(bolt->width_m == 1.5F && bolt->projectile_speed_m_s == 10 && bolt->cost == 30);
    assert_true(bolt->needs_sight && !bolt[1].needs_sight && content->monsters[0].needs_sight);
    assert_true(content->player.hp == 250 && content->player.skill_count == 2);
    assert_ptr_equal(content->player.skills[1], bolt);

    const struct scene_plan *yard = content->scenes, *crypt = yard + 1;
    assert_true(!yard->is_instanced && yard->idle_ms == 60000);
    assert_true(crypt->is_instanced && crypt->idle_ms == 5 && crypt->logout_ms == 6 &&
                crypt->grace_ms == 7);
    assert_int_equal(content->script_count, 2);
    assert_string_equal(content->scripts[1].name, "b.lua");
    assert_string_equal(content->scripts[1].source, "-- b\n");
}

static void older_data_under_a_new_name_is_left_out_with_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"skills.csv", "name,status\na,in review", "unknown status \"in review\""},
        {"skills.csv", "name,cost\na,5 gold", "not a number; ignoring the cell"},
        {"skills.csv", "name,cost\na,5", "has no resource"},
        {"skills.csv", "name,width,width\na,wide,narrow", "not a number"},
        {"skills.csv", "name,linger (s)\na,1", "did you mean \"linger_ms\""},
        {"properties.csv", "address,price\nElm St,5", "ignoring the table"},
        {"properties.csv", "name\n\xe9", "ignoring the table"},
        {"properties.csv", "name,audience\nsecret,sever", "ignoring the row"},
        {"properties.csv", "name\nElm St", "scripts can't write \"Elm St\""},
        {"properties.csv", "name\nend", "a word of Lua"},
        {"properties.csv", "name\nHP", "already means something"},
        {"properties.csv", "name,default,max\na,5,4", "from 0 to its max"},
        {"properties.csv", "name,default\na,0.5", "must be a whole number"},
        {"properties.csv", "name,type,max\na,text,4", "only an int or a float"},
        {"statuses.csv", "name,damage\na,lots", "ignoring the row"},
        {"players.csv", "name,skills\nAnn,cooking", "unknown skill"},
        {"scripts/a.lua", "\xe9", "ignoring the script"},
    };
    mkdir("scripts", 0700);
    write_file("scenes.csv", SCENES);
    write_file("skills.csv", "name\na");
    uint64_t plain = load_content(NULL)->fingerprint;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("skills.csv", "name\na");
        write_file(cases[i][0], "%s", cases[i][1]);
        assert_int_equal(load_content(NULL)->fingerprint, plain);
        assert_contains(last_report(), cases[i][2]);
        assert_null(try_options((struct content_options){.is_strict = true}));
        assert_int_equal(remove(cases[i][0]), 0);
    }
}

static void a_new_column_does_not_change_how_the_old_ones_are_read(void **state)
{
    (void)state;
    write_file("scenes.csv", SCENES);
    write_file("skills.csv", "name;damage;cost\nname;damage;price\nstring;int;gold\na;1.500;0.5");
    assert_refused(try_content(NULL), "damage is \"int\"");
    write_file("skills.csv", "name;damage;cost\nstring;int;gold\na;1.500;0.5\nname;damage;price");
    const struct content *content = load_content(NULL);
    assert_int_equal(content->skill_count, 1);
    assert_int_equal(content->skills[0].damage, 1500);
}

static void the_first_rules_read_none_of_it(void **state)
{
    (void)state;
    write_file("scenes.csv", SCENES "crypt,10,10");
    write_file("monsters.csv", "name\nbat");
    write_file("skills.csv", "name\njab");
    /* What the first release gives for these three files. */
    const uint64_t first_fingerprint = 0x669b22563b1fd0bf;
    assert_int_equal(load_content(NULL)->fingerprint, first_fingerprint);

    write_game();
    write_file("skills.csv", "name,status\njab,venom");
    const struct content *content = try_options((struct content_options){.rules_version = 1});
    assert_int_equal(content->fingerprint, first_fingerprint);
    assert_int_equal(content->player.hp, 100);
    assert_int_not_equal(load_content(NULL)->fingerprint, first_fingerprint);
}

static void a_bundle_loads_the_same_without_its_folder(void **state)
{
    (void)state;
    mkdir("game", 0700);
    assert_int_equal(chdir("game"), 0);
    write_game();
    mkdir("maps", 0700);
    copy_fixture("csv.tmx", "maps/csv.tmx");
    copy_fixture("props.tsx", "maps/props.tsx");
    copy_fixture("nest.tx", "maps/nest.tx");
    write_file("monsters.csv", "name\nrat");
    write_file("npcs.csv", "name\nrat");
    assert_int_equal(rename("skills.csv", "Skills.CSV"), 0);
    write_file("scenes.csv", "name,map\nyard,csv.tmx\nfar," FIXTURES "zlib.tmx");
    assert_int_equal(chdir(".."), 0);

    static const char *const lone_maps[] = {NULL, "game/maps/csv.tmx"};
    for (size_t i = 0; i < COUNT_OF(lone_maps); i++) {
        struct content_options options = {"game", lone_maps[i], .keeps_files = true};
        struct content *first = content_open(&options, stderr);
        assert_non_null(first);
        struct content_bundle bundle = content_bundle(first);
        assert_string_equal(bundle.files[0].name, "properties.csv");
        assert_int_equal(rename("game", "gone"), 0);
        const struct content *second = try_options((struct content_options){.bundle = &bundle});
        assert_non_null(second);
        assert_int_equal(second->fingerprint, first->fingerprint);
        content_free(first);
        assert_int_equal(rename("gone", "game"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(properties_and_statuses_give_what_they_say),
        IN_FOLDER(skills_players_scenes_and_scripts_give_what_they_say),
        IN_FOLDER(older_data_under_a_new_name_is_left_out_with_a_warning),
        IN_FOLDER(a_new_column_does_not_change_how_the_old_ones_are_read),
        IN_FOLDER(the_first_rules_read_none_of_it),
        IN_FOLDER(a_bundle_loads_the_same_without_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
