#include <proto/framing.h>

#include <common/array.h>

enum {
    VARINT_BITS = 7,
    VARINT_MORE = 0x80
};

enum frame_status frame_take(struct bytes *stream, size_t max_bytes, struct bytes *body)
{
    uint64_t length = 0;
    size_t prefix_bytes = 0;
    uint8_t byte;
    do {
        if (prefix_bytes == MAX_VARINT_BYTES)
            return FRAME_TOO_LARGE;
        if (prefix_bytes == stream->size)
            return FRAME_INCOMPLETE;
        byte = stream->data[prefix_bytes];
        length |= (uint64_t)(byte & ~VARINT_MORE) << (VARINT_BITS * prefix_bytes++);
        if (length > max_bytes)
            return FRAME_TOO_LARGE;
    } while (byte & VARINT_MORE);

    if (stream->size - prefix_bytes < length)
        return FRAME_INCOMPLETE;
    *body = (struct bytes){stream->data + prefix_bytes, length};
    stream->data += prefix_bytes + length;
    stream->size -= prefix_bytes + length;
    return FRAME_READY;
}

size_t varint_write(uint8_t out[MAX_VARINT_BYTES], uint32_t value)
{
    size_t size = 0;
    for (; value >= VARINT_MORE; value >>= VARINT_BITS)
        out[size++] = (uint8_t)(value | VARINT_MORE);
    out[size++] = (uint8_t)value;
    return size;
}

void frame_append(uint8_t **stream, const ProtobufCMessage *message)
{
    uint8_t prefix[MAX_VARINT_BYTES];
    size_t size = protobuf_c_message_get_packed_size(message);
    append_bytes(stream, prefix, varint_write(prefix, (uint32_t)size));
    if (size)
        protobuf_c_message_pack(message, arraddnptr(*stream, size));
}
