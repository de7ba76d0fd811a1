/* One cache line of a link set, searched all at once: with SSE2, which every x86-64 has, or by
 * plain loops. A search gives a bit for each lane that matches. */
#pragma once

#include "compiler.h"

#ifdef AOI_HAS_SSE2
#include <emmintrin.h>
#endif

#define AOI_BUCKET_LINKS 15
#define AOI_BUCKET_LANES ((1u << AOI_BUCKET_LINKS) - 1)

struct aoi_bucket {
    union {
        struct {
            uint32_t links[AOI_BUCKET_LINKS]; /* a free lane is 0 */
            uint32_t spill_count; /* of links that found it full, and went on to the next */
        };
        _Alignas(16) uint32_t words[AOI_BUCKET_LINKS + 1];
    };
};

/* The lanes whose bits among `mask` equal `wanted`. */
static inline uint32_t aoi_bucket_find_plainly(const struct aoi_bucket *bucket, uint32_t mask,
                                               uint32_t wanted)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < AOI_BUCKET_LINKS; i++)
        lanes |= (uint32_t)((bucket->links[i] & mask) == wanted) << i;
    return lanes;
}

#ifdef AOI_HAS_SSE2

static AOI_INLINE uint32_t aoi_bucket_find(const struct aoi_bucket *bucket, uint32_t mask,
                                           uint32_t wanted)
{
    const __m128i *fours = (const __m128i *)bucket;
    __m128i masks = _mm_set1_epi32((int)mask), all_wanted = _mm_set1_epi32((int)wanted), found[4];
    AOI_UNROLL
    for (int i = 0; i < 4; i++)
        found[i] = _mm_cmpeq_epi32(_mm_and_si128(fours[i], masks), all_wanted);
    __m128i bytes =
        _mm_packs_epi16(_mm_packs_epi32(found[0], found[1]), _mm_packs_epi32(found[2], found[3]));
    return (uint32_t)_mm_movemask_epi8(bytes) & AOI_BUCKET_LANES;
}

#else
#define aoi_bucket_find aoi_bucket_find_plainly
#endif
