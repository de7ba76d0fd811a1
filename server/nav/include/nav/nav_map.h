/* What is worked out once about a map's ground, and shared by every scene that is made from it. */
#pragma once

#include <nav/ground.h>

struct nav_map;

/* The ground outlives the map. `portals` are areas that some walkers go around; they are copied. */
struct nav_map *nav_map_create(const struct ground *ground, const struct area *portals,
                               size_t portal_count);
void nav_map_destroy(struct nav_map *map);

#define NAV_NO_ISLAND UINT32_MAX

/* The same number for all points that one can walk between. NAV_NO_ISLAND in a wall. */
uint32_t nav_map_island_at(const struct nav_map *map, struct vec2 point);

struct area_ground {
    uint32_t island; /* NAV_NO_ISLAND when the area has no free ground */
    float share;     /* of the area's free ground */
};

/* The island that holds most of an area. */
struct area_ground nav_map_main_island(const struct nav_map *map, struct area area);

/* Whether one can walk from one free point to the other. */
bool nav_map_connects(const struct nav_map *map, struct vec2 from, struct vec2 to);

/* The point nearest to `goal`, which is on the map, that can be reached from free ground `from`. */
struct vec2 nav_map_nearest_reachable(const struct nav_map *map, struct vec2 from,
                                      struct vec2 goal);
