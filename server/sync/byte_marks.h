/* Turns a row of bytes into the places of those that are marked, without a branch for each. */
#pragma once

#include <common/hot_loop.h>
#include <sim/entity_state.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    PLACES_AT_ONCE = 4
};

/* A bit for each of the next WORD_BITS bytes that has any of `marks`. */
ALWAYS_INLINE uint64_t bytes_marked(const uint8_t *bytes, uint8_t marks)
{
    uint64_t unmarked = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t i = 0; i < WORD_BITS; i += sizeof(__m128i)) {
        __m128i kept = _mm_and_si128(_mm_loadu_si128((const __m128i *)(bytes + i)),
                                     _mm_set1_epi8((char)marks));
        unmarked |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(kept, _mm_setzero_si128())) << i;
    }
#else
    for (size_t i = 0; i < WORD_BITS; i++)
        unmarked |= (uint64_t) !(bytes[i] & marks) << i;
#endif
    return ~unmarked;
}

/* Lists the word's bits as places from `first` on, and returns the end of the list. It writes one
 * past that, which is cheaper than a loop whose end would be mispredicted. */
ALWAYS_INLINE uint32_t *list_places(uint32_t *places, uint64_t word, size_t first)
{
    const uint64_t last_bit = UINT64_C(1) << (WORD_BITS - 1);
    do {
#pragma GCC unroll 4
        for (size_t i = 0; i < PLACES_AT_ONCE; i++) {
            *places = (uint32_t)first + (uint32_t)__builtin_ctzll(word | last_bit);
            places += word != 0;
            word &= word - 1;
        }
    } while (word);
    return places;
}
