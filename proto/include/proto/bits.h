/* Numbers packed into bits, highest bit first: of a fixed width, or in an Exp-Golomb code, where
 * small ones are short. Numbers below 2^order take order + 1 bits, and each doubling two more. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <proto/framing.h>

/* Starts zeroed. */
struct bit_writer {
    uint8_t *bytes; /* a growable array, whole only after bits_finish() */
    uint64_t pending;
    uint32_t pending_count;
};

/* `count` is at most 32, and the value fits it. */
void bits_write(struct bit_writer *writer, uint32_t value, uint32_t count);
void bits_write_number(struct bit_writer *writer, uint32_t value, uint32_t order);
void bits_write_signed(struct bit_writer *writer, int32_t value, uint32_t order);

/* Appends the first `count` bits of `source`. */
void bits_append(struct bit_writer *writer, const uint8_t *source, uint32_t count);

/* Pads with zeros to a whole byte. */
void bits_finish(struct bit_writer *writer);

/* Empties it and keeps its memory. */
void bits_clear(struct bit_writer *writer);

size_t bits_written(const struct bit_writer *writer);
uint32_t bits_of_number(uint32_t value, uint32_t order);

/* Reading past the end, or a number over 32 bits, sets `failed` and gives 0. */
struct bit_reader {
    struct bytes source;
    size_t position;
    bool failed;
};

uint32_t bits_read(struct bit_reader *reader, uint32_t count);
uint32_t bits_read_number(struct bit_reader *reader, uint32_t order);
int32_t bits_read_signed(struct bit_reader *reader, uint32_t order);
