/* Writes the codes that model/bit_reader.h reads. */
#pragma once

#include <common/array.h>
#include <proto/framing.h>
#include <proto/model/bit_reader.h>

/* Starts zeroed. */
struct bit_writer {
    uint8_t *bytes; /* a growable array, whole only after bits_finish() */
    uint64_t pending;
    uint32_t pending_count;
};

/* Moves a full word from `pending` to the bytes. */
void bits_flush_word(struct bit_writer *writer);

/* `count` is at most 32, and the value fits it. These are inline: a crowd makes millions a tick. */
static inline void bits_write(struct bit_writer *writer, uint32_t value, uint32_t count)
{
    writer->pending = writer->pending << count | value;
    writer->pending_count += count;
    if (writer->pending_count >= BITS_IN_WORD)
        bits_flush_word(writer);
}

static inline size_t bits_written(const struct bit_writer *writer)
{
    return arrlenu(writer->bytes) * 8 + writer->pending_count;
}

static inline uint32_t bits_of_number(uint32_t value, uint32_t order)
{
    uint32_t width = 64 - (uint32_t)__builtin_clzll(value + (UINT64_C(1) << order));
    return 2 * width - order - 1;
}

void bits_write_number(struct bit_writer *writer, uint32_t value, uint32_t order);
void bits_write_signed(struct bit_writer *writer, int32_t value, uint32_t order);

/* Appends the first `count` bits of `source`. */
void bits_append(struct bit_writer *writer, const uint8_t *source, uint32_t count);

/* Pads with zeros to a whole byte. */
void bits_finish(struct bit_writer *writer);

/* Empties it and keeps its memory. */
void bits_clear(struct bit_writer *writer);
