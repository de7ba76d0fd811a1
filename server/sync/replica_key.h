/* What a replica_set keeps of one replica. replicas.h draws the key. */
#pragma once

#include "aoi_events.h"
#include "entities.h"

enum {
    KEY_TRACKS = FLAG_ANY_TRACK,
    KEY_OWN = FLAG_OWNER,
    KEY_OVERVIEW = 1 << 6,
    KEY_PENDING = FLAG_ALWAYS,
    KEY_SLOT_SHIFT = 8,
};

struct pending_replica {
    uint32_t id;
    uint32_t due_since_tick;
    uint16_t fingerprint; /* of the baseline that the client holds */
    uint8_t level;        /* the true one */
    uint8_t rank;         /* the level that sets its urgency; 0 for one that is always a record */
    uint8_t owed_motion, owed_groups;
};

static inline uint8_t told_level_of(uint32_t key)
{
    static const uint8_t levels[KEY_TRACKS + 1] = {
        [FLAG_TRACK] = LEVEL_NEAR, [FLAG_TRACK << 1] = LEVEL_MIDDLE, [FLAG_TRACK << 2] = LEVEL_FAR};
    return (uint8_t)(levels[key & KEY_TRACKS] + ((key & KEY_OVERVIEW) != 0));
}

/* Adds a subject to a list of those that the client hears, if it has messages. */
ALWAYS_INLINE void hear(struct level_change **next, uint32_t slot, uint8_t level, uint32_t flags)
{
    (*next)->word = level_change_of(slot, level).word;
    *next += (flags & FLAG_MESSAGES) != 0;
}
