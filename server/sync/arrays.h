/* Helpers for the growable arrays that sync keeps from tick to tick. */
#pragma once

#include <common/array.h>

enum {
    CACHE_LINE_BYTES = 64,
    KEPT_ARRAY_BYTES = 256 << 10,
};

/* For the few loops that run millions of times a tick. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Makes room for `count` items in scratch memory, whose length is kept elsewhere. */
#define ARRAY_RESERVE(array, count)                                                                \
    ((!(array) || arrcap(array) < (count)) ? (void)arrsetcap(array, (count) + 1) : (void)0)

/* Lengthens an array with zeros, to at least `count` items. */
#define ARRAY_COVER(array, count)                                                                  \
    do {                                                                                           \
        size_t missing = (count)-arrlenu(array);                                                   \
        if (arrlenu(array) < (count))                                                              \
            memset(arraddnptr(array, missing), 0, missing * sizeof *(array));                      \
    } while (0)

/* Empties an array that is filled anew in each tick. If the last tick used little of a large one,
 * the memory goes back, so that one busy moment doesn't set its size for good. */
#define ARRAY_RECYCLE(array)                                                                       \
    do {                                                                                           \
        if (arrcap(array) * sizeof *(array) > KEPT_ARRAY_BYTES &&                                  \
            arrlenu(array) < arrcap(array) / 8)                                                    \
            arrfree(array);                                                                        \
        arrclear(array);                                                                           \
    } while (0)

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* GCC drops a call to a function that only prefetches, unless it has inlined it first. */
ALWAYS_INLINE void prefetch_bytes(const void *memory, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + offset);
}
