/* Measures a map, and paints its colliding tiles and shapes into the ground's cells. */
#pragma once

#include "map_reader.h"

bool build_ground(struct map_reader *reader, struct ground *ground);
