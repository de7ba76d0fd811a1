/* Vectors and boxes. A flat world keeps every z at 0, so the same code serves 2D and 3D. */
#pragma once

#include <float.h>
#include <math.h>

#include <aoi/aoi.h>

#include "compiler.h"

#define AOI_GOLDEN_RATIO 0x9E3779B1u /* 2^32 over it: multiplying by this spreads bits well */

/* Its edges are inside. */
struct aoi_box {
    struct aoi_vec lower, upper;
};

struct aoi_circle {
    struct aoi_vec centre;
    float radius_squared;
};

/* Unlike fminf() and fmaxf(), these are one instruction each. */
static inline float aoi_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float aoi_max(float a, float b)
{
    return a > b ? a : b;
}

static inline struct aoi_vec aoi_vec_min(struct aoi_vec a, struct aoi_vec b)
{
    return (struct aoi_vec){aoi_min(a.x, b.x), aoi_min(a.y, b.y), aoi_min(a.z, b.z)};
}

static inline struct aoi_vec aoi_vec_max(struct aoi_vec a, struct aoi_vec b)
{
    return (struct aoi_vec){aoi_max(a.x, b.x), aoi_max(a.y, b.y), aoi_max(a.z, b.z)};
}

static inline struct aoi_vec aoi_vec_all(float value)
{
    return (struct aoi_vec){value, value, value};
}

static inline struct aoi_vec aoi_vec_add(struct aoi_vec a, struct aoi_vec b)
{
    return (struct aoi_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct aoi_vec aoi_vec_subtract(struct aoi_vec a, struct aoi_vec b)
{
    return (struct aoi_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct aoi_vec aoi_vec_abs(struct aoi_vec v)
{
    return (struct aoi_vec){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

/* NaN if x is. */
static inline float aoi_vec_largest(struct aoi_vec v)
{
    return aoi_max(aoi_max(v.y, v.z), v.x);
}

static inline bool aoi_vec_is_finite(struct aoi_vec v)
{
    /* Zero times infinity or NaN is NaN, so one test does for three. */
    return !isnan(v.x * 0 + v.y * 0 + v.z * 0);
}

static inline bool aoi_is_length(float value)
{
    return value >= 0 && value <= FLT_MAX;
}

static inline bool aoi_is_extent(struct aoi_vec v)
{
    return aoi_is_length(v.x) && aoi_is_length(v.y) && aoi_is_length(v.z);
}

static inline struct aoi_vec aoi_flatten(struct aoi_vec v, uint32_t dimensions)
{
    return (struct aoi_vec){v.x, v.y, dimensions == 3 ? v.z : 0};
}

/* Every path adds in this order, so that all round alike. */
static inline float aoi_length_squared(struct aoi_vec v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

/* Stays finite, so that a distance whose square overflows is beyond every radius. */
static inline float aoi_radius_squared(float radius)
{
    return aoi_min(radius * radius, FLT_MAX);
}

static inline bool aoi_in_circle(const struct aoi_circle *circle, struct aoi_vec point)
{
    return aoi_length_squared(aoi_vec_subtract(point, circle->centre)) <= circle->radius_squared;
}

static inline bool aoi_within_extents(struct aoi_vec offset, struct aoi_vec half_extents)
{
    return (fabsf(offset.x) <= half_extents.x) & (fabsf(offset.y) <= half_extents.y) &
           (fabsf(offset.z) <= half_extents.z);
}

/* A little more than `length`: enough for all that rounding or underflow lets count as within. */
static inline float aoi_pad(float length)
{
    return aoi_min(length * 1.000002f + 1e-18f, FLT_MAX);
}

static inline struct aoi_vec aoi_vec_pad(struct aoi_vec v)
{
    return (struct aoi_vec){aoi_pad(v.x), aoi_pad(v.y), aoi_pad(v.z)};
}

/* Its corners are finite. */
static inline struct aoi_box aoi_box_around(struct aoi_vec centre, struct aoi_vec reach)
{
    return (struct aoi_box){aoi_vec_max(aoi_vec_subtract(centre, reach), aoi_vec_all(-FLT_MAX)),
                            aoi_vec_min(aoi_vec_add(centre, reach), aoi_vec_all(FLT_MAX))};
}

static inline bool aoi_box_holds(const struct aoi_box *box, struct aoi_vec point)
{
    return (point.x >= box->lower.x) & (point.x <= box->upper.x) & (point.y >= box->lower.y) &
           (point.y <= box->upper.y) & (point.z >= box->lower.z) & (point.z <= box->upper.z);
}
