/* The clocks that the programs read. The world and the AOI library read none. */
#pragma once

#include <stdint.h>

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

uint64_t monotonic_ns(void);

/* User and system time: of the calling thread, and of every thread. */
uint64_t thread_cpu_ns(void);
uint64_t process_cpu_ns(void);

static inline double ns_to_ms(uint64_t ns)
{
    return (double)ns / (double)NS_PER_MS;
}

static inline double ns_to_s(uint64_t ns)
{
    return (double)ns / (double)NS_PER_S;
}
