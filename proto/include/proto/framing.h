/* Messages on a byte stream: each is its length as a varint, then that many bytes of protobuf.
 * The game port, the control channel, the command queue and the journal all use this. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <protobuf-c/protobuf-c.h>

#include <common/bytes.h>

enum {
    PROTOCOL_VERSION = 1,
    MAX_CLIENT_MESSAGE_BYTES = 8000, /* a login with a long token */
    MAX_SERVER_FRAME_BYTES = 16 << 20,
    MAX_CONTROL_REQUEST_BYTES = 1 << 20,
    MAX_CONTROL_REPLY_BYTES = 256 << 20,
    MAX_VARINT_BYTES = 5, /* of 32 bits */
};

enum frame_status {
    FRAME_READY,
    FRAME_INCOMPLETE,
    FRAME_TOO_LARGE, /* known from the length alone, before the body arrives */
};

/* When the stream starts with a whole frame, points `body` at it and moves the stream past it. */
enum frame_status frame_take(struct bytes *stream, size_t max_bytes, struct bytes *body);

/* Appends a message with its length to a growable array (see common/array.h). */
void frame_append(uint8_t **stream, const ProtobufCMessage *message);

/* Returns how many bytes it wrote. */
size_t varint_write(uint8_t out[MAX_VARINT_BYTES], uint32_t value);
