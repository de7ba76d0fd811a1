/* Commands of every kind from a dozen players, sensible and not. */
#pragma once

#include <common/random.h>

void queue_random_command(struct rng *rng);
