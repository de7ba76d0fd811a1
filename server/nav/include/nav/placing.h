/* Places things in an area without putting them where nobody can walk, as in a sealed room. */
#pragma once

#include <nav/nav_map.h>

/* In each, `island` is the one that nav_map_main_island() gives for the area. */

/* As ground_pick_free(), and with the same draws where all of the area is connected. */
struct vec2 nav_pick_on_island(const struct nav_map *map, const struct ground *ground,
                               struct area area, uint32_t island, struct rng *rng);

/* The point of the area on that island that is nearest to the area's centre. */
struct vec2 nav_centre_on_island(const struct nav_map *map, const struct ground *ground,
                                 struct area area, uint32_t island);
