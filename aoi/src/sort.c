#include "sort.h"

#include <string.h>

#include "compiler.h"

#define MAX_TO_RANK 32
#define MAX_DIGIT_BITS 10
#define GROUP_KEYS 4

/* Puts each key after as many as are smaller, with no branch to mispredict. Repeats land on one
 * place and leave zeros. */
static void sort_by_rank(const uint64_t *keys, uint64_t *sorted, size_t count)
{
    memset(sorted, 0, count * sizeof *sorted);
    /* Four at a time; near the end, the last key stands in for those that aren't there. */
    for (size_t i = 0, last = count - 1; i < count; i += 4) {
        uint64_t a = keys[i], b = keys[i + 1 < last ? i + 1 : last];
        uint64_t c = keys[i + 2 < last ? i + 2 : last], d = keys[i + 3 < last ? i + 3 : last];
        size_t a_rank = 0, b_rank = 0, c_rank = 0, d_rank = 0;
        for (size_t j = 0; j < count; j++) {
            a_rank += keys[j] < a;
            b_rank += keys[j] < b;
            c_rank += keys[j] < c;
            d_rank += keys[j] < d;
        }
        sorted[a_rank] = a;
        sorted[b_rank] = b;
        sorted[c_rank] = c;
        sorted[d_rank] = d;
    }
}

/* Gives each key the next place for its digit. Keys are all read before any is written, because a
 * read may wait until the processor knows where every earlier write goes. */
static AOI_INLINE void deal(const uint64_t *keys, size_t count, uint32_t shift, size_t mask,
                            size_t *next_places, uint64_t *sorted)
{
    uint64_t group[GROUP_KEYS];
    size_t places[GROUP_KEYS];
    AOI_UNROLL
    for (size_t i = 0; i < count; i++)
        group[i] = keys[i];
    AOI_UNROLL
    for (size_t i = 0; i < count; i++)
        places[i] = next_places[group[i] >> shift & mask]++;
    if (!sorted)
        return;
    AOI_UNROLL
    for (size_t i = 0; i < count; i++)
        sorted[places[i]] = group[i];
}

/* With no `sorted`, it only counts. */
static AOI_INLINE void deal_all(const uint64_t *keys, size_t count, uint32_t shift, size_t mask,
                                size_t *next_places, uint64_t *sorted)
{
    size_t dealt = 0;
    for (; dealt + GROUP_KEYS <= count; dealt += GROUP_KEYS)
        deal(keys + dealt, GROUP_KEYS, shift, mask, next_places, sorted);
    for (; dealt < count; dealt++)
        deal(keys + dealt, 1, shift, mask, next_places, sorted);
}

static void sort_by_digit(const uint64_t *keys, uint64_t *sorted, size_t count, uint32_t shift,
                          uint32_t digit_bits)
{
    size_t starts[1 << MAX_DIGIT_BITS];
    size_t mask = ((size_t)1 << digit_bits) - 1;
    memset(starts, 0, (mask + 1) * sizeof *starts);
    deal_all(keys, count, shift, mask, starts, NULL);
    for (size_t digit = 0, start = 0; digit <= mask; digit++) {
        size_t digit_count = starts[digit];
        starts[digit] = start;
        start += digit_count;
    }
    deal_all(keys, count, shift, mask, starts, sorted);
}

uint64_t *aoi_sort(uint64_t *keys, uint64_t *spare, size_t count, uint64_t used_bits)
{
    if (count <= MAX_TO_RANK) {
        sort_by_rank(keys, spare, count);
        return spare;
    }
    /* A radix sort. Each stretch of used bits is cut into as few equal digits as will do. */
    while (used_bits) {
        uint32_t shift = aoi_lowest_bit(used_bits);
        uint32_t stretch = aoi_lowest_bit(~(used_bits >> shift) | UINT64_C(1) << 63);
        uint32_t digit_count = (stretch + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
        uint32_t digit_bits = (stretch + digit_count - 1) / digit_count;
        sort_by_digit(keys, spare, count, shift, digit_bits);
        used_bits &= ~(((UINT64_C(1) << digit_bits) - 1) << shift);

        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
