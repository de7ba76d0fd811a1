/* What there is to say about each entity. It is decided once a tick, for all who see the entity,
 * and nothing here changes while frames are built.
 *
 * At scale the time goes on waiting for memory, so an entity's data is in three arrays, by how
 * often it is read:
 *
 *     flags       2 bytes    for every pair of a client and an entity, in every tick
 *     summaries   16 bytes   for a digest, an enter or a change of level
 *     entities    256 bytes  to check its movement, or to encode a record */
#pragma once

#include <stdalign.h>

#include <world/view.h>

#include "arrays.h"
#include "config.h"

/* What happened to an entity in this tick. The low byte says which clients should look, and lines
 * up with the low byte of a replica's key (see replicas.h). */
enum dirty_flag {
    FLAG_TRACK = 1 << 0, /* shifted left by a track: there is something for its level */
    FLAG_ANY_TRACK = (FLAG_TRACK << TRACK_COUNT) - 1,
    FLAG_APPEARANCE = 1 << 3,
    FLAG_HEALTH = 1 << 4,
    FLAG_OWNER = 1 << 5,
    FLAG_UNUSUAL =
        1 << 6,           /* it is new, or has messages, values or a correction that isn't packed */
    FLAG_ALWAYS = 1 << 7, /* set for every slot */

    FLAG_CORRECTED_SHIFT = 8, /* three bits: which tracks have a new baseline */
    FLAG_MESSAGES = 1 << 11,
    FLAG_VALUES = 1 << 12,
    FLAG_SPARE_SHIFT = 13, /* three bits for a thread's own use, in its copy */
};

/* Values go in groups, each with its own audience. The first four are the properties of one
 * PropertyInfo.Audience, as 1 << that number. */
enum value_group {
    GROUP_OWNER = 1 << 0,
    GROUP_NEAR = 1 << 1,
    GROUP_MIDDLE = 1 << 2,
    GROUP_FAR = 1 << 3,
    GROUP_STATUSES = 1 << 4,
    GROUP_BITS = 5,
};

/* 0 for the audience that is sent nothing. */
static inline uint32_t group_of_audience(enum audience audience)
{
    return 1U << audience >> AUDIENCE_OWNER;
}

static inline uint32_t groups_at_level(uint32_t level)
{
    static const uint8_t groups[] = {
        [LEVEL_NEAR] = GROUP_FAR | GROUP_MIDDLE | GROUP_NEAR | GROUP_STATUSES,
        [LEVEL_MIDDLE] = GROUP_FAR | GROUP_MIDDLE,
        [LEVEL_FAR] = GROUP_FAR,
        [LEVEL_OVERVIEW] = GROUP_FAR,
    };
    return groups[level];
}

struct entity_summary {
    alignas(16) uint32_t id;
    uint16_t fingerprints[TRACK_COUNT];
    uint8_t kind;
    uint8_t equal_tracks;   /* bit t: the two tracks other than t have the same baseline */
    uint8_t filled_groups;  /* those with a value off its default, or a status */
    uint8_t changed_groups; /* good where the flags have FLAG_VALUES */
};

/* Both are 0 for the rare one that is too long. */
struct packed_correction {
    uint64_t bits : BITS_AT_ONCE;
    uint64_t bit_count : 8;
};

/* The baseline that every up-to-date client at one level holds, and the one before it. */
struct track {
    alignas(CACHE_LINE_BYTES) struct motion motion;
    struct motion previous;
    struct packed_correction correction; /* from one to the other, for the tick that made it */
};

enum {
    MAX_PACKED_CORRECTION_BITS = BITS_AT_ONCE - 1, /* with the bit that follows, one write */
    INLINE_NAME_BYTES = 36,
    ENTITIES_IN_PAGE = 512,
    BATCH_SLOTS = 4 * ENTITIES_IN_PAGE,
};

struct replicated_entity {
    uint32_t serial; /* 0 while the slot is free */
    uint32_t look, hp, max_hp;
    uint32_t born_tick, turned_tick;
    uint16_t heading;
    bool tracks_agree; /* all levels have the same baseline */
    uint8_t name_size;
    uint8_t name[INLINE_NAME_BYTES]; /* a longer one is read from the world */
    struct track tracks[TRACK_COUNT];
};

struct entities {
    const struct world *world;
    const struct content *content;
    const struct sync_config *config;
    uint32_t declared_groups; /* those that the content has anything in */
    uint32_t tick;
    bool tracking;
    bool overloaded;             /* or still recovering from that */
    uint32_t first_thinned_slot; /* the lower ones have recovered */
    const uint64_t *notable;     /* see world_notable_slots() */

    /* Growable arrays, by slot. */
    uint16_t *flags;
    struct entity_summary *summaries;
    uint8_t *ticks_to_visit; /* until its baselines may be wrong; 0 for one that stands still */
    struct replicated_entity **pages;
};

struct entities entities_make(const struct world *world, const struct sync_config *config);
void entities_free(struct entities *entities);

/* Starts on the world's tick, and returns how many batches the work has. Baselines are kept only
 * while `tracking`. */
size_t entities_begin_tick(struct entities *entities, bool tracking, bool overloaded);

/* One thread's. It starts zeroed. */
struct batch_scratch {
    uint32_t slots[BATCH_SLOTS + 1]; /* to visit */
    const struct entity_state *states[BATCH_SLOTS];
    uint64_t correction_counts[TRACK_COUNT]; /* since the start */
};

/* Batches may run at once. */
void entities_update_batch(struct entities *entities, size_t batch, struct batch_scratch *scratch);

static inline struct replicated_entity *entities_at(const struct entities *entities, uint32_t slot)
{
    return &entities->pages[slot / ENTITIES_IN_PAGE][slot % ENTITIES_IN_PAGE];
}

static inline bool tracks_are_equal(const struct entity_summary *summary, uint32_t a, uint32_t b)
{
    return a == b || summary->equal_tracks >> (TRACK_COUNT - a - b) & 1;
}

bool property_is_default(const struct property *property, union property_value value);
