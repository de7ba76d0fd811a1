/* Frame's fields, written one at a time: encoded protobuf fields can be joined in any order, so
 * what many clients get is encoded once. */
#pragma once

#include <common/array.h>
#include <proto/sync.pb-c.h>

#include <proto/framing.h>

/* A field's number above its wire type, as in sync.proto. */
enum frame_tag {
    TAG_TICK = 1 << 3 | PROTOBUF_C_WIRE_TYPE_VARINT,
    TAG_CHANGES = 2 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_MESSAGE = 3 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_STATE = 4 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_DIGEST = 5 << 3 | PROTOBUF_C_WIRE_TYPE_32BIT,
    TAG_SCENE = 6 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_VIEW = 7 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_BEHIND = 8 << 3 | PROTOBUF_C_WIRE_TYPE_VARINT,
    TAG_VALUES = 9 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_OWN_SKILLS = 10 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_COOLDOWNS = 11 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_ACK = 12 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_WALLS = 13 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_COMBAT_SUMMARY = 14 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
    TAG_WELCOME = 16 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
};

/* Each appends to a growable array. */

static inline void append_varint(uint8_t **out, uint32_t value)
{
    uint8_t *at = arraddnptr(*out, MAX_VARINT_BYTES);
    stbds_header(*out)->length -= MAX_VARINT_BYTES - varint_write(at, value);
}

static inline void append_number_field(uint8_t **out, enum frame_tag tag, uint32_t value)
{
    append_varint(out, tag);
    append_varint(out, value);
}

static inline void append_bytes_field(uint8_t **out, enum frame_tag tag, struct bytes value)
{
    append_number_field(out, tag, (uint32_t)value.size);
    append_bytes(out, value.data, value.size);
}

static inline void append_message_field(uint8_t **out, enum frame_tag tag,
                                        const ProtobufCMessage *message)
{
    append_varint(out, tag);
    frame_append(out, message);
}
