/* What the control channel asks for. An order that fails changes nothing, and leaves an error. */
#pragma once

#include "entity.h"

void order_apply(struct world *world, const Sl__Order *order);
void orders_forget_errors(struct world *world);

/* Gives what is wrong with the settings, or NULL once they are applied. */
const char *settings_apply(struct entity *entity, const Sl__Settings *settings);
