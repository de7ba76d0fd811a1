/* A movement log's enters and leaves, as CSV. */
#pragma once

#include <stdio.h>

#include "log_script.h"

/* Writes the header, then each tick's events in order of watcher and target. False if the stream
 * failed. */
bool write_event_csv(FILE *stream, const struct movement_log *log, struct log_views views,
                     const struct contender *index);
