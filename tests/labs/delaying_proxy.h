/* A TCP proxy on loopback that really holds each chunk back, by the clock. It shares no code with
 * the simulated network, which it is there to check. It runs until the process ends. */
#pragma once

#include <common/address.h>

/* Gives the address that leads to `server`, with `delay_ms` added in each direction. */
struct address delaying_proxy_start(struct address server, uint32_t delay_ms);
