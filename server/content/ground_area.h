/* What the loader needs of the ground, beyond what the game does. */
#pragma once

#include <content/content.h>

#define COARSEST_CELL_M 0.5
#define MIN_SCENE_SIDE_M 1

/* Nothing blocked. It has every cell whose centre is on the map. */
struct ground ground_open(double width_m, double height_m, double cell_m);

double ground_blocked_fraction(const struct ground *ground);

/* The area's centre when that is free, or else the nearest free cell that the area touches. */
bool ground_find_free_in(const struct ground *ground, struct area area, struct vec2 *point);

static inline struct vec2 area_centre(struct area area)
{
    return vec2_scale(vec2_add(area.lower, area.upper), 0.5F);
}

static inline bool areas_touch(struct area a, struct area b)
{
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y;
}
