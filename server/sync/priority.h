/* Which record goes first when a frame is too small: the nearer, and the longer waiting. */
#pragma once

#include "replica_set.h"

/* Fills a growable array with the places of all the diff's records, the most urgent first. */
void priority_sort(const struct client_diff *diff, uint32_t tick, uint32_t tick_hz,
                   uint32_t **order);
