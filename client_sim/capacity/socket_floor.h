/* What this machine's kernel charges for one small write to each client, which no server that
 * sends every tick can go below. */
#pragma once

#include <stdint.h>

#include <common/failure.h>

/* The median CPU time of a round that sends 200 bytes on each of this many loopback connections,
 * while another process reads them. Takes about two seconds. */
bool socket_floor_measure(uint32_t connection_count, double *floor_ms, struct failure *failure);
