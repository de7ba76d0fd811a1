/* One cache line of a link set, searched all at once: with SSE2, which every x86-64 has, or by a
 * plain loop. */
#pragma once

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define AOI_BUCKET_LINKS 15

/* The last word counts the links that found the bucket full, and went on to the next. */
#define AOI_SPILL_COUNT AOI_BUCKET_LINKS

struct aoi_bucket {
    uint32_t words[AOI_BUCKET_LINKS + 1]; /* links, with 0 where there is none */
};

#define AOI_BUCKET_LANES ((1u << AOI_BUCKET_LINKS) - 1)

/* A bit for each link whose `mask` bits equal `wanted`. */
static inline uint32_t aoi_bucket_match_plainly(const struct aoi_bucket *bucket, uint32_t mask,
                                                uint32_t wanted)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < AOI_BUCKET_LINKS; i++)
        lanes |= (uint32_t)((bucket->words[i] & mask) == wanted) << i;
    return lanes;
}

#ifdef __SSE2__

static inline __m128i aoi_bucket_match_four(const struct aoi_bucket *bucket, int quarter,
                                            uint32_t mask, uint32_t wanted)
{
    __m128i links = _mm_loadu_si128((const __m128i *)bucket + quarter);
    return _mm_cmpeq_epi32(_mm_and_si128(links, _mm_set1_epi32((int)mask)),
                           _mm_set1_epi32((int)wanted));
}

static inline uint32_t aoi_bucket_match(const struct aoi_bucket *bucket, uint32_t mask,
                                        uint32_t wanted)
{
    __m128i low = _mm_packs_epi32(aoi_bucket_match_four(bucket, 0, mask, wanted),
                                  aoi_bucket_match_four(bucket, 1, mask, wanted));
    __m128i high = _mm_packs_epi32(aoi_bucket_match_four(bucket, 2, mask, wanted),
                                   aoi_bucket_match_four(bucket, 3, mask, wanted));
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high)) & AOI_BUCKET_LANES;
}

#else
#define aoi_bucket_match aoi_bucket_match_plainly
#endif
