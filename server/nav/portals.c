#include "portals.h"

#include <nav/walls.h>

static bool holds_an_end(const struct trip *trip, struct area area)
{
    return areas_touch(area, (struct area){trip->from, trip->from}) ||
           areas_touch(area, (struct area){trip->goal, trip->goal});
}

bool trip_avoids(const struct trip *trip, uint32_t portal)
{
    return portal < trip->portals.count && !holds_an_end(trip, trip->portals.areas[portal]);
}

bool trip_allows_line(const struct trip *trip, const struct ground *ground, struct vec2 from,
                      struct vec2 to, float clearance_m)
{
    for (uint32_t i = 0; i < trip->portals.count; i++)
        if (line_touches_area(from, to, area_widened(trip->portals.areas[i], clearance_m)) &&
            trip_avoids(trip, i))
            return false;
    return walls_allow_line(ground, from, to);
}
