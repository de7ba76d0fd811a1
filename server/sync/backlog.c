#include "backlog.h"

#include <assert.h>
#include <endian.h>
#include <stddef.h>

#include <sim/lifecycle.h>

#include "byte_marks.h"
#include "replica_key.h"

/* A set is first copied to rows of small numbers, by place. Each question about it can then be put
 * to many replicas at once, and is answered with a word of bits. */

/* In a row of matches, beside the bits that the key shares with the flags. */
enum {
    MATCH_JOINED = KEY_IN_VIEW, /* it became pending in this tick */
    MATCH_DIRTY = UINT8_MAX ^ MATCH_JOINED,
};

/* In a row of news. */
enum {
    NEWS_SHIFT = 8,
    NEWS_EVENT = (UINT8_MAX << FLAG_SPARE_SHIFT >> NEWS_SHIFT) & UINT8_MAX,
    NEWS_MESSAGES = FLAG_MESSAGES >> NEWS_SHIFT,
    NEWS_TO_MISS = (FLAG_ANY_TRACK << FLAG_CORRECTED_SHIFT | FLAG_VALUES) >> NEWS_SHIFT,
};

enum {
    ABOVE_CUTOFF = 1 << 0,
    AT_CUTOFF = 1 << 1,
};

/* All above `urgency` resume, and the first `count` of those at it. */
struct cutoff {
    int16_t urgency;
    size_t count;
};

/* A crowd's sets don't fit the cache. Each is asked for a word of replicas at a time, during the
 * work on the set before. */
ALWAYS_INLINE void prefetch_word(const struct replica_set *set, size_t first)
{
    if (!set || !set->pending || first + WORD_BITS > set->capacity)
        return;
    prefetch_bytes(set->keys + first, WORD_BITS * sizeof *set->keys);
    prefetch_bytes(set->waits + first, WORD_BITS * sizeof *set->waits);
    prefetch_bytes(set->pending + first, WORD_BITS * sizeof *set->pending);
}

/* Also notes in each key which of its details have gone stale. */
ALWAYS_INLINE void match_flags(uint32_t *restrict keys, const uint16_t *restrict flags,
                               size_t count, uint8_t *restrict matches, uint8_t *restrict news)
{
    for (size_t i = 0; i < count; i++) {
        matches[i] = (uint8_t)(flags[i] & keys[i] & MATCH_DIRTY);
        news[i] = (uint8_t)(flags[i] >> NEWS_SHIFT);
        keys[i] &= ~(uint32_t)(flags[i] & DETAIL_PARTS);
    }
}

static_assert(sizeof(struct replica_wait) == sizeof(uint32_t) &&
                  offsetof(struct replica_wait, urgent_since_tick) == 0,
              "the tick is the first half of a wait");

/* Reads the whole wait, because gcc makes no vector code of a loop that skips a part of each. */
ALWAYS_INLINE uint16_t urgent_since_tick(const struct replica_wait *wait)
{
    uint32_t whole;
    memcpy(&whole, wait, sizeof whole);
    return (uint16_t)(BYTE_ORDER == LITTLE_ENDIAN ? whole : whole >> 16);
}

/* Only one that is pending has an urgency. */
ALWAYS_INLINE void find_urgencies(const struct replica_wait *restrict waits,
                                  const uint8_t *restrict matches, size_t count, uint16_t tick,
                                  uint16_t *restrict urgencies)
{
    for (size_t i = 0; i < count; i++) {
        uint16_t urgency = (uint16_t)(tick - urgent_since_tick(&waits[i]));
        urgency = urgency < CANNOT_WAIT ? urgency : CANNOT_WAIT;
        urgencies[i] = matches[i] & KEY_PENDING ? urgency : 0;
    }
}

ALWAYS_INLINE void fill_word(struct replica_set *set, struct backlog_rows rows, size_t first,
                             size_t count, uint16_t tick)
{
    match_flags(set->keys + first, rows.flags + first, count, rows.matches + first,
                rows.news + first);
    find_urgencies(set->waits + first, rows.matches + first, count, tick, rows.urgencies + first);
}

/* Only the first loop goes one replica at a time. The compiler turns the others into vector code,
 * where it knows that they have a whole word's worth. */
static void fill_rows(struct replica_set *set, uint16_t tick, struct client_diff *diff)
{
    size_t count = set->told_count;
    ARRAY_RESERVE(diff->rows.flags, count);
    ARRAY_RESERVE(diff->rows.matches, count + WORD_BITS);
    ARRAY_RESERVE(diff->rows.news, count + WORD_BITS);
    ARRAY_RESERVE(diff->rows.urgencies, count + WORD_BITS);
    struct backlog_rows rows = diff->rows;
    const uint32_t *keys = set->keys;
    const uint16_t *all_flags = diff->filter.flags;
#pragma GCC unroll 4
    for (size_t place = 0; place < count; place++)
        rows.flags[place] = all_flags[keys[place] >> KEY_SLOT_SHIFT];
    memset(rows.matches + count, 0, WORD_BITS);
    memset(rows.news + count, 0, WORD_BITS);
    memset(rows.urgencies + count, 0, WORD_BITS * sizeof *rows.urgencies);

    size_t first = 0;
    for (; count - first >= WORD_BITS; first += WORD_BITS)
        fill_word(set, rows, first, WORD_BITS, tick);
    fill_word(set, rows, first, count - first, tick);
}

/* In a melee most replicas that were up to date now lack only their health. They join the line
 * here, without becoming records first. */
static void line_up(struct replica_set *set, const struct entities *entities,
                    struct backlog_rows rows)
{
    const uint32_t tick = entities->tick;
    const uint16_t urgency = (uint16_t)urgency_ticks(0, LEVEL_NEAR, entities->config->tick_hz);
    const struct entity_summary *summaries = entities->summaries;
    uint32_t *keys = set->keys;
    struct replica_wait *waits = set->waits;
    struct pending_replica *pending = set->pending;
    for (size_t first = 0, end = set->told_count; first < end; first += WORD_BITS) {
        uint64_t word = bytes_marked(rows.matches + first, FLAG_HEALTH) &
                        ~bytes_marked(rows.matches + first, KEY_PENDING) &
                        ~bytes_marked(rows.news + first, UINT8_MAX ^ NEWS_MESSAGES);
        for (; word; word &= word - 1) {
            size_t place = first + (size_t)__builtin_ctzll(word);
            uint32_t key = keys[place];
            if ((uint8_t)key != KEY_NEAR_AND_WOUNDED)
                continue;
            uint32_t id = summaries[key >> KEY_SLOT_SHIFT].id;
            uint16_t fingerprint = summaries[key >> KEY_SLOT_SHIFT].fingerprints[0];
            keys[place] = key | KEY_PENDING;
            rows.matches[place] = KEY_PENDING | MATCH_JOINED;
            rows.urgencies[place] = urgency < CANNOT_WAIT ? urgency : CANNOT_WAIT;
            waits[place] = (struct replica_wait){(uint16_t)(tick - urgency), LEVEL_NEAR, 0};
            pending[place] = (struct pending_replica){id, tick, fingerprint, 0};
        }
    }
}

static_assert(MAX_ENTITIES * 2 / WORD_BITS < UINT16_MAX, "a column's count fits");

static size_t count_above(const uint16_t *urgencies, size_t count, int16_t urgency)
{
    uint16_t columns[WORD_BITS] = {0};
    for (const uint16_t *at = urgencies; at < urgencies + count; at += WORD_BITS)
#pragma GCC unroll 8
        for (size_t i = 0; i < WORD_BITS; i++)
            columns[i] = (uint16_t)(columns[i] + ((int16_t)at[i] > urgency));
    uint32_t total = 0;
    for (size_t i = 0; i < WORD_BITS; i++)
        total += columns[i];
    return total;
}

/* A binary search, which is quicker than a histogram because it compares many at once. */
static struct cutoff find_cutoff(const uint16_t *urgencies, size_t count, size_t most_resumed)
{
    struct cutoff cutoff = {CANNOT_WAIT - 1, most_resumed};
    size_t unwaiting_count = count_above(urgencies, count, cutoff.urgency);
    for (int16_t lowest = 0; most_resumed && lowest < cutoff.urgency;) {
        int16_t middle = (int16_t)((lowest + cutoff.urgency) / 2);
        size_t above_count = count_above(urgencies, count, middle) - unwaiting_count;
        if (above_count < most_resumed)
            cutoff = (struct cutoff){middle, most_resumed - above_count};
        else
            lowest = (int16_t)(middle + 1);
    }
    return cutoff;
}

/* A word of those that are urgent enough. It uses up the cutoff's count. */
ALWAYS_INLINE uint64_t take_urgent(const uint16_t *urgencies, struct cutoff *cutoff)
{
    uint8_t marks[WORD_BITS];
    for (size_t i = 0; i < WORD_BITS; i++)
        marks[i] = (uint8_t)(((int16_t)urgencies[i] > cutoff->urgency ? ABOVE_CUTOFF : 0) |
                             ((int16_t)urgencies[i] == cutoff->urgency ? AT_CUTOFF : 0));
    uint64_t tied = bytes_marked(marks, AT_CUTOFF), left_out = tied;
    for (; left_out && cutoff->count > 0; cutoff->count--)
        left_out &= left_out - 1;
    return bytes_marked(marks, ABOVE_CUTOFF) | (tied ^ left_out);
}

/* Notes what these, which go on waiting, have missed. Returns how many missed a correction. */
static size_t miss_changes(struct replica_set *set, const struct entities *entities,
                           const uint8_t *news, size_t first, uint64_t word)
{
    uint32_t followed_tracks = set->gets_baselines ? KEY_TRACKS : 0;
    size_t correction_count = 0;
    for (; word; word &= word - 1) {
        size_t place = first + (size_t)__builtin_ctzll(word);
        uint32_t key = set->keys[place], flags = (uint32_t)news[place] << NEWS_SHIFT;
        struct replica_wait *wait = &set->waits[place];
        if (flags >> FLAG_CORRECTED_SHIFT & key & followed_tracks) {
            wait->owed_motion = wait->owed_motion ? PART_WHOLE_MOTION : PART_LATE_CORRECTION;
            correction_count++;
        }
        if (flags & FLAG_VALUES)
            set->pending[place].owed_groups |=
                entities->summaries[key >> KEY_SLOT_SHIFT].changed_groups;
    }
    return correction_count;
}

static struct level_change *hear_all(const uint32_t *keys, const struct replica_wait *waits,
                                     uint64_t word, struct level_change *next)
{
    for (; word; word &= word - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(word);
        next++->word = level_change_of(keys[i] >> KEY_SLOT_SHIFT, waits[i].level).word;
    }
    return next;
}

void backlog_sift(struct replica_set *set, size_t most_resumed, const struct entities *entities,
                  struct client_diff *diff)
{
    fill_rows(set, (uint16_t)entities->tick, diff);
    struct backlog_rows rows = diff->rows;
    line_up(set, entities, rows);
    struct cutoff cutoff = find_cutoff(rows.urgencies, set->told_count, most_resumed);

    uint32_t *flagged = diff->flagged.places;
    struct level_change *heard = diff->heard;
    for (size_t first = 0; first < set->told_count; first += WORD_BITS) {
        prefetch_word(diff->next_set, first);
        const uint8_t *matches = rows.matches + first, *news = rows.news + first;
        uint64_t events = bytes_marked(news, NEWS_EVENT);
        uint64_t waiting = bytes_marked(matches, KEY_PENDING) & ~events &
                           ~take_urgent(rows.urgencies + first, &cutoff);
        uint64_t joined = bytes_marked(matches, MATCH_JOINED);
        flagged =
            list_places(flagged, (bytes_marked(matches, MATCH_DIRTY) | events) & ~waiting, first);
        heard = hear_all(set->keys + first, set->waits + first,
                         waiting & bytes_marked(news, NEWS_MESSAGES), heard);
        diff->correction_count += miss_changes(set, entities, rows.news, first,
                                               waiting & bytes_marked(news, NEWS_TO_MISS));
        diff->waiting_count += (size_t)__builtin_popcountll(waiting);
        diff->newly_pending_count += (size_t)__builtin_popcountll(waiting & joined);
    }
    for (uint32_t place = set->told_count; place < set->count; place++)
        *flagged++ = place;
    diff->flagged.count = (size_t)(flagged - diff->flagged.places);
    diff->heard_count = (size_t)(heard - diff->heard);
}
