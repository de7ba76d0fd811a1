#include <common/memory.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <common/log.h>

void abort_out_of_memory(void)
{
    log_error("out of memory");
    abort();
}

static void *or_abort(void *memory)
{
    if (!memory)
        abort_out_of_memory();
    return memory;
}

void *allocate_zeroed(size_t count, size_t item_bytes)
{
    return or_abort(calloc(count ? count : 1, item_bytes));
}

void *reallocate(void *memory, size_t bytes)
{
    return or_abort(realloc(memory, bytes ? bytes : 1));
}

void *copy_bytes(const void *bytes, size_t size)
{
    void *copy = reallocate(NULL, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *copy_text(const char *text)
{
    return or_abort(strdup(text));
}

char *format_text(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_abort(length < 0 ? NULL : text);
}
