/* Writes the codes that model/bit_reader.h reads. */
#pragma once

#include <endian.h>

#include <common/array.h>
#include <proto/framing.h>
#include <proto/model/bit_reader.h>

enum {
    BITS_AT_ONCE = 56,
    BITS_SLACK_BYTES = 8, /* past the end, which writing may touch */
};

/* Starts zeroed. */
struct bit_writer {
    uint8_t *bytes;   /* a growable array, whole only after bits_finish() */
    uint64_t latest;  /* ends in the bits of the byte that is partly written */
    uint32_t in_byte; /* how many of those there are */
};

/* Stores the last `count` bits of `latest`, and zeros after them, as one word. Writing that
 * way needs no branch that a processor could mispredict, and a crowd makes millions a tick. */
static inline void bits_store(uint8_t *at, uint64_t latest, uint32_t count)
{
    uint64_t word = htobe64(latest << (64 - count));
    memcpy(at, &word, sizeof word);
}

/* `count` is from 1 to BITS_AT_ONCE, and the value fits it. */
static inline void bits_write(struct bit_writer *writer, uint64_t value, uint32_t count)
{
    stbds_arrmaybegrow(writer->bytes, (size_t)2 * BITS_SLACK_BYTES);
    uint8_t *bytes = writer->bytes;
    size_t size = stbds_header(bytes)->length;
    uint64_t latest = writer->latest << count | value;
    count += writer->in_byte;
    bits_store(bytes + size, latest, count);
    stbds_header(bytes)->length = size + count / 8;
    writer->latest = latest;
    writer->in_byte = count % 8;
}

static inline size_t bits_written(const struct bit_writer *writer)
{
    return arrlenu(writer->bytes) * 8 + writer->in_byte;
}

static inline uint32_t bits_of_number(uint32_t value, uint32_t order)
{
    uint32_t width = 64 - (uint32_t)__builtin_clzll(value + (UINT64_C(1) << order));
    return 2 * width - order - 1;
}

static inline void bits_write_number(struct bit_writer *writer, uint32_t value, uint32_t order)
{
    uint32_t count = bits_of_number(value, order);
    if (count > BITS_AT_ONCE) {
        bits_write(writer, 0, count - BITS_AT_ONCE);
        count = BITS_AT_ONCE;
    }
    bits_write(writer, value + (UINT64_C(1) << order), count);
}

/* 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
static inline uint32_t number_of_signed(int32_t value)
{
    return (uint32_t)value << 1 ^ (0 - (uint32_t)(value < 0));
}

static inline void bits_write_signed(struct bit_writer *writer, int32_t value, uint32_t order)
{
    bits_write_number(writer, number_of_signed(value), order);
}

/* Appends the first `count` bits of `source`. */
void bits_append(struct bit_writer *writer, const uint8_t *source, uint32_t count);

/* Pads with zeros to a whole byte. BITS_SLACK_BYTES past the end can then be read. */
void bits_finish(struct bit_writer *writer);

/* Empties it and keeps its memory. */
void bits_clear(struct bit_writer *writer);
