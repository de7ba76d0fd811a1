/* Which ground each kind of object blocks, and what it places. */
#include "both_formats.h"

#include <stdlib.h>

#define WALLS(tmx, json) OBJECTS("Collision", tmx, json)

static void a_rectangle_blocks_the_cells_whose_centres_it_covers(void **state)
{
    (void)state;
    assert_both_draw(WALLS("<object x='32' y='-50' width='64' height='82'/>",
                           "{'x':32,'y':-50,'width':64,'height':82}"),
                     ".##. .... ");
    write_both(2, 1, WALLS("<object x='9' width='32' height='32'/>", ""));
    assert_memory_equal(load_content("yard.tmx")->scenes[0].ground.blocked, "\0\1\1\0", 4);
}

static void a_rectangle_turns_clockwise_about_its_corner(void **state)
{
    (void)state;
    assert_both_draw(WALLS("<object x='64' width='96' height='32' rotation='90'/>",
                           "{'x':64,'width':96,'height':32,'rotation':90}"),
                     ".#. .#. .#. ... ");
    assert_both_draw(WALLS("<object x='8' y='-8' width='140' height='22' rotation='45'/>",
                           "{'x':8,'y':-8,'width':140,'height':22,'rotation':45}"),
                     "#... .#.. ..#. .... ");
}

static void a_polygon_may_be_concave_and_turned(void **state)
{
    (void)state;
    assert_both_draw(
        WALLS("<object x='96' rotation='90'><polygon points='0,0 96,0 96,96 64,96 64,32 "
              "0,32'/></object>",
              "{'x':96,'rotation':90,'polygon':[{'x':0,'y':0},{'x':96,'y':0},{'x':96,'y':96},"
              "{'x':64,'y':96},{'x':64,'y':32},{'x':0,'y':32}]}"),
        "..#. ..#. ###. ");
}

static void a_turned_ellipse_blocks_what_its_equation_says(void **state)
{
    (void)state;
    for (int degrees = 0; degrees < 360; degrees += 37) {
        char *tmx =
            format_text(TMX_OBJECTS("collide", "<object x='320' y='320' width='256' height='96' "
                                               "rotation='%d'><ellipse/></object>"),
                        degrees);
        char *json = format_text(JSON_OBJECTS("collide", "{'x':320,'y':320,'width':256,'height':96,"
                                                         "'rotation':%d,'ellipse':true}"),
                                 degrees);
        write_both(20, 20, (struct sketch){tmx, json});
        free(tmx);
        free(json);
        const struct ground *ground =
            &load_content(degrees % 2 ? "yard.tmx" : "yard.json")->scenes[0].ground;
        double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
        for (uint32_t cell = 0; cell < 40 * 40; cell++) {
            uint32_t column = cell % 40, row = cell / 40;
            double x = column * 0.5 - 9.75, y = row * 0.5 - 9.75;
            double along = (x * cosine + y * sine - 4) / 4,
                   across = (y * cosine - x * sine - 1.5) / 1.5;
            assert_int_equal(ground->blocked[cell], hypot(along, across) < 1);
        }
    }
}

static void a_polyline_is_a_thin_wall(void **state)
{
    (void)state;
    assert_both_draw(WALLS("<object y='20'><polyline points='0,0 84,0 84,64'/></object>",
                           "{'y':20,'polyline':[{'x':0,'y':0},{'x':84,'y':0},{'x':84,'y':64}]}"),
                     "###. ..#. ..#. ");
}

static void a_shape_that_blocks_nothing_gets_a_warning(void **state)
{
    (void)state;
    assert_both_draw(WALLS("<object width='4' height='32'/>", "{'width':4,'height':32}"), ".. ");
    assert_contains(last_report(), "this shape blocks nothing");
}

static void a_tile_object_stands_on_its_bottom_left_corner(void **state)
{
    (void)state;
    assert_both_draw(WALLS("<object gid='1' x='32' y='32' width='64' height='32'/>",
                           "{'gid':1,'x':32,'y':32,'width':64,'height':32}"),
                     ".##. .... ");
    assert_both_draw(WALLS("<object gid='1' x='32' width='64' height='32' rotation='90'/>",
                           "{'gid':1,'x':32,'width':64,'height':32,'rotation':90}"),
                     ".#. .#. ... ");
}

static void a_tile_object_takes_size_alignment_and_collision_from_its_tileset(void **state)
{
    (void)state;
    struct sketch sketch = {
        "<tileset firstgid='5' tilewidth='64' tileheight='32' objectalignment='topright'>"
        "<tileoffset x='0' y='32'/><tile id='1'><properties><property name='collides' "
        "value='true'/>"
        "</properties></tile></tileset>" TMX_OBJECTS(
            "trees", "<object gid='2147483654' x='96'/><object gid='5' x='64'/>"),
        "'tilesets':[{'firstgid':5,'tilewidth':64,'tileheight':32,'objectalignment':'topright',"
        "'tileoffset':{'x':0,'y':32},'tiles':[{'id':1,'properties':[{'name':'collides','value':"
        "true}]}]}]," JSON_OBJECTS("trees", "{'gid':2147483654,'x':96},{'gid':5,'x':64}"),
    };
    assert_both_draw(sketch, ".... .##. ");
}

static void a_class_may_be_written_as_type_or_class_and_others_are_counted(void **state)
{
    (void)state;
    write_file("monsters.csv", "name\nrat\n");
    assert_both_draw(
        WALLS(
            "<object type='Spawn' width='32' height='32'/><object class='monster' name='den' "
            "x='40' y='8'>"
            "<properties><property name='monster' value='Rat'/><property name='count' "
            "value='4'/></properties></object>"
            "<object type='chest'/><object width='64' height='32'><text>Hi</text></object>",
            "{'class':'spawn','width':32,'height':32},{'type':'monster','name':'rat','x':40,'y':8,"
            "'properties':{'count':'4'}},{'type':'chest'},{'width':64,'height':32,'text':{}}"),
        ".. ");
    assert_contains(last_report(), "skipped 2 objects");
    const struct scene_plan *scene = load_content("yard.json")->scenes;
    assert_int_equal(scene->camps[0].count, 4);
    assert_near(scene->camps[0].area.lower.x, 1.25, 0);
    assert_near(scene->spawns[0].upper.x, 1, 0);
}

static void a_lone_map_skips_what_the_tables_lack(void **state)
{
    (void)state;
    assert_both_draw(OBJECTS("things",
                             "<object type='monster' name='orc'/><object type='npc' name='Bo'/>"
                             "<object type='portal' name='moon'/>",
                             "{'type':'monster','name':'orc'},{'type':'npc','name':'Bo'},"
                             "{'type':'portal','name':'moon'}"),
                     ".. ");
    assert_contains(last_report(), "warning: skipped this monster, since the monster \"orc\"");
    assert_contains(last_report(), "warning: skipped this npc");
    assert_contains(last_report(), "warning: skipped this portal");
}

static void with_no_spawn_players_start_on_free_ground_near_the_centre(void **state)
{
    (void)state;
    write_both(40, 40, WALLS("<object x='0' width='704' height='1280'/>", ""));
    struct area spawn = load_content("yard.tmx")->scenes[0].spawns[0];
    assert_true(spawn.lower.x >= 22 && spawn.upper.x < 30);
    assert_near(spawn.lower.y, 20, 4);
}

static void a_capsule_has_round_ends(void **state)
{
    (void)state;

    assert_both_draw(WALLS("<object x='8' y='8' width='192' height='128'><capsule/></object>",
                           "{'x':8,'y':8,'width':192,'height':128,'capsule':true}"),
                     ".####. ###### ###### .####. ");
    assert_both_draw(WALLS("<object x='8' y='8' width='128' height='192'><capsule/></object>",
                           "{'x':8,'y':8,'width':128,'height':192,'capsule':true}"),
                     ".##. #### #### #### #### .##. ");
}

static void a_tile_from_a_collection_of_images_has_its_own_size(void **state)
{
    (void)state;
    struct sketch sketch = {
        "<tileset firstgid='1' tilewidth='96' tileheight='96'><tile id='0'><image width='32' "
        "height='64'/></tile></tileset>" TMX_OBJECTS("collision", "<object gid='1' y='96'/>"),
        "'tilesets':[{'firstgid':1,'tilewidth':96,'tileheight':96,'tiles':[{'id':0,'image':'a.png',"
        "'imagewidth':32,'imageheight':64}]}]," JSON_OBJECTS("collision", "{'gid':1,'y':96}"),
    };
    assert_both_draw(sketch, ".... #... #... ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_rectangle_blocks_the_cells_whose_centres_it_covers),
        IN_FOLDER(a_rectangle_turns_clockwise_about_its_corner),
        IN_FOLDER(a_polygon_may_be_concave_and_turned),
        IN_FOLDER(a_turned_ellipse_blocks_what_its_equation_says),
        IN_FOLDER(a_polyline_is_a_thin_wall),
        IN_FOLDER(a_shape_that_blocks_nothing_gets_a_warning),
        IN_FOLDER(a_tile_object_stands_on_its_bottom_left_corner),
        IN_FOLDER(a_tile_object_takes_size_alignment_and_collision_from_its_tileset),
        IN_FOLDER(a_class_may_be_written_as_type_or_class_and_others_are_counted),
        IN_FOLDER(a_lone_map_skips_what_the_tables_lack),
        IN_FOLDER(with_no_spawn_players_start_on_free_ground_near_the_centre),
        IN_FOLDER(a_capsule_has_round_ends),
        IN_FOLDER(a_tile_from_a_collection_of_images_has_its_own_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
