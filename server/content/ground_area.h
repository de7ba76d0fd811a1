/* What the loader needs of the ground, beyond what the game does. */
#pragma once

#include <content/content.h>

#define COARSEST_CELL_M 0.5
#define MIN_SCENE_SIDE_M 1
