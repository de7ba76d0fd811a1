/* What a replica_set keeps of one replica. replicas.h draws the key. */
#pragma once

#include "aoi_events.h"
#include "record.h"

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

static inline uint32_t make_key(const struct record *record, uint32_t told_level, uint32_t owed)
{
    static const uint8_t level_bits[] = {
        [LEVEL_UNSEEN] = KEY_IN_VIEW,
        [LEVEL_NEAR] = KEY_IN_VIEW | FLAG_TRACK,
        [LEVEL_MIDDLE] = KEY_IN_VIEW | FLAG_TRACK << 1,
        [LEVEL_FAR] = KEY_IN_VIEW | FLAG_TRACK << 2,
        [LEVEL_OVERVIEW] = FLAG_TRACK << 2,
    };
    return record->slot << KEY_SLOT_SHIFT | level_bits[told_level] | (~owed & DETAIL_PARTS) |
           (record->is_own ? KEY_OWN : 0);
}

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

/* Call it while the record still has its slot. */
ALWAYS_INLINE void load_identity(struct record *record, const struct entities *entities)
{
    if (record->id)
        return;
    const struct entity_summary *summary = &entities->summaries[record->slot];
    uint32_t track = track_of_level(record->told_level);
    record->id = summary->id;
    record->fingerprint = summary->fingerprints[track];
    if (record->owed & PART_CORRECTION)
        record->fingerprint =
            motion_fingerprint(&entities_at(entities, record->slot)->tracks[track].previous);
}

/* Adds a subject to a list of those that the client hears, if it has messages. */
ALWAYS_INLINE void hear(struct level_change **next, uint32_t slot, uint8_t level, uint32_t flags)
{
    if (flags & FLAG_MESSAGES)
        (*next)++->word = level_change_of(slot, level).word;
}
