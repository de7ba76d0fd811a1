#include "dirty_filter.h"

#include "replica_key.h"

enum {
    KEYS_IN_LINE = CACHE_LINE_BYTES / sizeof(uint32_t),
};

ALWAYS_INLINE void set_flags(struct dirty_filter *filter, uint32_t slot, uint16_t flags)
{
    filter->flags[slot] = flags;
    filter->low_flags[slot] = (uint8_t)flags;
}

void dirty_filter_begin_tick(struct dirty_filter *filter, const struct entities *entities)
{
    size_t count = arrlenu(entities->flags);
    arrsetlen(filter->flags, count);
    arrsetlen(filter->low_flags, count);
    const uint16_t *flags = memcpy(filter->flags, entities->flags, count * sizeof *flags);
    uint8_t *low_flags = filter->low_flags;
    for (size_t slot = 0; slot < count; slot++)
        low_flags[slot] = (uint8_t)flags[slot];
}

void dirty_filter_free(struct dirty_filter *filter)
{
    arrfree(filter->flags);
    arrfree(filter->low_flags);
    arrfree(filter->saved_flags);
}

void dirty_filter_mark_events(struct dirty_filter *filter, struct level_changes changes)
{
    ARRAY_RESERVE(filter->saved_flags, changes.count);
    for (size_t i = 0; i < changes.count; i++) {
        struct level_change change = changes.items[i];
        uint16_t flags = filter->saved_flags[i] = filter->flags[change.slot];
        set_flags(filter, change.slot,
                  (uint16_t)(without_event(flags) | FLAG_ANY_TRACK |
                             (change.level + 1) << FLAG_SPARE_SHIFT));
    }
}

void dirty_filter_unmark_events(struct dirty_filter *filter, struct level_changes changes)
{
    for (size_t i = changes.count; i-- > 0;)
        set_flags(filter, changes.items[i].slot, filter->saved_flags[i]);
}

ALWAYS_INLINE size_t is_dirty(const uint8_t *low_flags, uint32_t key)
{
    return (low_flags[key >> KEY_SLOT_SHIFT] & key) != 0;
}

/* Every place is written, and kept only if it is dirty, so there is no branch to mispredict. */
size_t dirty_filter_scan(const struct dirty_filter *filter, const uint32_t *keys, size_t key_count,
                         uint32_t *places)
{
    const size_t ahead = SCAN_AHEAD_BYTES / sizeof *keys;
    const uint8_t *low_flags = filter->low_flags;
    size_t count = 0, place = 0;
    for (; place + KEYS_IN_LINE <= key_count; place += KEYS_IN_LINE) {
        __builtin_prefetch(&keys[smaller(place + ahead, key_count - 1)]);
#pragma GCC unroll 16
        for (size_t i = 0; i < KEYS_IN_LINE; i++) {
            uint32_t key = keys[place + i];
            places[count] = (uint32_t)(place + i);
            count += is_dirty(low_flags, key);
        }
    }
    for (; place < key_count; place++) {
        places[count] = (uint32_t)place;
        count += is_dirty(low_flags, keys[place]);
    }
    return count;
}
