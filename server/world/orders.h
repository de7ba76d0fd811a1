/* What the control channel and the admin port ask for, checked and handed to the game. */
#pragma once

#include "state.h"

/* One that makes no sense changes nothing, and adds to `world.order_errors`. */
void order_apply(struct world *world, const Sl__Order *order);
void orders_forget_errors(struct world *world);
