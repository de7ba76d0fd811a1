/* The portals that a walk goes around: all but those that hold one of its ends. */
#pragma once

#include <nav/ground.h>

/* A path keeps this far from them, because a stride cuts the corner at each turn. */
#define PORTAL_CLEARANCE_M 0.25F

struct portals {
    const struct area *areas;
    uint32_t count;
};

struct trip {
    struct vec2 from, goal;
    struct portals portals; /* none for a walker that they don't take */
};

static inline struct area area_widened(struct area area, float margin_m)
{
    struct vec2 margin = {margin_m, margin_m};
    return (struct area){vec2_subtract(area.lower, margin), vec2_add(area.upper, margin)};
}

/* False for NO_PORTAL. */
bool trip_avoids(const struct trip *trip, uint32_t portal);

/* Whether the line meets no wall, and keeps that far from the portals that the trip avoids. */
bool trip_allows_line(const struct trip *trip, const struct ground *ground, struct vec2 from,
                      struct vec2 to, float clearance_m);
