/* The order that sets a creature's health, speed, properties and the like. */
#pragma once

#include "state.h"

/* Gives what was wrong, and then has changed nothing; or NULL. */
const char *settings_apply(struct entity *creature, const Sl__Settings *settings);
