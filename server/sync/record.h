/* A record: one thing that a client should be told about one entity. It is plain data, which lives
 * while that client's frame is built. */
#pragma once

#include "entities.h"

/* What a record's body carries. It has at most one of the three kinds of movement. */
enum part {
    PART_CORRECTION = 1 << 0,      /* this tick's, from the baseline before */
    PART_LATE_CORRECTION = 1 << 1, /* the same in a later tick, when it cannot be a turn */
    PART_WHOLE_MOTION = 1 << 2,    /* for a client that holds any other baseline */
    PART_APPEARANCE = FLAG_APPEARANCE,
    PART_HEALTH = FLAG_HEALTH,

    MOTION_PARTS = PART_CORRECTION | PART_LATE_CORRECTION | PART_WHOLE_MOTION,
    DETAIL_PARTS = PART_APPEARANCE | PART_HEALTH,
    PART_BITS = 5,
};

/* A record with nothing but values is in no section of Frame.changes. */
enum {
    SECTION_NONE = SECTION_COUNT
};

/* Of a body's bits, for the counters. */
struct body_shares {
    uint8_t motion_bits, health_bits;
};

/* Where an encoded body is in the pool of a body_cache. */
struct encoded_body {
    uint32_t offset_bytes;
    uint16_t bit_count;
    struct body_shares shares;
};

struct record {
    uint32_t place; /* in the client's table, unless it is an enter */
    uint32_t slot;  /* means nothing once the entity has left */
    uint32_t due_since_tick;
    uint8_t told_level, level;
    uint8_t owed;  /* the parts that changed since the client was told them */
    uint8_t parts; /* those that it needs at its new level */
    uint8_t section;
    bool is_own;
    bool chosen; /* for this frame */

    /* Value groups: those that missed a change, those to send whole, and those of which this
     * tick's changes are enough. */
    uint8_t owed_groups, whole_groups, changed_groups;

    /* Of the entity and the baseline that the client holds. Most records never need these, so they
     * are 0 until one does. */
    uint16_t fingerprint;
    uint32_t id;

    struct encoded_body body; /* only if it had to be measured */
};

static inline uint8_t nearer_level(uint8_t a, uint8_t b)
{
    return (uint8_t)(a - 1) < (uint8_t)(b - 1) ? a : b; /* unseen wraps round to the farthest */
}

/* Each level nearer counts as one more second of waiting, so the far ones get their turn too. */
static inline uint32_t urgency_ticks(uint32_t waited_ticks, uint32_t level, uint32_t tick_hz)
{
    return waited_ticks + (LEVEL_OVERVIEW - level) * tick_hz;
}

static inline bool record_has_values(const struct record *record)
{
    return record->whole_groups | record->changed_groups;
}
