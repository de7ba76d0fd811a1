/* What can go wrong: a server that breaks the protocol, and memory that runs out. */
#pragma once

#include "state.h"

/* Counts a violation, keeps the first one's text, and returns false. */
bool sli_violate(struct sl_client *client, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The same, for one after which no more of the stream can be read. */
bool sli_break(struct sl_client *client, const char *cause);

/* Zeroed. Each of these breaks the client and gives NULL when memory runs out. */
void *sli_allocate(struct sl_client *client, size_t count, size_t item_bytes);

/* Makes the buffer `size` bytes longer, and points to those. */
void *sli_extend(struct sl_client *client, struct buffer *buffer, size_t size);

void sli_free_buffer(struct buffer *buffer);
