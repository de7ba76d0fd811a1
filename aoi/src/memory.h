/* All of the library's memory, taken from the user's allocator. Each allocation knows its own size,
 * so an array is only a pointer, NULL while it is empty. */
#pragma once

#include <aoi/aoi.h>

#define AOI_CACHE_LINE_BYTES 64

/* Lies just before the memory that it describes. */
struct aoi_allocation {
    size_t bytes;
    size_t offset_bytes; /* from what the allocator returned */
};

extern const struct aoi_allocator aoi_default_allocator;

/* Zeroed memory, or NULL. */
void *aoi_allocate(const struct aoi_allocator *allocator, size_t bytes);

/* Makes the system supply the pages of unused memory now, and not one by one in mid-tick. */
void aoi_touch_pages(void *memory, size_t bytes);

/* Frees what this header gave, or NULL. */
void aoi_free(const struct aoi_allocator *allocator, void *memory);

/* Makes room for `count` items in `array`, which may move. New items hold garbage. On failure it
 * gives false and leaves the array as it was. Large arrays start on a cache line. */
#define AOI_RESERVE(allocator, array, count)                                                       \
    ((count) <= AOI_CAPACITY(array) || aoi_grow(allocator, &(array), count, sizeof *(array)))

/* Makes the room exactly `count` items, above 0, keeping those that fit. Otherwise the same. */
#define AOI_RESIZE(allocator, array, count) aoi_resize(allocator, &(array), count, sizeof *(array))

#define AOI_CAPACITY(array) (aoi_allocated_bytes(array) / sizeof *(array))

bool aoi_grow(const struct aoi_allocator *allocator, void *array_address, size_t count,
              size_t item_bytes);
bool aoi_resize(const struct aoi_allocator *allocator, void *array_address, size_t count,
                size_t item_bytes);

static inline size_t aoi_allocated_bytes(const void *memory)
{
    return memory ? ((const struct aoi_allocation *)memory)[-1].bytes : 0;
}
