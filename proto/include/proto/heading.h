/* Headings (see model/direction.h) to and from degrees and vectors. */
#pragma once

#include <common/geometry.h>
#include <proto/model/direction.h>

/* Takes any finite angle. */
uint16_t heading_from_degrees(float degrees);
float heading_to_degrees(uint16_t heading);

/* Of length 1, and exact along the axes. */
struct vec2 heading_direction(uint16_t heading);

/* 0 for a vector of no length. */
uint16_t heading_of(struct vec2 direction);
