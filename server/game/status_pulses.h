/* The passing of time for statuses. */
#pragma once

#include <game/types.h>

/* Gives the pulses that are due, and then ends the statuses that are over. */
void statuses_pulse(struct entity *creature);
