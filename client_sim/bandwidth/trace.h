/* Makes a trial's server follow a user's movement log. An id with a view is a client, and one
 * without is an NPC. The log is shifted onto the scene, and sampled at the server's tick rate. */
#pragma once

#include <common/failure.h>

#include "trial_server.h"

struct tracer;

/* Fills in the run's size and its most clients at once. Fails on a log that no scene can play. */
bool trace_survey(const struct movement_log *log, struct run *run, struct failure *failure);

/* Server ticks from the log's first row to its last. */
double trace_length_ticks(const struct movement_log *log, uint32_t tick_hz);

struct tracer *tracer_create(struct trial_server *server);
void tracer_destroy(struct tracer *tracer);

/* Queues what happens in the next tick. The first call places those in the log's first row. */
bool tracer_direct(struct tracer *tracer, struct failure *failure);
