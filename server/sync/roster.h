/* One client's entities: what it was told of each, what it should know, and the difference.
 * State is never queued. A pair only remembers that something is owed, and gets the latest. */
#pragma once

#include "subjects.h"

/* What a record carries. */
enum part {
    PART_WHOLE_MOTION = 1 << 0,
    PART_APPEARANCE = 1 << 1,
    PART_HEALTH = 1 << 2,
    PART_RELATIVE_MOTION = 1 << 3, /* becomes a debt of the whole if it misses its tick */
};

struct pair {
    uint32_t id;
    uint32_t due_since_tick; /* 0 while nothing is due */
    uint16_t fingerprint;    /* of the baseline that the client holds */
    uint8_t owed;            /* the parts that changed since they were told */
    uint8_t told_level, level;
};

/* The told pairs come first, in the order of the client's own table. Then those yet to enter. */
struct roster {
    /* Two arrays in step. A key is the slot above a byte of the news that matters to the
     * pair, so that finding the few pairs with news reads four bytes for each. */
    uint32_t *keys;
    struct pair *pairs;
    size_t count, capacity;
    uint32_t told_count;
    uint32_t seen_count;

    uint32_t own_id;
    bool gets_baselines;
    bool gets_all_names;
};

/* The client now sees the slot at this level, or not at all. The last for a slot counts. */
struct sighting {
    uint32_t slot;
    uint8_t level;
};

/* A record that the client should get. */
struct due {
    uint32_t place;
    uint32_t waited_ticks;
    uint8_t section;
    uint8_t parts;
    uint8_t level; /* the nearer of the told and the true */
    bool chosen;
};

/* What roster_update() found, for one client after another. All the arrays are growable. */
struct review {
    struct due *dues;        /* in the order of their places */
    struct sighting *heard;  /* subjects of messages, at the nearer of the old and the new level */
    size_t least_bits;       /* that the dues can take */
    size_t correction_count; /* of this tick alone, had the client kept up */
    uint32_t *stirred;       /* the rest is scratch */
    uint32_t *departed;
    uint8_t *sighted_levels; /* by slot */
};

/* Takes in the tick. */
void roster_update(struct roster *roster, const struct sighting *sightings, size_t count,
                   struct subjects *subjects, struct review *review);

/* After that, for a client that gets no frame in this tick: keeps the news for later. */
void roster_postpone(struct roster *roster, const struct review *review, uint32_t tick);

/* Or for one that may: lists its dues. */
void roster_find_dues(struct roster *roster, const struct subjects *subjects,
                      struct review *review);

/* Records that the chosen dues were sent, and that the others were not. */
void roster_settle(struct roster *roster, const struct subjects *subjects,
                   const struct review *review);

uint32_t roster_digest(const struct roster *roster);
void roster_clear(struct roster *roster);
void review_free(struct review *review);

static inline uint32_t roster_slot(const struct roster *roster, size_t place)
{
    return roster->keys[place] >> 8;
}
