/* Numbers packed into bits, highest bit first: of a fixed width, or in an Exp-Golomb code, where
 * small ones are short. Numbers below 2^order take order + 1 bits, and each doubling two more. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BITS_IN_WORD = 32
};

/* Reading past the end, or a number over 32 bits, sets `failed` and gives 0. */
struct bit_reader {
    struct {
        const uint8_t *data;
        size_t size;
    } source;
    size_t position;
    bool failed;
};

/* At least the next 57 bits, at the top. Beyond the end they are zeros. */
static inline uint64_t bits_peek(const struct bit_reader *reader)
{
    size_t first = reader->position / 8;
    uint64_t word = 0;
    if (first + sizeof word <= reader->source.size) {
        /* Compilers make one load of this. */
        const uint8_t *at = reader->source.data + first;
        word = (uint64_t)at[0] << 56 | (uint64_t)at[1] << 48 | (uint64_t)at[2] << 40 |
               (uint64_t)at[3] << 32 | (uint64_t)at[4] << 24 | (uint64_t)at[5] << 16 |
               (uint64_t)at[6] << 8 | at[7];
    } else {
        for (size_t at = first; at < reader->source.size; at++)
            word |= (uint64_t)reader->source.data[at] << (56 - 8 * (at - first));
    }
    return word << reader->position % 8;
}

static inline uint32_t bits_fail(struct bit_reader *reader)
{
    reader->failed = true;
    reader->position = reader->source.size * 8;
    return 0;
}

static inline uint64_t bits_take(struct bit_reader *reader, uint32_t count)
{
    if (reader->position + count > reader->source.size * 8)
        return bits_fail(reader);
    uint64_t value = bits_peek(reader) >> 1 >> (63 - count);
    reader->position += count;
    return value;
}

static inline uint32_t bits_read(struct bit_reader *reader, uint32_t count)
{
    return (uint32_t)bits_take(reader, count);
}

static inline uint32_t bits_read_number(struct bit_reader *reader, uint32_t order)
{
    uint32_t zeros = (uint32_t)__builtin_clzll(bits_peek(reader) | 1);
    if (zeros + order > BITS_IN_WORD)
        return bits_fail(reader);
    reader->position += zeros;
    uint64_t value = bits_take(reader, zeros + order + 1) - (UINT64_C(1) << order);
    return value > UINT32_MAX ? bits_fail(reader) : (uint32_t)value;
}

static inline int32_t bits_read_signed(struct bit_reader *reader, uint32_t order)
{
    uint32_t number = bits_read_number(reader, order);
    int32_t half = (int32_t)(number >> 1);
    return number & 1 ? -half - 1 : half;
}
