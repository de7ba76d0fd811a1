/* Which tiles block, how large a map may be, and what keeps out of sealed rooms. */
#include "both_formats.h"

#include <nav/placing.h>

static const struct content *load_by_first_rules(const char *map)
{
    const struct content *content =
        try_options((struct content_options){.map_path = map, .rules_version = 1});
    assert_non_null(content);
    return content;
}

static void a_tile_property_named_collision_blocks(void **state)
{
    (void)state;
    assert_ground(load_content(INPUTS "tile_property_collision.tmx"), "..## .... ");
    assert_ground(load_by_first_rules(INPUTS "tile_property_collision.tmx"), ".... .... ");
}

static void a_tile_map_with_no_walls_names_its_layers_and_properties(void **state)
{
    (void)state;
    write_both(
        1, 1,
        (struct sketch){"<tileset firstgid='1'><tile id='0'><properties><property name='solid' "
                        "value='true'/></properties></tile></tileset>"
                        "<layer name='Houses'><data encoding='csv'>1</data></layer>",
                        ""});
    load_content("yard.tmx");
    assert_contains(last_report(),
                    "the map has no walls. If they are on one of its layers (\"Houses\")");
    assert_contains(last_report(), "if a tile property marks them (\"solid\")");
}

static void a_big_tile_blocks_where_tiled_draws_it(void **state)
{
    (void)state;
    assert_ground(load_content(INPUTS "big_tile.tmx"),
                  "...... .###.. .###.. .###.. ...... ...... ");
    assert_ground(load_by_first_rules(INPUTS "big_tile.tmx"),
                  "...... ...... ...... .#.... ...... ...... ");
    assert_both_draw(
        (struct sketch){
            "<tileset firstgid='1' tilewidth='32' tileheight='64'/><layer "
            "name='collision'><data encoding='csv'>0,0,0,0,1,0,536870913,0</data></layer>",
            "'tilesets':[{'firstgid':1,'tilewidth':32,'tileheight':64}],'layers':[{"
            "'type':'tilelayer','name':'collision','data':[0,0,0,0,1,0,536870913,0]}]"},
        "#... #.## ");
}

static void a_folder_that_the_new_walls_would_break_keeps_the_old(void **state)
{
    (void)state;
    write_file("scenes.csv", "name,map\nyard,yard.tmx");
    write_both(3, 2,
               (struct sketch){
                   "<tileset firstgid='1' tilewidth='64' tileheight='64'/><layer "
                   "name='collision'><data encoding='csv'>0,0,0,1,0,0</data></layer>" TMX_OBJECTS(
                       "a", "<object name='door' type='spawn' x='48' y='16'/>"),
                   ""});
    assert_ground(load_content(NULL), "... #.. ");
    assert_contains(last_report(), "big tiles block only their own square");
    assert_contains(last_report(), "spawn \"door\" is inside a wall");
    assert_refused(try_options((struct content_options){.is_strict = true}), "inside a wall");
}

static void another_games_spawn_in_a_wall_is_skipped(void **state)
{
    (void)state;
    assert_int_equal(load_content(INPUTS "spawn_means_monsters.tmx")->scenes[0].spawn_count, 1);
    assert_contains(last_report(), "warning: skipped the spawn \"wolf\"");
}

static void a_map_of_16_km_gets_larger_cells_and_keeps_its_thin_walls(void **state)
{
    (void)state;
    write_both(16000, 16000,
               OBJECTS("collision", "<object x='3200' y='3204' width='320' height='8'/>", ""));
    const struct ground *ground = &load_content("yard.tmx")->scenes[0].ground;
    assert_contains(last_report(), "cells of 2 m");
    assert_near(ground->width_m, 16000, 0);
    for (int x = 100; x < 110; x++)
        assert_false(ground_is_free(ground, (struct vec2){(float)x, 100.25F}));
    assert_true(ground_is_free(ground, (struct vec2){15999, 15999}));
}

/* A room from 4 to 6 m, with no door, in the middle of areas that cover the whole map. */
static void nothing_is_placed_in_a_sealed_room(void **state)
{
    (void)state;
    write_file("monsters.csv", "name\nmole");
    write_file("npcs.csv", "name\nsage");
    write_both(
        10, 10,
        (struct sketch){
            TMX_OBJECTS(
                "collision",
                "<object x='120' y='120'><polyline points='0,0 80,0 80,80 0,80 0,0'/></object>")
                TMX_OBJECTS("a", "<object name='mole' type='monster' width='320' height='320'/>"
                                 "<object name='sage' type='npc' width='320' height='320'/>"),
            ""});
    const struct scene_plan *scene = load_content("yard.tmx")->scenes;
    assert_contains(last_report(), "walls cut monster \"mole\" into parts");
    struct nav_map *nav = nav_map_create(&scene->ground, NULL, 0);
    struct vec2 outside = {1, 1};
    assert_false(nav_map_connects(nav, outside, (struct vec2){5, 5}));
    assert_true(nav_map_connects(nav, outside, scene->npcs[0].route[0]));

    struct area camp = scene->camps[0].area;
    uint32_t island = nav_map_main_island(nav, camp).island;
    struct rng rng = rng_seeded(1, 0);
    for (int i = 0; i < 500; i++)
        assert_true(nav_map_connects(nav, outside,
                                     nav_pick_on_island(nav, &scene->ground, camp, island, &rng)));
    nav_map_destroy(nav);
    assert_near(load_by_first_rules("yard.tmx")->scenes[0].npcs[0].route[0].x, 5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_tile_property_named_collision_blocks),
        IN_FOLDER(a_tile_map_with_no_walls_names_its_layers_and_properties),
        IN_FOLDER(a_big_tile_blocks_where_tiled_draws_it),
        IN_FOLDER(a_folder_that_the_new_walls_would_break_keeps_the_old),
        IN_FOLDER(another_games_spawn_in_a_wall_is_skipped),
        IN_FOLDER(a_map_of_16_km_gets_larger_cells_and_keeps_its_thin_walls),
        IN_FOLDER(nothing_is_placed_in_a_sealed_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
