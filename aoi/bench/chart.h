/* Every contender's time on every workload, drawn as one SVG table of shaded cells. */
#pragma once

#include "report.h"

/* The heats, of which there is at least one, have the same contenders. Logs a failure's cause. */
bool write_chart(const char *path, const struct heat *heats, size_t heat_count);
