/* Orders on their way to the world, and the replies that say what became of them. */
#pragma once

#include "controller.h"

/* Returns false when the order must be tried again after the next tick. */
bool orders_queue(struct controller *controller, Sl__Order *order);

/* After a tick: replies to the orders that it applied. */
void orders_answer(struct control *control);
