/* What a replica_set keeps of one replica. replicas.h draws the key. */
#pragma once

#include "aoi_events.h"
#include "entities.h"

enum {
    KEY_TRACKS = FLAG_ANY_TRACK,
    KEY_OWN = FLAG_OWNER,
    KEY_IN_VIEW = FLAG_UNUSUAL, /* at any level but LEVEL_OVERVIEW */
    KEY_PENDING = FLAG_ALWAYS,
    KEY_SLOT_SHIFT = 8,

    KEY_NEAR_AND_WOUNDED = KEY_IN_VIEW | FLAG_TRACK | FLAG_APPEARANCE, /* its health is stale */
};

enum {
    CANNOT_WAIT = 511 /* an urgency, which also stands for all above it */
};

/* Of a pending replica: what is read in every tick, and the rest. */
struct replica_wait {
    uint16_t urgent_since_tick; /* its urgency is the ticks since this, which wraps */
    uint8_t level;              /* the true one */
    uint8_t owed_motion;
};

struct pending_replica {
    uint32_t id;
    uint32_t due_since_tick;
    uint16_t fingerprint; /* of the baseline that the client holds */
    uint8_t owed_groups;
};

static inline uint8_t told_level_of(uint32_t key)
{
    static const uint8_t levels[KEY_TRACKS + 1] = {
        [FLAG_TRACK] = LEVEL_NEAR, [FLAG_TRACK << 1] = LEVEL_MIDDLE, [FLAG_TRACK << 2] = LEVEL_FAR};
    return (uint8_t)(levels[key & KEY_TRACKS] + !(key & KEY_IN_VIEW));
}

/* Of a replica that the client was told of. */
ALWAYS_INLINE const struct track *track_of_key(const struct entities *entities, uint32_t key)
{
    return &entities_at(entities, key >> KEY_SLOT_SHIFT)->tracks[(key & KEY_TRACKS) / 2];
}

/* Adds a subject to a list of those that the client hears, if it has messages. */
ALWAYS_INLINE void hear(struct level_change **next, uint32_t slot, uint8_t level, uint32_t flags)
{
    if (flags & FLAG_MESSAGES)
        (*next)++->word = level_change_of(slot, level).word;
}
