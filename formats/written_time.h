/* A moment as ISO 8601 and databases write it: 2024-05-01T12:00:00.25Z, or with a space for the T.
 */
#pragma once

#include <stdbool.h>

/* One with no zone is taken as UTC. */
bool written_time_parse(const char *text, double *unix_s);
