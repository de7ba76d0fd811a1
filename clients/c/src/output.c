#include "output.h"

#include <float.h>

#include "errors.h"
#include "wire.h"

enum {
    MAX_OUTPUT_BYTES = 1 << 20,
    MAX_MESSAGE_BYTES = 8000,
    MAX_VARINT_BYTES = 10,
};

/* Puts bytes in at `at`, before any that are there. */
static void insert(struct writer *writer, size_t at, const void *bytes, size_t size)
{
    struct buffer *output = &writer->client->output;
    writer->failed = writer->failed || size > MAX_OUTPUT_BYTES - output->size ||
                     !sli_extend(writer->client, output, size);
    if (writer->failed || size == 0)
        return;
    memmove(output->bytes + at + size, output->bytes + at, output->size - size - at);
    memcpy(output->bytes + at, bytes, size);
}

static void insert_varint(struct writer *writer, size_t at, uint64_t value)
{
    uint8_t bytes[MAX_VARINT_BYTES];
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    insert(writer, at, bytes, size);
}

static size_t end_of(const struct writer *writer)
{
    return writer->client->output.size;
}

static void put_tag(struct writer *writer, uint32_t number, enum wire_type type)
{
    insert_varint(writer, end_of(writer), number << 3 | type);
}

void sli_open(struct writer *writer, uint32_t number)
{
    put_tag(writer, number, WIRE_BYTES);
    writer->starts[writer->depth++] = end_of(writer);
}

void sli_close(struct writer *writer)
{
    size_t start = writer->starts[--writer->depth];
    insert_varint(writer, start, end_of(writer) - start);
}

struct writer sli_begin(struct sl_client *client, enum message_body body)
{
    struct writer writer = {.client = client, .starts = {client->output.size}, .depth = 1};
    sli_open(&writer, body);
    return writer;
}

bool sli_finish(struct writer *writer)
{
    while (writer->depth > 1)
        sli_close(writer);
    writer->failed |= end_of(writer) - writer->starts[0] > MAX_MESSAGE_BYTES;
    sli_close(writer);
    if (writer->failed)
        writer->client->output.size = writer->starts[0];
    return !writer->failed;
}

void sli_put_varint(struct writer *writer, uint32_t number, uint64_t value)
{
    put_tag(writer, number, WIRE_VARINT);
    insert_varint(writer, end_of(writer), value);
}

static void put_fixed(struct writer *writer, uint32_t number, uint64_t bits, size_t size)
{
    uint8_t bytes[sizeof bits];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
    put_tag(writer, number, size == sizeof bits ? WIRE_FIXED_64 : WIRE_FIXED_32);
    insert(writer, end_of(writer), bytes, size);
}

void sli_put_float(struct writer *writer, uint32_t number, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    writer->failed |= !isfinite(value);
    put_fixed(writer, number, bits, sizeof bits);
}

void sli_put_double(struct writer *writer, uint32_t number, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    writer->failed |= !(fabs(value) <= DBL_MAX); /* MinGW warns of isfinite() on a double */
    put_fixed(writer, number, bits, sizeof bits);
}

void sli_put_bytes(struct writer *writer, uint32_t number, struct sl_bytes bytes)
{
    sli_open(writer, number);
    insert(writer, end_of(writer), bytes.data, bytes.size);
    sli_close(writer);
}

void sli_put_text(struct writer *writer, uint32_t number, const char *text)
{
    if (text)
        sli_put_bytes(writer, number, (struct sl_bytes){(const uint8_t *)text, strlen(text)});
}

struct sl_bytes sl_client_output(const struct sl_client *client)
{
    return (struct sl_bytes){client->output.bytes, client->output.size};
}

void sl_client_mark_sent(struct sl_client *client, size_t size)
{
    struct buffer *output = &client->output;
    output->size -= size < output->size ? size : output->size;
    if (output->size)
        memmove(output->bytes, output->bytes + size, output->size);
}
