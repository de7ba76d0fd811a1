#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for madvise() */
#endif

#include "memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Below this, aligning would waste more memory than it saves time. */
#define ALIGN_FROM_BYTES 1024
#define MIN_ITEMS 4
#define PAGE_BYTES 4096
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

static void *resize_with_libc(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    (void)context;
    (void)old_bytes;
    if (new_bytes > 0)
        return realloc(memory, new_bytes);
    free(memory);
    return NULL;
}

const struct aoi_allocator aoi_default_allocator = {.resize = resize_with_libc};

static size_t with_overhead(size_t bytes)
{
    size_t padding = bytes >= ALIGN_FROM_BYTES ? AOI_CACHE_LINE_BYTES : 0;
    return sizeof(struct aoi_allocation) + padding + bytes;
}

static struct aoi_allocation *allocation_of(void *memory)
{
    return (struct aoi_allocation *)memory - 1;
}

/* A large world's sets are read at random, and on small pages each read also misses the TLB. This
 * is only advice, so its failing doesn't matter. */
static void ask_for_huge_pages(char *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (bytes >= 2 * HUGE_PAGE_BYTES)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

static void *enlarge(const struct aoi_allocator *allocator, void *memory, size_t bytes)
{
    struct aoi_allocation old = memory ? *allocation_of(memory) : (struct aoi_allocation){0};
    char *start =
        allocator->resize(allocator->context, memory ? (char *)memory - old.offset_bytes : NULL,
                          memory ? with_overhead(old.bytes) : 0, with_overhead(bytes));
    if (!start)
        return NULL;

    ask_for_huge_pages(start, bytes);
    size_t offset = sizeof old;
    if (bytes >= ALIGN_FROM_BYTES)
        offset += -((uintptr_t)start + offset) % AOI_CACHE_LINE_BYTES;
    if (offset != old.offset_bytes)
        memmove(start + offset, start + old.offset_bytes, old.bytes);
    *allocation_of(start + offset) = (struct aoi_allocation){bytes, offset};
    return start + offset;
}

void *aoi_allocate(const struct aoi_allocator *allocator, size_t bytes)
{
    void *memory = enlarge(allocator, NULL, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void aoi_touch_pages(void *memory, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += PAGE_BYTES)
        ((char *)memory)[offset] = 0;
}

void aoi_free(const struct aoi_allocator *allocator, void *memory)
{
    if (!memory)
        return;
    struct aoi_allocation old = *allocation_of(memory);
    allocator->resize(allocator->context, (char *)memory - old.offset_bytes,
                      with_overhead(old.bytes), 0);
}

static void *shrink(const struct aoi_allocator *allocator, void *memory, size_t bytes)
{
    void *smaller = enlarge(allocator, NULL, bytes);
    if (smaller) {
        memcpy(smaller, memory, bytes);
        aoi_free(allocator, memory);
    }
    return smaller;
}

bool aoi_resize(const struct aoi_allocator *allocator, void *array_address, size_t count,
                size_t item_bytes)
{
    if (count > SIZE_MAX / 2 / item_bytes)
        return false;
    void *array;
    memcpy(&array, array_address, sizeof array);
    size_t bytes = count * item_bytes;
    if (bytes == aoi_allocated_bytes(array))
        return true;
    array = bytes < aoi_allocated_bytes(array) ? shrink(allocator, array, bytes)
                                               : enlarge(allocator, array, bytes);
    if (array)
        memcpy(array_address, &array, sizeof array);
    return array != NULL;
}

bool aoi_grow(const struct aoi_allocator *allocator, void *array_address, size_t count,
              size_t item_bytes)
{
    /* The spare half keeps a count that wavers from allocating again. */
    return count <= SIZE_MAX / 2 &&
           aoi_resize(allocator, array_address, count < MIN_ITEMS ? MIN_ITEMS : count + count / 2,
                      item_bytes);
}
