/* Directions as 65,536ths of a turn, from +x toward +y. The trigonometry is our own, because a C
 * library's differs in its last bit, and both ends must agree. */
#pragma once

#include <stdint.h>

#include <common/geometry.h>

enum {
    HEADING_TURN = 1 << 16,
    HEADING_HALF_TURN = HEADING_TURN / 2,
    HEADING_QUARTER_TURN = HEADING_TURN / 4,
    HEADING_SINE_ONE = 1 << 30,
};

/* Each is scaled by HEADING_SINE_ONE. */
int32_t heading_sine(uint16_t heading);
int32_t heading_cosine(uint16_t heading);

/* Takes any finite angle. */
uint16_t heading_from_degrees(float degrees);
float heading_to_degrees(uint16_t heading);

/* Of length 1, and exact along the axes. */
struct vec2 heading_direction(uint16_t heading);

/* 0 for a vector of no length. */
uint16_t heading_of(struct vec2 direction);
