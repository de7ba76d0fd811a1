/* A vector's parts by number, for indexes that treat every axis alike. */
#pragma once

#include "geometry.h"

static inline float aoi_along(struct aoi_vec vec, uint32_t axis)
{
    return axis == 0 ? vec.x : axis == 1 ? vec.y : vec.z;
}
