/* Directions as 65,536ths of a turn, from +x toward +y, and travel along them, in integers. The
 * trigonometry is our own, because a C library's differs in its last bit and both ends must agree.
 *
 * The headers in model/ are the arithmetic that the server and clients/c both compile. They are
 * inline and need only the C library, so the client library exports none of their names. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    HEADING_TURN = 1 << 16,
    HEADING_HALF_TURN = HEADING_TURN / 2,
    HEADING_QUARTER_TURN = HEADING_TURN / 4,
    HEADING_QUARTER_BITS = 14,
    HEADING_SINE_ONE = 1 << 30,
    HEADING_SINE_BITS_DROPPED = 15, /* before multiplying, to stay below 2^53 */
    TRAVEL_SCALE = 256,             /* travel is in 256ths of the result's unit */
};

struct int_point {
    int32_t x, y;
};

/* Scaled by HEADING_SINE_ONE. */
static inline int32_t heading_sine(uint16_t heading)
{
    /* The series of sin(x pi/2) for x from 0 to 1, highest power first, without its signs. */
    static const int64_t series[] = {61, 3864, 172272, 5026995, 85569306, 693598668, 1686629712};
    int64_t half = heading % HEADING_HALF_TURN, sum = 0;
    int64_t angle = half > HEADING_QUARTER_TURN ? HEADING_HALF_TURN - half : half;
    for (size_t i = 0; i < sizeof series / sizeof *series; i++)
        sum =
            series[i] - ((((sum * angle) >> HEADING_QUARTER_BITS) * angle) >> HEADING_QUARTER_BITS);
    int32_t size = (int32_t)((sum * angle) >> HEADING_QUARTER_BITS);
    return heading < HEADING_HALF_TURN ? size : -size;
}

static inline int32_t heading_cosine(uint16_t heading)
{
    return heading_sine((uint16_t)(heading + HEADING_QUARTER_TURN));
}

/* To the nearest whole number, with halves going up. */
static inline int32_t divide_rounded(int64_t dividend, int64_t divisor)
{
    int64_t raised = dividend + divisor / 2;
    return (int32_t)(raised / divisor - (raised % divisor < 0));
}

static inline struct int_point travel_along(uint16_t heading, int64_t travel)
{
    int64_t scale = (int64_t)TRAVEL_SCALE * (HEADING_SINE_ONE >> HEADING_SINE_BITS_DROPPED);
    return (struct int_point){
        divide_rounded((heading_cosine(heading) >> HEADING_SINE_BITS_DROPPED) * travel, scale),
        divide_rounded((heading_sine(heading) >> HEADING_SINE_BITS_DROPPED) * travel, scale)};
}
