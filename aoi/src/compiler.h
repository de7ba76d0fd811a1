/* Every compiler extension that the library uses. Each only makes it faster, and has a plain C
 * stand-in, which defining AOI_PLAIN_C selects on any compiler. */
#pragma once

#include <stdint.h>

#if defined(__GNUC__) && !defined(AOI_PLAIN_C)

/* For the few helpers whose call would cost as much as their work. */
#define AOI_INLINE __attribute__((always_inline)) inline
#define AOI_NEVER_INLINE __attribute__((noinline))
#define AOI_UNLIKELY(condition) __builtin_expect((condition), 0)
#define AOI_PREFETCH(address) __builtin_prefetch(address)
#define AOI_UNROLL _Pragma("GCC unroll 8")

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define AOI_IS_LITTLE_ENDIAN
#endif

#ifdef __SSE2__
#define AOI_HAS_SSE2
#endif

/* GCC for Windows doesn't align the stack for 32-byte vectors, and so can crash when it spills
 * one. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define AOI_HAS_AVX2
#define AOI_AVX2 __attribute__((target("avx2,popcnt")))
#define AOI_PROCESSOR_HAS_AVX2()                                                                   \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt"))
#endif

/* Bits are numbered from 0, the lowest. At least one must be set. */
static inline uint32_t aoi_lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t aoi_highest_bit(uint64_t bits)
{
    return 63 - (uint32_t)__builtin_clzll(bits);
}

#else

#define AOI_INLINE inline
#define AOI_NEVER_INLINE
#define AOI_UNLIKELY(condition) (condition)
#define AOI_PREFETCH(address) ((void)(address))
#define AOI_UNROLL

static inline uint32_t aoi_highest_bit(uint64_t bits)
{
    uint32_t bit = 0;
    for (uint32_t step = 32; step > 0; step /= 2)
        bit += bits >> (bit + step) ? step : 0;
    return bit;
}

static inline uint32_t aoi_lowest_bit(uint64_t bits)
{
    return aoi_highest_bit(bits & (~bits + 1));
}

#endif
