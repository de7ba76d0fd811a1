/* The test channel: steps the server, queues orders and reads the truth (see control.proto).
 * It trusts whoever connects, so it listens on loopback only. */
#pragma once

#include <control/control_options.h>

struct control;

struct control *control_open(const struct control_options *options, struct failure *failure);

/* Takes no more requests. */
void control_stop(struct control *control);

/* After control_stop(), and the event loop's last turn. */
void control_free(struct control *control);

struct address control_address(const struct control *control);

/* After each tick: answers the orders that it applied, and keeps its length for the figures. */
void control_record_tick(struct control *control, double tick_ms);
