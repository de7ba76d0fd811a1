/* Telemetry stamps each row with its own time: a at 0, b at 3, a at 101, b at 103. Taken as ticks,
 * each would hold one id, and all others would have left. This finds the period at which the ids
 * report, here 100, and puts them all on it, moving each straight between its own rows. */
#pragma once

#include <formats/movement_rows.h>

/* Returns whether it replaced the rows, which are then in no order and not yet counted. */
bool movement_log_resample(struct movement_log *log);
