/* Joins encoded pieces into a frame's strings of bits. Unlike a bit_writer it writes to memory that
 * is there already, so it can live in registers. It may touch BITS_SLACK_BYTES past the end, both
 * of its output and of what it copies. */
#pragma once

#include <proto/bits.h>

#include "arrays.h"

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

/* In the Exp-Golomb code, which must fit BITS_AT_ONCE. */
ALWAYS_INLINE void pack_number(struct bit_packer *packer, uint32_t value, uint32_t order)
{
    pack_bits(packer, value + (UINT64_C(1) << order), bits_of_number(value, order));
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

/* Ends a piece that began at `offset_bytes` in a pool of them, and returns its size in bits. */
static inline uint32_t end_piece(struct bit_writer *pool, size_t offset_bytes)
{
    size_t bit_count = bits_written(pool) - offset_bytes * 8;
    bits_finish(pool);
    return (uint32_t)bit_count;
}
