/* Holds grid to the limits of the cliff workloads. */
#pragma once

#include "report.h"

/* Each covers the cliffs among the heats that grid finished, with their baselines. */
void print_cliffs(FILE *stream, const struct heat *heats, size_t count);
json_t *cliffs_json(const struct heat *heats, size_t count);
