/* Maps that the tests draw, with cells of half a metre, and walks across them. */
#pragma once

#include <nav/path_finder.h>

struct test_map {
    struct ground ground;
    uint8_t *cells;
    struct area *portals;
    struct nav_map *nav; /* from test_map_finish() on */
};

/* Without a wall, it stays open ground that has no cells. */
void test_map_begin(struct test_map *map, float side_m);
void test_map_add_wall(struct test_map *map, float left, float top, float right, float bottom);
void test_map_add_portal(struct test_map *map, float left, float top, float right, float bottom);

/* Houses of 6 to 16 m a side, anywhere. */
void test_map_add_houses(struct test_map *map, int count, uint64_t seed);

void test_map_finish(struct test_map *map);
void test_map_free(struct test_map *map);

struct walk {
    struct path_request request;
    const struct test_map *map;

    /* Of the path, once there is one. Each leg has been checked against the walls. */
    size_t leg_count;
    struct vec2 end;
    float length_m;
    bool has_path;
    bool touches_portal; /* one that holds neither end, even by cutting a corner at 5 m/s */
};

struct walk walk_between(const struct test_map *map, struct vec2 from, struct vec2 goal);

/* A path_found for the request of a walk. */
void walk_take_path(struct path_request *request, const struct vec2 *turns, size_t count);
