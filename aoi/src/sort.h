/* Sorts 64-bit keys without comparing them in a branch, which would be mispredicted. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `spare` has room for as many keys. The result is in one of the two arrays, and it gives which.
 * No key has a bit outside `used_bits`. Where a key repeats, all but one may turn into 0. */
uint64_t *aoi_sort(uint64_t *keys, uint64_t *spare, size_t count, uint64_t used_bits);
