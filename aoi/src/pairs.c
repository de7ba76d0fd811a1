#include "pairs.h"

#include "sort.h"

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
    uint64_t slot_bits = (UINT64_C(2) << aoi_highest_bit(slot_count)) - 1;
    const uint64_t *sorted =
        aoi_sort(pairs->keys, pairs->keys + count, count, slot_bits << 32 | slot_bits);
    pairs->count = copy_distinct(sorted, pairs->keys, count);
}
