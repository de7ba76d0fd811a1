#include <proto/heading.h>

enum {
    ARCTANGENT_TERMS = 7
};

uint16_t heading_from_degrees(float degrees)
{
    return (uint16_t)lround(fmod((double)degrees, 360) * HEADING_TURN / 360);
}

float heading_to_degrees(uint16_t heading)
{
    return (float)heading * (360.0f / HEADING_TURN);
}

struct vec2 heading_direction(uint16_t heading)
{
    return (struct vec2){(float)heading_cosine(heading) / (float)HEADING_SINE_ONE,
                         (float)heading_sine(heading) / (float)HEADING_SINE_ONE};
}

/* In turns, for a slope from 0 to 1. */
static double arctangent(double slope)
{
    /* Halving the angle makes the series converge quickly. */
    double half = slope / (1 + sqrt(1 + slope * slope));
    double sum = 0;
#pragma GCC unroll ARCTANGENT_TERMS /* which makes each fraction a constant */
    for (int term = ARCTANGENT_TERMS - 1; term >= 0; term--)
        sum = 1.0 / (2 * term + 1) - sum * half * half;
    return sum * half / M_PI;
}

uint16_t heading_of(struct vec2 direction)
{
    double across = fabs((double)direction.x), down = fabs((double)direction.y);
    if (across == 0 && down == 0)
        return 0;
    double turns = down <= across ? arctangent(down / across) : 0.25 - arctangent(across / down);
    if (direction.x < 0)
        turns = 0.5 - turns;
    return (uint16_t)lround((direction.y < 0 ? -turns : turns) * HEADING_TURN);
}
