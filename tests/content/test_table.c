/* Cells, headers and rows, seen through the content's tables. */
#include "folder.h"

#include <unistd.h>

#include <formats/table.h>

static const struct content *try_table(const char *file, const char *text)
{
    write_file("scenes.csv", "name,width,height\nyard,10,10\n");
    write_file(file, "%s", text);
    return try_content(NULL);
}

static const struct content *load_table(const char *file, const char *text)
{
    try_table(file, text);
    return load_content(NULL);
}

static void numbers_are_read_as_their_writer_meant_them(void **state)
{
    (void)state;
    static const struct {
        const char *table;
        double range_m;
    } cases[] = {
        {"name,range\na,1.250", 1.25},
        {"name;range\na;1,250", 1.25},
        {"name\trange\na\t1.250", 1.25},
        {"name;range\na;1.250\nb;0.5", 1.25},
        {"name;range\na;1.250\nb;0,5", 1250},
        {"name\trange\na\t1,250\nb\t2,5", 1.25},
        {"name,range\na,\"1,250\"\nb,2.5", 1250},
        {"name,range\na,\"1,250.5\"", 1250.5},
        {"name;range\na;1.250,5", 1250.5},
        {"name;range\na;1\xe2\x80\xaf"
         "250,5",
         1250.5},
        {"name;range\na;1'250.5", 1250.5},
        {"name;range\na;1,25E+02", 125},
        {"name,range\na,１２．５", 12.5},
        {"name,range\na,+.5 m", 0.5},
        {"name,Range (m)\na,3", 3},
        {"name,range（米）\na,3", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(load_table("skills.csv", cases[i].table)->skills[0].range_m, cases[i].range_m,
                    0);
}

static void a_whole_number_may_have_grouping_or_empty_decimals(void **state)
{
    (void)state;
    static const char *const tables[] = {"name,hp\na,\"1,500\"", "name;hp\na;1.500",
                                         "name,hp\na,1500.0", "name;hp\na;1 500"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_int_equal(load_table("monsters.csv", tables[i])->monsters[0].hp, 1500);
}

static void what_cannot_be_read_for_sure_is_refused_with_its_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name;range\na;1.250", ":2:2: range is \"1.250\", which may mean 1.25 or 1250"},
        {"name\trange\na\t1,250", "may mean 1.25 or 1250"},
        {"name;range\na;1,250\nb;0.5\nc;0,5", "may mean 1.25 or 1250"},
        {"name,range\na,1.2.3", "not a number"},
        {"name,range\na,1.250.5", "not a number"},
        {"name,range\na,NaN", "not a number"},
        {"name,range\na,1e999", "not a number"},
        {"name,range\na,0x10", "not a number"},
        {"name,range\na,--1", "not a number"},
        {"name,range\na,#DIV/0!", "not a number"},
        {"name,range\na,3 ft", "not a number of m"},
        {"name,damage\na,2.5", "must be a whole number"},
        {"name,range\na,2,5", ":2:3: the row has 3 cells and the header 2"},
        {"name,range,damage\na,1,1\nb,2,5,", ":3:4: the row has 4 cells"},
        {"name,notes\na,\"two\nlines\"\nb,\"5\" blade", ":4:2: a quote is out of place"},
        {"name,notes\na,\"open\nb,\n", ":2:2: a quote opens here and never closes"},
        {"name,range\n,3", ":2:1: name is empty"},
        {"name,range,RANGE\n", ":1:3: a second column \"range\""},
        {"range,damage\n1,2", "the header has no column \"name\""},
        {"slash,single,3", "the table has no header"},
        {"name,cooldown\n", "did you mean \"cooldown_ms\""},
        {"name,Windup (s)\n", "did you mean \"windup_ms\""},
        {"name,range (ft)\n", "did you mean \"range\""},
        {"name,range\n-,cm\n", "range is \"cm\""},
        {"", "the file is empty"},
        {"PK\x03\x04\x9c", "If this is a workbook"},
        {"\xff\xfe\x41", "UTF-16 is damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(try_table("skills.csv", cases[i][0]), cases[i][1]);
}

static void what_is_ignored_or_suspect_gets_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name,dmg,notes\na,1,", ":1:1: warning: ignoring the columns: dmg, notes"},
        {"name,damage,damages\na,1,2", "ignoring the columns: damages"},
        {"b,1,2\nname,range,damage\na,1,2", ":1:1: warning: ignoring this row, which is above"},
        {"name,range,damage\nstring,(m),int\na,1,2", ":2:1: warning: ignoring this row"},
        {"name,damage\nTotal,3", "remove the row if it sums the others"},
        {"name,shape\na,circle", "has no radius"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(load_table("skills.csv", cases[i][0])->skill_count, 1);
        assert_contains(last_report(), cases[i][1]);
    }
}

static void empty_cells_and_missing_tables_take_defaults(void **state)
{
    (void)state;
    const struct content *content = load_table("monsters.csv", "name,hp,speed\nrat\n");
    assert_string_equal(last_report(), "");
    assert_int_equal(content->skill_count + content->npc_count, 0);
    assert_int_equal(content->monsters[0].hp, 100);
    assert_near(content->monsters[0].speed_m_s, 5, 0);

    const struct scene_plan *scene = &content->scenes[0];
    assert_memory_equal(&scene->view, &((struct view_radii){{30, 60, 80}, 3, 5}),
                        sizeof scene->view);
    assert_string_equal(scene->aoi_index, "grid");
    assert_false(scene->pvp);
    assert_near(scene->spawns[0].upper.x - scene->spawns[0].lower.x, 10, 0);
}

static void a_tables_file_name_may_be_in_any_case(void **state)
{
    (void)state;
    assert_int_equal(load_table("Skills.CSV", "name\na")->skill_count, 1);
}

static void a_monsters_skills_may_be_listed_in_any_way(void **state)
{
    (void)state;
    static const char *const lists[] = {"bite;fire ball", "\"Bite, Fire Ball\"", "bite | fire ball",
                                        "bite，fire ball"};
    write_file("skills.csv", "name\nfire ball\nbite\n");
    write_file("scenes.csv", "name,width,height\nyard,10,10\n");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        write_file("monsters.csv", "name,skills\nimp,%s", lists[i]);
        const struct monster_type *imp = load_content(NULL)->monsters;
        assert_int_equal(imp->skill_count, 2);
        assert_string_equal(imp->skills[1]->name, "fire ball");
    }
}

static const struct content *try_view(const char *view)
{
    write_file("scenes.csv", "name;width;height;view;pvp\nyard;10;10;\"%s\";TRUE\n", view);
    return try_content(NULL);
}

static void view_radii_may_be_listed_in_any_clear_way(void **state)
{
    (void)state;
    static const char *const lists[] = {"7 20 30",   "7,20,30",       "7, 20, 30",  "7/20/30",
                                        "7,0;20;30", "7 m 20 m 30 m", "[7, 20, 30]"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const struct content *content = try_view(lists[i]);
        assert_non_null(content);
        assert_memory_equal(content->scenes[0].view.radii_m, ((float[]){7, 20, 30}),
                            3 * sizeof(float));
        assert_true(content->scenes[0].pvp);
    }
    assert_refused(try_view("30,60"), "may be one radius or two");
    assert_refused(try_view("60,30"), "may be one radius or two");
    assert_refused(try_view("60 30"), "nearest first");
    assert_refused(try_view("1 2 3 4"), "up to 3 radii");
}

static void a_table_has_limits(void **state)
{
    (void)state;
    try_table("skills.csv", "");
    assert_int_equal(truncate("skills.csv", (64 << 20) + 1), 0);
    assert_refused(try_content(NULL), "larger than the limit of 64 MiB");

    write_repeated("skills.csv", "name\n", "a", MAX_TABLE_ROW_BYTES + 1, "");
    assert_refused(try_content(NULL), ":2:1: the row is longer than the limit");
    write_repeated("skills.csv", "name\n", "a", MAX_CONTENT_NAME_BYTES + 1, "");
    assert_refused(try_content(NULL), "65 bytes long, and the limit is 64");

    FILE *stream = fopen("skills.csv", "we");
    assert_non_null(stream);
    fputs("name\n", stream);
    for (int row = 0; row < 65536; row++)
        fprintf(stream, "%d\n", row);
    fclose(stream);
    assert_refused(try_content(NULL), ":65537:1: the table has more than the limit of 65535 rows");
}

static void a_heading_near_one_of_ours_may_be_the_users_own(void **state)
{
    (void)state;

    load_table("monsters.csv", "name,Loot,seed\nrat,tail,7");
    assert_contains(last_report(),
                    ":1:2: warning: unknown column \"Loot\": did you mean \"look\"?");
}

static void defence_may_be_spelt_the_american_way(void **state)
{
    (void)state;

    assert_int_equal(load_table("monsters.csv", "name,Defense\nrat,3")->monsters[0].defence, 3);
}

static void a_round_thousand_is_never_read_as_one(void **state)
{
    (void)state;

    static const char *const unclear[] = {"name\thp\na\t1.000", "name;hp\na;1,000",
                                          "name,hp\na,1.000"};
    for (size_t i = 0; i < COUNT_OF(unclear); i++)
        assert_refused(try_table("monsters.csv", unclear[i]), "may mean 1 or 1000");
    assert_int_equal(load_table("monsters.csv", "name,hp,speed\na,1.000,2.500")->monsters[0].hp, 1);
    assert_int_equal(load_table("monsters.csv", "name\thp\tspeed\na\t1.000\t2,5")->monsters[0].hp,
                     1000);
}

static void what_programs_write_for_no_value_is_an_empty_cell(void **state)
{
    (void)state;

    const struct monster_type *rat =
        load_table("monsters.csv", "name,hp,speed,aggro\nNA,NA,NULL,\\N")->monsters;
    assert_string_equal(rat->name, "NA");
    assert_int_equal(rat->hp, 100);
    assert_near(rat->speed_m_s, 5, 0);
}

static void a_flag_may_have_become_a_float(void **state)
{
    (void)state;

    const struct content *content =
        load_table("scenes.csv", "name,width,height,pvp\na,9,9,1.0\nb,9,9,0.0");
    assert_true(content->scenes[0].pvp);
    assert_false(content->scenes[1].pvp);
}

static void a_table_saved_under_another_name_is_pointed_out(void **state)
{
    (void)state;

    assert_int_equal(load_table("Game - Skills.csv", "name\na")->skill_count, 0);
    assert_contains(last_report(), "Game - Skills.csv: warning: this is not read");
    load_table("skills.csv", "name\na");
    assert_string_equal(last_report(), "");
}

static void a_heading_may_be_wrapped_over_lines(void **state)
{
    (void)state;
    const struct content *content =
        try_options((struct content_options){.data_folder = INPUTS "wrapped_heading"});
    assert_non_null(content);
    assert_near(content->skills[0].range_m, 5, 0);
    assert_int_equal(content->skills[0].cooldown_ms, 100);
}

static void a_quote_inside_a_cell_is_text(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"name\tgreeting\r\na\tThey call me \"Anvil\" here\r\n", "They call me \"Anvil\" here"},
        {"name\tgreeting\na\t\"Anvil\" is my \"name\"\nb\t\"x\"", "\"Anvil\" is my \"name\""},
        {"name,greeting\n\"a,b\",A 5\" blade", "A 5\" blade"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(load_table("npcs.csv", cases[i][0])->npcs[0].greeting, cases[i][1]);
}

static void a_default_in_place_of_an_unknown_heading_is_pointed_out(void **state)
{
    (void)state;
    assert_int_equal(load_table("monsters.csv", "name,health\nimp,10")->monsters[0].hp, 100);
    assert_contains(last_report(), "the column \"hp\" is missing, and was taken as 100");
}

static void a_duration_that_does_nothing_is_pointed_out(void **state)
{
    (void)state;
    load_table("skills.csv", "name,damage,duration_ms\npoison,5,3000");
    assert_contains(last_report(), "\"poison\" has a duration_ms, which does nothing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(numbers_are_read_as_their_writer_meant_them),
        IN_FOLDER(a_whole_number_may_have_grouping_or_empty_decimals),
        IN_FOLDER(what_cannot_be_read_for_sure_is_refused_with_its_place),
        IN_FOLDER(what_is_ignored_or_suspect_gets_a_warning),
        IN_FOLDER(empty_cells_and_missing_tables_take_defaults),
        IN_FOLDER(a_tables_file_name_may_be_in_any_case),
        IN_FOLDER(a_monsters_skills_may_be_listed_in_any_way),
        IN_FOLDER(view_radii_may_be_listed_in_any_clear_way),
        IN_FOLDER(a_table_has_limits),
        IN_FOLDER(a_heading_near_one_of_ours_may_be_the_users_own),
        IN_FOLDER(defence_may_be_spelt_the_american_way),
        IN_FOLDER(a_round_thousand_is_never_read_as_one),
        IN_FOLDER(what_programs_write_for_no_value_is_an_empty_cell),
        IN_FOLDER(a_flag_may_have_become_a_float),
        IN_FOLDER(a_table_saved_under_another_name_is_pointed_out),
        IN_FOLDER(a_heading_may_be_wrapped_over_lines),
        IN_FOLDER(a_quote_inside_a_cell_is_text),
        IN_FOLDER(a_default_in_place_of_an_unknown_heading_is_pointed_out),
        IN_FOLDER(a_duration_that_does_nothing_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
