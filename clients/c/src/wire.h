/* Reads protobuf's wire format. It is done here, and not by a library, so that a game needs nothing
 * but this one on any platform, and so that a frame is read with no allocation. */
#pragma once

#include <sightline/types.h>

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED_64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED_32 = 5,
};

struct wire_reader {
    struct sl_bytes rest;
    bool failed;
};

struct wire_field {
    uint32_t number;
    enum wire_type type;
    uint64_t value; /* the bits of any type but WIRE_BYTES */
    struct sl_bytes bytes;
};

/* False at the end, and when `failed` is set. */
bool sli_wire_next(struct wire_reader *reader, struct wire_field *field);

/* What a field becomes in a struct. */
enum wire_kind {
    AS_NOTHING,
    AS_U32,
    AS_U64,
    AS_BOOL,
    AS_FIXED_32,    /* a float or a uint32_t */
    AS_OPTIONAL_32, /* a fixed32, as a wire_optional */
    AS_DOUBLE,
    AS_BYTES, /* an sl_bytes that points into the message; its `data` is NULL when absent */
    AS_TEXT,  /* a const char *; "" when absent */
    AS_POINT,
};

struct wire_optional {
    bool is_present;
    uint32_t value;
};

/* A message's layout is an array of these, indexed by field number. */
struct wire_slot {
    uint8_t kind;
    uint16_t offset;
};

struct wire_layout {
    const struct wire_slot *slots;
    size_t count;
};

#define SLOT(kind, type, member)                                                                   \
    {                                                                                              \
        kind, offsetof(type, member)                                                               \
    }
#define LAYOUT(slots)                                                                              \
    {                                                                                              \
        slots, sizeof(slots) / sizeof *(slots)                                                     \
    }

/* Fills a zeroed struct. Text is copied to `*text`, which moves past it: the message's own size is
 * always room enough. False when the message is malformed. */
bool sli_wire_decode(struct sl_bytes message, struct wire_layout layout, void *out, char **text);

/* Stores the first `capacity` items of a repeated field, and returns how many it has in all. The
 * kind is AS_U32, AS_FIXED_32 or AS_BYTES. It stops at anything malformed. */
uint32_t sli_wire_list(struct sl_bytes message, uint32_t number, enum wire_kind kind, void *items,
                       uint32_t capacity);
