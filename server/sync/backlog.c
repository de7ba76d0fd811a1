#include "backlog.h"

#include "replica_key.h"

enum {
    CANNOT_WAIT = 511, /* an urgency, which also stands for all above it */
};

/* All above `urgency` resume, and the first `count` of those at it. */
struct cutoff {
    uint32_t urgency;
    size_t count;
};

/* In a melee most replicas that were up to date now lack only their health. They join the line
 * here, without becoming records first. */
ALWAYS_INLINE bool lacks_only_health(uint32_t key, uint32_t flags)
{
    const uint32_t near_and_current = FLAG_TRACK | FLAG_APPEARANCE | FLAG_HEALTH;
    const uint32_t no_matter = FLAG_ALWAYS | FLAG_ANY_TRACK | FLAG_MESSAGES;
    return (uint8_t)key == near_and_current && (flags & ~no_matter) == FLAG_HEALTH;
}

/* Fills `diff->urgencies`, and counts how many have each. */
static void rank_replicas(struct replica_set *set, const struct entities *entities,
                          struct client_diff *diff, uint32_t *restrict counts)
{
    uint32_t tick = entities->tick, bonus_ticks[LEVEL_OVERVIEW + 1] = {CANNOT_WAIT};
    for (uint32_t level = LEVEL_NEAR; level <= LEVEL_OVERVIEW; level++)
        bonus_ticks[level] = urgency_ticks(0, level, entities->config->tick_hz);

    uint32_t *keys = set->keys;
    struct pending_replica *pending = set->pending;
    const uint16_t *flags = diff->filter.flags;
    uint16_t *urgencies = diff->urgencies;
    for (size_t place = 0, end = set->told_count; place < end; place++) {
        uint32_t key = keys[place], slot = key >> KEY_SLOT_SHIFT;
        if (!(key & KEY_PENDING)) {
            if (!lacks_only_health(key, flags[slot])) {
                urgencies[place] = CANNOT_WAIT;
                continue;
            }
            keys[place] = key | KEY_PENDING;
            diff->newly_pending_count++;
            pending[place] = (struct pending_replica){
                .id = entities->summaries[slot].id,
                .due_since_tick = tick,
                .fingerprint = entities->summaries[slot].fingerprints[0],
                .level = LEVEL_NEAR,
                .rank = LEVEL_NEAR,
            };
        }
        uint32_t urgency = tick - pending[place].due_since_tick + bonus_ticks[pending[place].rank];
        urgency = urgency < CANNOT_WAIT ? urgency : CANNOT_WAIT;
        urgencies[place] = (uint16_t)urgency;
        counts[urgency]++;
    }
}

static struct cutoff find_cutoff(const uint32_t *counts, size_t most_resumed)
{
    struct cutoff cutoff = {CANNOT_WAIT - 1, most_resumed};
    for (; cutoff.urgency > 0 && counts[cutoff.urgency] < cutoff.count; cutoff.urgency--)
        cutoff.count -= counts[cutoff.urgency];
    return most_resumed ? cutoff : (struct cutoff){CANNOT_WAIT, SIZE_MAX};
}

static void miss_changes(struct pending_replica *pending, bool is_corrected, uint8_t groups)
{
    if (is_corrected)
        pending->owed_motion = pending->owed_motion ? PART_WHOLE_MOTION : PART_LATE_CORRECTION;
    pending->owed_groups |= groups;
}

size_t backlog_sift(struct replica_set *set, size_t most_resumed, const struct entities *entities,
                    struct client_diff *diff)
{
    uint32_t counts[CANNOT_WAIT + 1] = {0};
    ARRAY_RESERVE(diff->urgencies, set->told_count);
    rank_replicas(set, entities, diff, counts);
    struct cutoff cutoff = find_cutoff(counts, most_resumed);

    uint32_t *keys = set->keys, *flagged = diff->flagged;
    const uint16_t *all_flags = diff->filter.flags, *urgencies = diff->urgencies;
    struct pending_replica *pending = set->pending;
    struct level_change *next_heard = diff->heard;
    uint32_t followed_tracks = set->gets_baselines ? KEY_TRACKS : 0;
    size_t listed_count = 0, correction_count = 0;
    for (uint32_t place = 0, end = set->told_count; place < end; place++, pending++) {
        uint32_t key = keys[place], slot = key >> KEY_SLOT_SHIFT, flags = all_flags[slot];
        uint32_t urgency = urgencies[place];
        if (urgency >= cutoff.urgency || has_event(flags)) {
            if (urgency == cutoff.urgency && --cutoff.count == 0)
                cutoff.urgency++;
            *flagged = place;
            flagged += (uint8_t)(flags & key) != 0;
            listed_count++;
            diff->newly_pending_count -=
                key & KEY_PENDING && pending->due_since_tick == entities->tick;
            continue;
        }

        if (flags & (FLAG_ANY_TRACK << FLAG_CORRECTED_SHIFT | FLAG_VALUES)) {
            bool is_corrected = flags >> FLAG_CORRECTED_SHIFT & key & followed_tracks;
            correction_count += is_corrected;
            miss_changes(pending, is_corrected,
                         flags & FLAG_VALUES ? entities->summaries[slot].changed_groups : 0);
        }
        keys[place] = key & ~(flags & DETAIL_PARTS);
        hear(&next_heard, slot, pending->level, flags);
    }
    for (uint32_t place = set->told_count; place < set->count; place++)
        *flagged++ = place;

    diff->waiting_count = set->told_count - listed_count;
    diff->correction_count = correction_count;
    diff->heard_count = (size_t)(next_heard - diff->heard);
    return (size_t)(flagged - diff->flagged);
}
