/* Turns the markers of each map into spawns, camps, NPCs and portals, and checks that each can
 * work: it names something that exists, and stands on free ground. */
#pragma once

#include "loaded.h"

void place_markers(struct loader *loader);
