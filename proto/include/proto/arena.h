/* Bounded memory to unpack messages into, because protobuf-c can turn a few bytes into many. */
#pragma once

#include <proto/framing.h>

/* Set `max_bytes` and zero the rest. Memory is taken as needed, and kept for the next message. */
struct arena {
    size_t max_bytes;
    uint8_t *memory;
    size_t capacity_bytes, used_bytes;
};

/* NULL for a message that is malformed or needs more than `max_bytes`. The result lasts until the
 * arena's next use, and is not freed by the caller. */
void *arena_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type, struct bytes body);

void arena_free(struct arena *arena);
