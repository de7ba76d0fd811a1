/* For the few loops that run millions of times a tick.
 *
 * Where speculative store bypass is turned off, as on many cloud hosts, a load waits until the
 * processor knows where every earlier store goes. `out[count] = x; count += test(load(x))` then
 * runs one item at a time, and takes up to eight times as long. So these loops first store what
 * they load at places that are known, and pick from that in a second pass. */
#pragma once

#include <stddef.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum {
    CACHE_LINE_BYTES = 64,

    /* Some processors drop a prefetch when about two dozen are under way. So a long list is fetched
     * by the loop that reads it, this far ahead, and not in one burst before. */
    PREFETCHES_AT_ONCE = 20,
};

/* GCC drops a call to a function that only prefetches, unless it has inlined it first. */
ALWAYS_INLINE void prefetch_bytes(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + offset);
}

/* The same for memory that may begin anywhere in a line. */
ALWAYS_INLINE void prefetch_span(const void *memory, size_t size)
{
    prefetch_bytes(memory, size);
    __builtin_prefetch((const char *)memory + size - 1);
}
