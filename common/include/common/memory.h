/* Allocation for the programs. Every size is bounded first, so running out ends the process. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* None of these returns NULL, and free() releases what they give. */
#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))

NEVER_NULL void *allocate_zeroed(size_t count, size_t item_bytes);
NEVER_NULL void *reallocate(void *memory, size_t bytes);
NEVER_NULL void *copy_bytes(const void *bytes, size_t size);
NEVER_NULL char *copy_text(const char *text);
NEVER_NULL char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a library that allocates by itself, and says that it could not. */
_Noreturn void abort_out_of_memory(void);
