/* Straight lines over the ground. Each starts on free ground; the map's edge is a wall. */
#pragma once

#include <nav/ground.h>

bool walls_allow_line(const struct ground *ground, struct vec2 from, struct vec2 to);

/* `to` when the line is clear, or else free ground just short of the first wall. */
struct vec2 walls_stop_line(const struct ground *ground, struct vec2 from, struct vec2 to);

/* The area's edges count. */
bool line_touches_area(struct vec2 from, struct vec2 to, struct area area);

/* The nearest point on the map, which may be in a wall. */
struct vec2 walls_clamp_to_map(const struct ground *ground, struct vec2 point);
