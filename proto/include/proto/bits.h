/* Numbers packed into bits, highest bit first: of a fixed width, or in an Exp-Golomb code, where
 * small ones are short. Numbers below 2^order take order + 1 bits, and each doubling two more. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <common/array.h>
#include <proto/framing.h>

enum {
    BITS_IN_WORD = 32
};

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

/* Reading past the end, or a number over 32 bits, sets `failed` and gives 0. */
struct bit_reader {
    struct bytes source;
    size_t position;
    bool failed;
};

uint32_t bits_read(struct bit_reader *reader, uint32_t count);
uint32_t bits_read_number(struct bit_reader *reader, uint32_t order);
int32_t bits_read_signed(struct bit_reader *reader, uint32_t order);
