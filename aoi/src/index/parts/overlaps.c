#include "index/parts/overlaps.h"

#define FIRST_RECORD_COUNT 64
#define MAX_RECORD_COUNT (1u << 31)

static uint32_t bucket_of(const struct aoi_overlaps *set, uint32_t watcher, uint32_t target)
{
    uint32_t hash = (watcher * 0x85ebca77u + target) * 0x9e3779b1u;
    return (uint32_t)((uint64_t)hash * set->record_count >> 32);
}

static uint32_t unused_list(const struct aoi_overlaps *set)
{
    return set->record_count;
}

/* There are as many buckets as records, so all are hashed again. */
static bool double_records(struct aoi_overlaps *set, const struct aoi_space *space)
{
    uint32_t old_count = set->record_count, count = old_count ? 2 * old_count : FIRST_RECORD_COUNT;
    if (old_count == MAX_RECORD_COUNT || !aoi_cells_reserve(&set->by_watcher, space, 1, count) ||
        !aoi_cells_reserve(&set->by_target, space, 1, count) ||
        !aoi_cells_reserve(&set->by_hash, space, count + 1, count))
        return false;

    set->record_count = count;
    aoi_cells_clear(&set->by_hash, count + 1, count);
    for (uint32_t record = count - 1; record > 0; record--) {
        uint32_t *watcher = &set->by_watcher.members[record].cell;
        uint32_t *target = &set->by_target.members[record].cell;
        if (record >= old_count)
            *watcher = *target = AOI_NO_CELL;
        aoi_cells_put(&set->by_hash, record,
                      record < old_count ? bucket_of(set, *watcher, *target) : unused_list(set));
    }
    return true;
}

bool aoi_overlaps_reserve(struct aoi_overlaps *set, const struct aoi_space *space)
{
    if (!aoi_cells_reserve(&set->by_watcher, space, space->slot_count, 1) ||
        !aoi_cells_reserve(&set->by_target, space, space->slot_count, 1))
        return false;
    for (; set->slot_count < space->slot_count; set->slot_count++)
        set->by_watcher.firsts[set->slot_count] = set->by_target.firsts[set->slot_count] = 0;
    return set->record_count > 0 || double_records(set, space);
}

void aoi_overlaps_release(struct aoi_overlaps *set, const struct aoi_space *space)
{
    aoi_cells_release(&set->by_watcher, space);
    aoi_cells_release(&set->by_target, space);
    aoi_cells_release(&set->by_hash, space);
}

bool aoi_overlaps_add(struct aoi_overlaps *set, const struct aoi_space *space, uint32_t watcher,
                      uint32_t target)
{
    if (!set->by_hash.firsts[unused_list(set)] && !double_records(set, space))
        return false;
    uint32_t record = set->by_hash.firsts[unused_list(set)];
    aoi_cells_put(&set->by_watcher, record, watcher);
    aoi_cells_put(&set->by_target, record, target);
    aoi_cells_put(&set->by_hash, record, bucket_of(set, watcher, target));
    return true;
}

uint32_t aoi_overlaps_find(const struct aoi_overlaps *set, uint32_t watcher, uint32_t target)
{
    uint32_t record = set->by_hash.firsts[bucket_of(set, watcher, target)];
    while (record && (set->by_watcher.members[record].cell != watcher ||
                      set->by_target.members[record].cell != target))
        record = set->by_hash.members[record].next;
    return record;
}

void aoi_overlaps_remove(struct aoi_overlaps *set, uint32_t record)
{
    aoi_cells_put(&set->by_watcher, record, AOI_NO_CELL);
    aoi_cells_put(&set->by_target, record, AOI_NO_CELL);
    aoi_cells_put(&set->by_hash, record, unused_list(set));
}

void aoi_overlaps_remove_all_of(struct aoi_overlaps *set, uint32_t slot)
{
    while (set->by_watcher.firsts[slot])
        aoi_overlaps_remove(set, set->by_watcher.firsts[slot]);
    while (set->by_target.firsts[slot])
        aoi_overlaps_remove(set, set->by_target.firsts[slot]);
}
