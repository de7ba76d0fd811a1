/* Writes the same codes as a bit_writer, but to memory that is there already, so it can live in
 * registers. It may touch BITS_SLACK_BYTES past the end, both of its output and of what it copies.
 */
#pragma once

#include <common/hot_loop.h>
#include <proto/bits.h>

struct bit_packer {
    uint8_t *at;      /* the byte that is partly written */
    uint64_t latest;  /* ends in that byte's bits */
    uint32_t in_byte; /* how many of them there are */
};

/* `count` is from 1 to BITS_AT_ONCE, and the value fits it. */
ALWAYS_INLINE void pack_bits(struct bit_packer *packer, uint64_t value, uint32_t count)
{
    packer->latest = packer->latest << count | value;
    packer->in_byte += count;
    bits_store(packer->at, packer->latest, packer->in_byte);
    packer->at += packer->in_byte / 8;
    packer->in_byte %= 8;
}

/* In the Exp-Golomb code. */
ALWAYS_INLINE void pack_number(struct bit_packer *packer, uint32_t value, uint32_t order)
{
    uint32_t count = bits_of_number(value, order);
    if (__builtin_expect(count > BITS_AT_ONCE, 0)) {
        pack_bits(packer, 0, count - BITS_AT_ONCE);
        count = BITS_AT_ONCE;
    }
    pack_bits(packer, value + (UINT64_C(1) << order), count);
}

ALWAYS_INLINE void pack_signed(struct bit_packer *packer, int32_t value, uint32_t order)
{
    pack_number(packer, number_of_signed(value), order);
}

/* `count` is at least 1. */
ALWAYS_INLINE void pack_copy(struct bit_packer *packer, const uint8_t *source, uint32_t count)
{
    for (;; source += BITS_AT_ONCE / 8, count -= BITS_AT_ONCE) {
        uint64_t word;
        memcpy(&word, source, sizeof word);
        uint32_t taken = count < BITS_AT_ONCE ? count : BITS_AT_ONCE;
        pack_bits(packer, be64toh(word) >> (64 - taken), taken);
        if (count == taken)
            return;
    }
}

ALWAYS_INLINE size_t bits_packed_since(const struct bit_packer *packer, struct bit_packer earlier)
{
    return (size_t)(packer->at - earlier.at) * 8 + packer->in_byte - earlier.in_byte;
}

/* A packer that adds up to `most_bytes` to a writer. bits_close() then hands them over. */
static inline struct bit_packer bits_open(struct bit_writer *writer, size_t most_bytes)
{
    stbds_arrmaybegrow(writer->bytes, most_bytes + (size_t)2 * BITS_SLACK_BYTES);
    return (struct bit_packer){writer->bytes + arrlenu(writer->bytes), writer->latest,
                               writer->in_byte};
}

static inline void bits_close(struct bit_writer *writer, struct bit_packer packer)
{
    stbds_header(writer->bytes)->length = (size_t)(packer.at - writer->bytes);
    writer->latest = packer.latest;
    writer->in_byte = packer.in_byte;
}

/* Ends a piece that began at `offset_bytes` in a pool of them, and returns its size in bits. */
static inline uint32_t end_piece(struct bit_writer *pool, size_t offset_bytes)
{
    size_t bit_count = bits_written(pool) - offset_bytes * 8;
    bits_finish(pool);
    return (uint32_t)bit_count;
}
