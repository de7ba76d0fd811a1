/* One cache line of a link set, searched all at once: with SSE2, which every x86-64 has, or by
 * plain loops. A search gives a bit for each lane that matches. */
#pragma once

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define AOI_BUCKET_LINKS 12
#define AOI_BUCKET_LANES ((1u << AOI_BUCKET_LINKS) - 1)

/* A free lane is all 0. */
struct aoi_bucket {
    _Alignas(16) uint32_t slots[AOI_BUCKET_LINKS];
    uint8_t levels[AOI_BUCKET_LINKS + 1]; /* the last is always 0: the levels of no link */
    uint16_t spill_count;                 /* of links that found it full, and went on to the next */
};

static inline uint32_t aoi_bucket_with_slot_plainly(const struct aoi_bucket *bucket, uint32_t slot)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < AOI_BUCKET_LINKS; i++)
        lanes |= (uint32_t)(bucket->slots[i] == slot) << i;
    return lanes;
}

static inline uint32_t aoi_bucket_with_level_plainly(const struct aoi_bucket *bucket,
                                                     uint32_t levels_mask)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < AOI_BUCKET_LINKS; i++)
        lanes |= (uint32_t)((bucket->levels[i] & levels_mask) != 0) << i;
    return lanes;
}

#ifdef __SSE2__

static inline uint32_t aoi_bucket_with_slot(const struct aoi_bucket *bucket, uint32_t slot)
{
    const __m128i *fours = (const __m128i *)bucket;
    __m128i wanted = _mm_set1_epi32((int)slot);
    __m128i low =
        _mm_packs_epi32(_mm_cmpeq_epi32(wanted, fours[0]), _mm_cmpeq_epi32(wanted, fours[1]));
    __m128i high = _mm_packs_epi32(_mm_cmpeq_epi32(wanted, fours[2]), _mm_setzero_si128());
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high));
}

static inline uint32_t aoi_bucket_with_level(const struct aoi_bucket *bucket, uint32_t levels_mask)
{
    const __m128i *fours = (const __m128i *)bucket;
    __m128i levels = _mm_and_si128(fours[AOI_BUCKET_LINKS / 4], _mm_set1_epi8((char)levels_mask));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(levels, _mm_setzero_si128())) &
           AOI_BUCKET_LANES;
}

#else
#define aoi_bucket_with_slot aoi_bucket_with_slot_plainly
#define aoi_bucket_with_level aoi_bucket_with_level_plainly
#endif
