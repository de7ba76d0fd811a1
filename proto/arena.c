#include <proto/arena.h>

#include <stdalign.h>
#include <stdlib.h>

#include <common/memory.h>

enum {
    FIRST_CAPACITY_BYTES = 4096
};

static void *take(void *context, size_t bytes)
{
    struct arena *arena = context;
    size_t start = arena->used_bytes;
    arena->used_bytes += (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return arena->used_bytes <= arena->capacity_bytes ? arena->memory + start : NULL;
}

static void keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static void grow(struct arena *arena)
{
    size_t wanted = arena->used_bytes * 2 + FIRST_CAPACITY_BYTES;
    arena->capacity_bytes = wanted < arena->max_bytes ? wanted : arena->max_bytes;
    free(arena->memory);
    arena->memory = reallocate(NULL, arena->capacity_bytes);
}

void *arena_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type, struct bytes body)
{
    ProtobufCAllocator allocator = {.alloc = take, .free = keep, .allocator_data = arena};
    for (;;) {
        arena->used_bytes = 0;
        void *message = protobuf_c_message_unpack(type, &allocator, body.size, body.data);
        if (arena->used_bytes <= arena->capacity_bytes)
            return message;
        if (arena->capacity_bytes == arena->max_bytes)
            return NULL;
        grow(arena);
    }
}

void arena_free(struct arena *arena)
{
    free(arena->memory);
    *arena = (struct arena){.max_bytes = arena->max_bytes};
}
