/* Where entities are: at a whole tick as the protocol has it, and smoothly at any moment. */
#pragma once

#include "state.h"

/* Lets what is left of a correction fade until now. */
void sli_fade(struct blend *blend, double now_ms);

/* Hides a jump of the true position by (x, y), unless it is so long that it should be seen. */
void sli_absorb(struct blend *blend, double x, double y);

/* In 65,536ths of a turn, of a vector whose length doesn't matter. */
uint16_t sli_heading_of(double x, double y);
