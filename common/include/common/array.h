/* Growable arrays: a NULL pointer is an empty one. See stb_ds.h for arrput, arrlenu and arrfree. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <common/memory.h>

#define STBDS_REALLOC(context, memory, bytes) reallocate(memory, bytes)
#define STBDS_FREE(context, memory) free(memory)
#include <stb/stb_ds.h>

/* Empties an array and keeps its memory. */
#define arrclear(array) ((array) ? (void)(stbds_header(array)->length = 0) : (void)0)

static inline void append_bytes(uint8_t **array, const void *bytes, size_t size)
{
    if (size)
        memcpy(arraddnptr(*array, size), bytes, size);
}
