#include <proto/heading.h>

#include <common/memory.h>

enum {
    QUARTER_BITS = 14,
    ARCTANGENT_TERMS = 7
};

/* The series of sin(x pi/2) for x from 0 to 1, highest power first, without its signs. */
static const int64_t sine_series[] = {61, 3864, 172272, 5026995, 85569306, 693598668, 1686629712};

static int32_t quarter_sine(int64_t angle)
{
    int64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(sine_series); i++)
        sum = sine_series[i] - ((((sum * angle) >> QUARTER_BITS) * angle) >> QUARTER_BITS);
    return (int32_t)((sum * angle) >> QUARTER_BITS);
}

int32_t heading_sine(uint16_t heading)
{
    int32_t angle = heading % HEADING_HALF_TURN;
    int32_t size = quarter_sine(angle > HEADING_QUARTER_TURN ? HEADING_HALF_TURN - angle : angle);
    return heading < HEADING_HALF_TURN ? size : -size;
}

int32_t heading_cosine(uint16_t heading)
{
    return heading_sine((uint16_t)(heading + HEADING_QUARTER_TURN));
}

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
