/* Layers, tilesets and encodings, and the maps that are refused. */
#include "both_formats.h"

#include <sys/stat.h>
#include <unistd.h>

#define TMX_TILES(attributes, tiles)                                                               \
    "<layer " attributes "><data encoding='csv'>" tiles "</data></layer>"
#define JSON_TILES(members, tiles) "{'type':'tilelayer'," members ",'data':[" tiles "]}"

/* Tiled 1.8.2 wrote each of these from one map. */
static void tileds_own_exports_all_load_the_same(void **state)
{
    (void)state;
    static const char *const exports[] = {
        "csv.tmx",   "xml.tmx",      "base64.tmx",   "zlib.tmx",      "gzip.tmx",
        "zstd.tmx",  "infinite.tmx", "embedded.tmx", "csv.json",      "base64.json",
        "zlib.json", "gzip.json",    "zstd.json",    "infinite.json", "embedded.json"};
    write_file("monsters.csv", "name\nrat\n");
    write_file("npcs.csv", "name\nrat\n");
    copy_fixture("props.tsx", "props.tsx");
    copy_fixture("nest.tx", "nest.tx");
    uint64_t first_fingerprint = 0;
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        copy_fixture(exports[i], "yard");
        const struct content *content = load_content("yard");
        assert_string_equal(last_report(), "");
        assert_ground(content, "#........#...#...# "
                               "...##.....#..#.... "
                               ".................. "
                               ".................. "
                               "..............#... "
                               "..............#..# ");
        assert_int_equal(content->scenes[0].camps[0].count, 3);
        assert_int_equal(content->scenes[0].npcs[0].route_count, 2);
        assert_near(content->scenes[0].portals[0].arrival.y, 4.5, 0);
        first_fingerprint = i ? first_fingerprint : content->fingerprint;
        assert_int_equal(content->fingerprint, first_fingerprint);
    }
}

static void groups_hand_down_their_offsets_and_collision(void **state)
{
    (void)state;
    struct sketch sketch = {
        "<group name='My COLLIDERS' offsetx='32'><group offsety='32' visible='0'>" TMX_TILES(
            "name='a' offsetx='32'",
            "7,0,0,0,0,0") "</group></group>" TMX_TILES("name='floor'",
                                                        "1,1,1,1,1,1") "<imagelayer name='sky'/>",
        "'layers':[{'type':'group','name':'My COLLIDERS','offsetx':32,'layers':[{'type':'group',"
        "'offsety':32,'visible':false,'layers':[" JSON_TILES(
            "'name':'a','offsetx':32",
            "7,0,0,0,0,0") "]}]}," JSON_TILES("'name':'floor'",
                                              "1,1,1,1,1,1") ",{'type':'imagelayer'}]",
    };
    assert_both_draw(sketch, "... ..# ");
}

static void old_properties_give_the_scale_and_the_colliding_tiles(void **state)
{
    (void)state;
    write_both(
        2, 1,
        (struct sketch){
            "<properties><property name='pixels_per_metre' value='16'/></properties><tileset "
            "firstgid='3'>"
            "<tile id='1'><properties><property name='collides' "
            "value='true'/></properties></tile></tileset>" TMX_TILES("name='a'", "3,1073741828"),
            "'properties':{'pixels_per_metre':'16'},'tilesets':[{'firstgid':3,'tileproperties':"
            "{'0':{'collides':'false'},'1':{'collides':'true'}}}],'layers':[" JSON_TILES(
                "'name':'a'", "3,1073741828") "]"});
    assert_ground(load_content("yard.tmx"), "..## ..## ");
    assert_ground(load_content("yard.json"), "..## ..## ");
}

static void a_tileset_in_either_format_may_be_in_another_folder(void **state)
{
    (void)state;
    assert_int_equal(mkdir("art", 0700), 0);
    copy_fixture("props.tsj", "art/props.tsj");
    copy_fixture("props.tsx", "art/props.tsx");
    struct sketch sketch = {
        "<tileset firstgid='11' source='art/props.tsj'/>" TMX_TILES("name='a'", "3,13"),
        "'tilesets':[{'firstgid':11,'source':'art\\\\props.tsx'}],'layers':[" JSON_TILES(
            "'name':'a'", "3,13") "]",
    };
    assert_both_draw(sketch, ".# ");
    assert_int_equal(unlink("art/props.tsj") + unlink("art/props.tsx"), 0);
    assert_both_refused(2, 1, sketch, "No such file or directory); put it in place, or embed it");
}

static void an_infinite_map_starts_at_the_top_left_of_what_is_drawn(void **state)
{
    (void)state;
    write_markup("yard.tmx",
                 "<map orientation='orthogonal' infinite='1' width='99' height='99' tilewidth='32' "
                 "tileheight='32'>"
                 "<layer name='collision'><data encoding='csv'><chunk x='-4' y='-1' width='2' "
                 "height='1'>0,1</chunk>"
                 "<chunk x='0' y='0' width='2' "
                 "height='1'>1,0</chunk></data></layer><layer><data/></layer>" TMX_OBJECTS(
                     "a", "<object type='spawn' x='-48' y='16'/>") "</map>");
    write_markup(
        "yard.json",
        "{'infinite':true,'width':0,'height':0,'tilewidth':32,'tileheight':32,'layers':[{'type':"
        "'tilelayer','name':'collision','chunks':[{'x':-4,'y':-1,'width':2,'height':1,'data':[0,1]}"
        ","
        "{'x':0,'y':0,'width':2,'height':1,'data':[1,0]}]}]}");
    assert_ground(load_content("yard.json"), "#... ...# ");
    assert_ground(load_content("yard.tmx"), "#... ...# ");
    assert_near(load_content("yard.tmx")->scenes[0].spawns[0].lower.x, 1.5, 0);
}

static void cells_line_up_with_tiles_of_any_size(void **state)
{
    (void)state;
    write_markup("yard.tmx", "<map width='4' height='2' tilewidth='24' tileheight='24'>" TMX_TILES(
                                 "name='collision'", "0,1,0,0,0,0,0,0") "</map>");
    const struct ground *ground = &load_content("yard.tmx")->scenes[0].ground;
    assert_near(ground->cell_m, 0.375, 0);
    assert_true(ground_is_free(ground, (struct vec2){0.74F, 0.1F}));
    assert_false(ground_is_free(ground, (struct vec2){0.76F, 0.1F}));
}

static void other_orientations_are_refused_by_name(void **state)
{
    (void)state;
    static const char *const names[] = {"isometric", "staggered", "hexagonal"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_markup("yard.tmx", "<map orientation='%s'/>", names[i]);
        write_markup("yard.json", "{'orientation':'%s'}", names[i]);
        assert_refused(try_content("yard.tmx"), names[i]);
        assert_refused(try_content("yard.json"), names[i]);
    }
}

#define PACKED(compression, data)                                                                  \
    {                                                                                              \
        "<layer name='a'><data encoding='base64' compression='" compression "'>" data              \
        "</data></layer>",                                                                         \
            "'layers':[{'type':'tilelayer','name':'a','encoding':'base64','compression':"          \
            "'" compression "','data':'" data "'}]"                                                \
    }

static void damaged_layers_are_refused(void **state)
{
    (void)state;
    static const struct {
        struct sketch sketch;
        const char *cause;
    } cases[] = {
        {{TMX_TILES("name='a'", "1"), "'layers':[" JSON_TILES("'name':'a'", "1") "]"},
         "layer \"a\": it has 1 tiles, but its size calls for 2"},
        {{TMX_TILES("", "1,4294967296"), "'layers':[" JSON_TILES("'name':''", "1,4294967296") "]"},
         "tile 2 is not a tile id"},
        {{TMX_TILES("", "1,-1"), "'layers':[" JSON_TILES("'name':''", "1,-1") "]"}, "tile id"},
        {PACKED("", "!!"), "not valid base64"},
        {PACKED("", "AAAAAA=="), "is not the 2 tiles"},
        {PACKED("zlib", "eJxjYBgFgxEAAAGQAAE="), "is not the 2 tiles"},
        {PACKED("zstd", "AAAA"), "damaged"},
        {PACKED("lzma", ""), "its compression is \"lzma\""},
        {{TMX_TILES("name='collide'", "1,1"),
          "'layers':[" JSON_TILES("'name':'collide'", "1,1") "]"},
         "the whole map is blocked"},
        {{TMX_OBJECTS("a", "<object x='1,5'/>"), JSON_OBJECTS("a", "{'x':null}")},
         "x must be a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_both_refused(2, 1, cases[i].sketch, cases[i].cause);
}

static void what_is_no_map_is_refused_with_its_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'data':[1,\n2],\n 'é' ?}", "yard:3:6: this is not valid JSON"},
        {"<map>\n<layer></map>", "yard:2:10: this is not valid XML"},
        {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "the DOCTYPE has declarations"},
        {"<html/>", "not a Tiled map"},
        {"{'name':'package'}", "not a Tiled map"},
        {"name,map", "neither XML nor a JSON object"},
        {"<map orientation='orthogonal' width='1' height='1'/>",
         "tilewidth must be a whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_markup("yard", "%s", cases[i][0]);
        assert_refused(try_content("yard"), cases[i][1]);
    }
}

static void a_map_has_limits(void **state)
{
    (void)state;
    assert_both_refused(16001, 1, OBJECTS("a", "", ""), "each side must be from 1 to 16000 m");
    assert_both_refused(
        2, 2,
        (struct sketch){TMX_TILES("width='40000' height='40000'", "1"),
                        "'layers':[" JSON_TILES("'width':40000,'height':40000", "1") "]"},
        "claims 40000 x 40000 tiles");

    write_repeated("yard", "<map>", "<group>", 200, "");
    assert_refused(try_content("yard"), "deeper than the limit of 128 levels");
    write_repeated("yard", "{'a':", "[", 200, "");
    assert_refused(try_content("yard"), "deeper than the limit of 128 levels");
    write_repeated("yard", "{'a':[", "0,", 2000000, "0]}");
    assert_refused(try_content("yard"), "more than the limit of 2000000 values");
    write_repeated("yard", "{'a':[", "{},", 400000, "{}]}");
    assert_refused(try_content("yard"), "more than the limit of 2000000 values");
    assert_int_equal(truncate("yard", (256 << 20) + 1), 0);
    assert_refused(try_content("yard"), "larger than the limit of 256 MiB");
}

static void a_map_and_its_tilesets_share_one_limit_on_values(void **state)
{
    (void)state;

    write_repeated("art", "{'tilewidth':32,'a':[", "null,", 1100000, "0]}");
    write_both(2, 1,
               (struct sketch){
                   "<tileset firstgid='1' source='art'/>",
                   "'tilesets':[{'firstgid':1,'source':'art'},{'firstgid':2,'source':'./art'}]"});
    load_content("yard.tmx");
    assert_refused(try_content("yard.json"), "more than the limit of 2000000 values");
}

static void a_property_may_be_named_with_any_spacing(void **state)
{
    (void)state;

    write_both(
        2, 1,
        (struct sketch){"<properties><property name='Pixels per metre ' value='16'/></properties>",
                        "'properties':{'pixelsPerMeter':16}"});
    assert_near(load_content("yard.tmx")->scenes[0].ground.width_m, 4, 0);
    assert_near(load_content("yard.json")->scenes[0].ground.width_m, 4, 0);
}

static void what_was_meant_to_count_and_does_not_gets_a_warning(void **state)
{
    (void)state;

    static const struct {
        struct sketch sketch;
        const char *warning;
    } cases[] = {
        {{"<tileset firstgid='1'><tile id='0'><objectgroup><object width='9' "
          "height='9'/></objectgroup></tile></tileset>",
          "'tilesets':[{'firstgid':1,'tiles':[{'id':0,'objectgroup':{'objects':[{'width':9,'height'"
          ":9}]}}]}]"},
         "collision editor are not read"},
        {{"<tileset firstgid='1'><tile><objectgroup><object/></objectgroup></tile></tileset>",
          "'tilesets':[{'firstgid':1,'tiles':{'0':{'objectgroup':{'objects':[{}]}}}}]"},
         "collision editor are not read"},
        {{"<tileset firstgid='1'><tile id='0'><properties><property name='colides' "
          "value='true'/></properties></tile></tileset>",
          "'tilesets':[{'firstgid':1,'tileproperties':{'0':{'colides':true}}}]"},
         "unknown property \"colides\": did you mean \"collides\"?"},
        {{"<properties><property name='pixel_per_metre' value='16'/></properties>",
          "'properties':[{'name':'pixel_per_metre','value':16}]"},
         "did you mean \"pixels_per_metre\"?"},
        {OBJECTS("a",
                 "<object type='monster'><properties><property name='cuont' "
                 "value='5'/></properties></object>",
                 "{'type':'monster','properties':{'cuont':5}}"),
         "did you mean \"count\"?"},
        {{"<objectgroup name='walls'><properties><property name='collides' "
          "value='true'/></properties></objectgroup>",
          "'layers':[{'type':'objectgroup','name':'walls','properties':{'collides':true}}]"},
         "put \"collision\" in its name"},
        {{"<group name='walls' class='Collision'/>",
          "'layers':[{'type':'group','name':'walls','class':'Collision'}]"},
         "put \"collision\" in its name"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_both(2, 1, cases[i].sketch);
        load_content("yard.tmx");
        assert_contains(last_report(), cases[i].warning);
        load_content("yard.json");
        assert_contains(last_report(), cases[i].warning);
    }
}

static void a_tmx_of_several_megabytes_is_read_to_its_end(void **state)
{
    (void)state;
    write_repeated("yard",
                   "<map width='2' height='1' tilewidth='32' tileheight='32'><layer "
                   "name='collision'><data encoding='csv'>0,",
                   "        ", 1100000, "1</data></layer></map>");
    assert_ground(load_content("yard"), ".# ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(tileds_own_exports_all_load_the_same),
        IN_FOLDER(groups_hand_down_their_offsets_and_collision),
        IN_FOLDER(old_properties_give_the_scale_and_the_colliding_tiles),
        IN_FOLDER(a_tileset_in_either_format_may_be_in_another_folder),
        IN_FOLDER(an_infinite_map_starts_at_the_top_left_of_what_is_drawn),
        IN_FOLDER(cells_line_up_with_tiles_of_any_size),
        IN_FOLDER(other_orientations_are_refused_by_name),
        IN_FOLDER(damaged_layers_are_refused),
        IN_FOLDER(what_is_no_map_is_refused_with_its_place),
        IN_FOLDER(a_map_has_limits),
        IN_FOLDER(a_map_and_its_tilesets_share_one_limit_on_values),
        IN_FOLDER(a_property_may_be_named_with_any_spacing),
        IN_FOLDER(what_was_meant_to_count_and_does_not_gets_a_warning),
        IN_FOLDER(a_tmx_of_several_megabytes_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
