/* Small things that the engine's files share. */
#pragma once

#include <stdio.h>

#include <sim/types.h>

#define CALL_HOOK(sim, hook, ...)                                                                  \
    ((sim)->options.hooks.hook ? (sim)->options.hooks.hook(__VA_ARGS__) : (void)0)

/* The engine checks what it gives the AOI, so a failure is our bug or a lack of memory. */
static inline void aoi_must(enum aoi_status status)
{
    if (status == AOI_OK)
        return;
    fprintf(stderr, "the AOI failed: %s\n", aoi_status_text(status));
    abort();
}

static inline struct aoi_vec aoi_point(struct vec2 point)
{
    return (struct aoi_vec){point.x, point.y, 0};
}

static inline bool bit_is_set(const uint64_t *words, uint32_t bit)
{
    return bit / WORD_BITS < arrlenu(words) && words[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

/* `words` is a growable array. */
static inline void bit_assign(uint64_t **words, uint32_t bit, bool is_set)
{
    while (arrlenu(*words) <= bit / WORD_BITS)
        arrput(*words, 0);
    uint64_t *word = &(*words)[bit / WORD_BITS], mask = 1ULL << bit % WORD_BITS;
    *word = is_set ? *word | mask : *word & ~mask;
}
