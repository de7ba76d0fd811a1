/* Four floats that are compared at once: with SSE2, which every x86-64 has, or by plain loops. */
#pragma once

#include <string.h>

#include "geometry.h"

#define AOI_QUAD_LANES 4
#define AOI_ALL_QUAD_LANES ((1u << AOI_QUAD_LANES) - 1)

#ifdef AOI_HAS_SSE2

#include <emmintrin.h>

struct aoi_quad {
    __m128 lanes;
};

/* Reads 16 bytes. */
static AOI_INLINE struct aoi_quad aoi_quad_at(const void *floats)
{
    return (struct aoi_quad){_mm_loadu_ps(floats)};
}

/* How far apart two points are along x, y and z. The last lane is 0, whatever theirs hold. */
static AOI_INLINE struct aoi_quad aoi_quad_gaps(struct aoi_quad a, struct aoi_quad b)
{
    __m128 magnitudes = _mm_castsi128_ps(_mm_setr_epi32(INT32_MAX, INT32_MAX, INT32_MAX, 0));
    return (struct aoi_quad){_mm_and_ps(_mm_sub_ps(a.lanes, b.lanes), magnitudes)};
}

/* aoi_length_squared() of the gaps, in every lane. */
static AOI_INLINE struct aoi_quad aoi_quad_length_squared(struct aoi_quad gaps)
{
    __m128 squares = _mm_mul_ps(gaps.lanes, gaps.lanes);
    __m128 x = _mm_shuffle_ps(squares, squares, 0x00), y = _mm_shuffle_ps(squares, squares, 0x55);
    return (struct aoi_quad){_mm_add_ps(_mm_add_ps(x, y), _mm_shuffle_ps(squares, squares, 0xAA))};
}

/* A bit for each lane. */
static AOI_INLINE uint32_t aoi_quad_at_most(struct aoi_quad values, struct aoi_quad limits)
{
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(values.lanes, limits.lanes));
}

#else

struct aoi_quad {
    float lanes[AOI_QUAD_LANES];
};

static inline struct aoi_quad aoi_quad_at(const void *floats)
{
    struct aoi_quad quad;
    memcpy(&quad, floats, sizeof quad);
    return quad;
}

static inline struct aoi_quad aoi_quad_gaps(struct aoi_quad a, struct aoi_quad b)
{
    return (struct aoi_quad){{fabsf(a.lanes[0] - b.lanes[0]), fabsf(a.lanes[1] - b.lanes[1]),
                              fabsf(a.lanes[2] - b.lanes[2]), 0}};
}

static inline struct aoi_quad aoi_quad_length_squared(struct aoi_quad gaps)
{
    float sum = aoi_length_squared((struct aoi_vec){gaps.lanes[0], gaps.lanes[1], gaps.lanes[2]});
    return (struct aoi_quad){{sum, sum, sum, sum}};
}

static inline uint32_t aoi_quad_at_most(struct aoi_quad values, struct aoi_quad limits)
{
    uint32_t bits = 0;
    AOI_UNROLL
    for (uint32_t lane = 0; lane < AOI_QUAD_LANES; lane++)
        bits |= (uint32_t)(values.lanes[lane] <= limits.lanes[lane]) << lane;
    return bits;
}

#endif
