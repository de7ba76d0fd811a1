/* What is worked out once about a map's ground, and shared by every scene that is made from it. */
#pragma once

#include <nav/ground.h>

struct nav_map;

/* The ground outlives the map. `portals` are areas that some walkers go around; they are copied. */
struct nav_map *nav_map_create(const struct ground *ground, const struct area *portals,
                               size_t portal_count);
void nav_map_destroy(struct nav_map *map);

/* Whether one can walk from one free point to the other. */
bool nav_map_connects(const struct nav_map *map, struct vec2 from, struct vec2 to);

/* The point nearest to `goal`, which is on the map, that can be reached from free ground `from`. */
struct vec2 nav_map_nearest_reachable(const struct nav_map *map, struct vec2 from,
                                      struct vec2 goal);
