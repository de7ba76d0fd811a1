#pragma once

#include <nav/nav_map.h>

#include "rooms.h"

struct nav_map {
    const struct ground *ground;
    struct area *portals;
    struct rooms rooms; /* only where there are walls */
};
