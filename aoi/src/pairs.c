#include "pairs.h"

#include <string.h>

#define MAX_TO_RANK 32
#define MAX_DIGIT_BITS 10
#define GROUP_KEYS 4

void aoi_pairs_add_linked(struct aoi_pairs *pairs, const struct aoi_space *space, uint32_t slot)
{
    const struct aoi_links *links = &space->entities[slot].links;
    uint32_t count = aoi_links_count(links);
    if (count == 0 || !aoi_pairs_make_room(pairs, count))
        return;
    uint64_t *keys = pairs->keys + pairs->count;
    struct aoi_link_walk walk = aoi_links_walk(links, AOI_LEVELS_MASK);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = aoi_pair_key(slot, aoi_links_next(&walk));
    pairs->count += count;
}

/* Puts each key after as many as are smaller, with no branch to mispredict. Repeats land on one
 * place and leave zeros, which read as slot 0 paired with itself. */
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
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        group[i] = keys[i];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        places[i] = next_places[group[i] >> shift & mask]++;
    if (!sorted)
        return;
#pragma GCC unroll 4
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

/* A radix sort over only the bits that slots use. Both halves of a key take as many passes, so
 * the keys end where they began. */
static void sort_by_digits(uint64_t *keys, uint64_t *spare, size_t count, uint32_t slot_count)
{
    uint32_t slot_bits = 32 - (uint32_t)__builtin_clz(slot_count);
    uint32_t digit_count = (slot_bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    uint32_t digit_bits = (slot_bits + digit_count - 1) / digit_count;
    for (uint32_t pass = 0; pass < 2 * digit_count; pass++) {
        uint32_t shift = pass / digit_count * 32 + pass % digit_count * digit_bits;
        sort_by_digit(pass % 2 ? spare : keys, pass % 2 ? keys : spare, count, shift, digit_bits);
    }
}

static size_t copy_distinct(const uint64_t *sorted, uint64_t *distinct, size_t count)
{
    size_t kept = 0;
    uint64_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = sorted[i];
        distinct[kept] = key;
        kept += (key != previous) & (aoi_pair_lower(key) != aoi_pair_higher(key));
        previous = key;
    }
    return kept;
}

void aoi_pairs_order(struct aoi_pairs *pairs, uint32_t slot_count)
{
    size_t count = pairs->count;
    if (count == 0 || !aoi_pairs_make_room(pairs, count))
        return;
    uint64_t *keys = pairs->keys, *spare = keys + count;
    if (count <= MAX_TO_RANK)
        sort_by_rank(keys, spare, count);
    else
        sort_by_digits(keys, spare, count, slot_count);
    pairs->count = copy_distinct(count <= MAX_TO_RANK ? spare : keys, keys, count);
}
