/* Where entities are: at a whole tick as the protocol has it, and smoothly at any moment. */
#pragma once

#include "state.h"

/* In 65,536ths of a turn, of a vector whose length doesn't matter. */
uint16_t sli_heading_of(double x, double y);
