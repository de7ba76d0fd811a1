#include "dirty_filter.h"

#include "byte_marks.h"
#include "replica_key.h"

enum {
    KEYS_IN_LINE = CACHE_LINE_BYTES / sizeof(uint32_t)
};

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
    arrfree(filter->matches);
}

void dirty_filter_mark_events(struct dirty_filter *filter, struct level_changes changes)
{
    uint16_t *flags = filter->flags;
    uint8_t *low_flags = filter->low_flags;
    for (size_t i = 0; i < changes.count; i++) {
        struct level_change change = changes.items[i];
        flags[change.slot] =
            (uint16_t)(without_event(flags[change.slot]) | (change.level + 1) << FLAG_SPARE_SHIFT);
        low_flags[change.slot] = UINT8_MAX;
    }
}

void dirty_filter_unmark_events(struct dirty_filter *filter, struct level_changes changes)
{
    const uint16_t *flags = filter->flags;
    uint8_t *low_flags = filter->low_flags;
    for (size_t i = 0; i < changes.count; i++)
        low_flags[changes.items[i].slot] = (uint8_t)flags[changes.items[i].slot];
}

/* The AND of each key with its entity's flags, and then a word of zeros. */
static void match_keys(struct dirty_filter *filter, const uint32_t *keys, size_t key_count)
{
    ARRAY_RESERVE(filter->matches, key_count + (size_t)2 * WORD_BITS);
    const uint8_t *low_flags = filter->low_flags;
    uint8_t *matches = filter->matches;
    const size_t ahead = SCAN_AHEAD_BYTES / sizeof *keys;
    size_t line_count = key_count / KEYS_IN_LINE;
    for (size_t line = 0; line < line_count; line++) {
        __builtin_prefetch(keys + smaller(ahead, key_count - 1 - line * KEYS_IN_LINE));
#pragma GCC unroll 16
        for (size_t i = 0; i < KEYS_IN_LINE; i++)
            matches[i] = (uint8_t)(low_flags[keys[i] >> KEY_SLOT_SHIFT] & keys[i]);
        matches += KEYS_IN_LINE;
        keys += KEYS_IN_LINE;
    }
    for (size_t i = 0; i < key_count % KEYS_IN_LINE; i++)
        *matches++ = (uint8_t)(low_flags[keys[i] >> KEY_SLOT_SHIFT] & keys[i]);
    memset(matches, 0, WORD_BITS);
}

struct matched_words {
    uint64_t dirty, unusual;
};

ALWAYS_INLINE struct matched_words words_at(const uint8_t *matches, uint8_t unusual_bits)
{
    return (struct matched_words){bytes_marked(matches, (uint8_t)~FLAG_UNUSUAL),
                                  bytes_marked(matches, unusual_bits)};
}

void dirty_filter_scan(struct dirty_filter *filter, const uint32_t *keys, size_t key_count,
                       bool parts_plain, struct place_list *plain, struct place_list *others)
{
    match_keys(filter, keys, key_count);
    const uint8_t *matches = filter->matches;
    uint8_t unusual_bits = parts_plain ? (uint8_t)~FLAG_ANY_TRACK : UINT8_MAX;
    uint32_t *next_plain = plain->places, *next_other = others->places;
    struct matched_words next = words_at(matches, unusual_bits);
    for (size_t first = 0; first < key_count; first += WORD_BITS) {
        struct matched_words words = next;
        next = words_at(matches + smaller(first + WORD_BITS, key_count), unusual_bits);
        next_plain = list_places(next_plain, words.dirty & ~words.unusual, first);
        next_other = list_places(next_other, words.dirty & words.unusual, first);
    }
    plain->count = (size_t)(next_plain - plain->places);
    others->count = (size_t)(next_other - others->places);
}
