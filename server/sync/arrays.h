/* Helpers for the growable arrays that sync keeps from tick to tick. */
#pragma once

#include <common/array.h>
#include <common/hot_loop.h>

enum {
    KEPT_ARRAY_BYTES = 256 << 10
};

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
