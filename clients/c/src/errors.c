#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

bool sli_violate(struct sl_client *client, const char *format, ...)
{
    if (client->stats.violations++)
        return false;
    size_t used = (size_t)snprintf(client->error, sizeof client->error,
                                   "tick %lu: ", (unsigned long)client->stats.tick);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->error + used, sizeof client->error - used, format, arguments);
    va_end(arguments);
    return false;
}

bool sli_break(struct sl_client *client, const char *cause)
{
    client->is_broken = true;
    return sli_violate(client, "%s", cause);
}

const char *sl_client_error(const struct sl_client *client)
{
    return client->stats.violations ? client->error : NULL;
}

void *sli_allocate(struct sl_client *client, size_t count, size_t item_bytes)
{
    void *memory = calloc(count ? count : 1, item_bytes);
    if (!memory)
        sli_break(client, "out of memory");
    return memory;
}

void *sli_extend(struct sl_client *client, struct buffer *buffer, size_t size)
{
    if (!buffer->bytes || size > buffer->capacity - buffer->size) {
        size_t capacity = (buffer->size + size) * 3 / 2 + 16;
        uint8_t *bytes = realloc(buffer->bytes, capacity);
        if (!bytes) {
            sli_break(client, "out of memory");
            return NULL;
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void sli_free_buffer(struct buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (struct buffer){0};
}
