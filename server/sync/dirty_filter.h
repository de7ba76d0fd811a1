/* Finds the replicas that a tick concerns. This is the only work done for every pair of a client
 * and an entity.
 *
 * Each thread has its own, since it also marks one client's AOI events as dirty flags, so that one
 * scan finds both kinds of change. */
#pragma once

#include "aoi_events.h"
#include "entities.h"

/* It starts zeroed. The arrays are growable. */
struct dirty_filter {
    uint16_t *flags; /* a copy of the entities'; the spare bits hold an event's level, plus one */
    uint8_t *low_flags; /* their low bytes again, which take half as much of the cache to scan */
    uint8_t *matches;   /* by place, in the set at hand */
};

/* Places in a replica_set, in order. */
struct place_list {
    uint32_t *places; /* growable */
    size_t count;
};

/* Once a tick, after the entities' flags are complete. */
void dirty_filter_begin_tick(struct dirty_filter *filter, const struct entities *entities);
void dirty_filter_free(struct dirty_filter *filter);

void dirty_filter_mark_events(struct dirty_filter *filter, struct level_changes changes);

/* Every event must have been taken by then. */
void dirty_filter_unmark_events(struct dirty_filter *filter, struct level_changes changes);

/* Lists the keys to look at, and writes one past the end of each list. With `parts_plain`, those
 * with a new baseline and no other news go in `plain`. */
void dirty_filter_scan(struct dirty_filter *filter, const uint32_t *keys, size_t key_count,
                       bool parts_plain, struct place_list *plain, struct place_list *others);

/* A scan asks for its keys this far ahead. Its caller asks for the first. */
enum {
    SCAN_AHEAD_BYTES = 12 * CACHE_LINE_BYTES
};

static inline bool has_event(uint32_t flags)
{
    return flags >> FLAG_SPARE_SHIFT;
}

static inline uint16_t without_event(uint32_t flags)
{
    return flags & ((1 << FLAG_SPARE_SHIFT) - 1);
}

/* Gives the new level of a slot that has an event, and uses the event up. */
static inline uint8_t take_event(uint16_t *flags, uint32_t slot)
{
    uint8_t level = (uint8_t)((flags[slot] >> FLAG_SPARE_SHIFT) - 1);
    flags[slot] = without_event(flags[slot]);
    return level;
}
