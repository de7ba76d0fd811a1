/* What the benchmark asks of anything that it times: one of the library's indexes, or a peer.
 * The peers include this from C++. */
#pragma once

#include <aoi/aoi.h>

#ifdef __cplusplus
extern "C" {
#endif

enum change_kind {
    CHANGE_ADD,
    CHANGE_REMOVE,
    CHANGE_MOVE,
    CHANGE_VIEW,
};

struct change {
    enum change_kind kind;
    uint32_t id;
    struct aoi_vec position;     /* for an add or a move */
    const struct aoi_view *view; /* for an add or a change of view; NULL is none */
};

enum step_kind {
    STEP_BATCH,   /* all of the changes, then one update */
    STEP_SINGLES, /* an update after each change */
    STEP_QUERIES, /* a circle query at each centre */
    STEP_LISTS,   /* `count` times, list every entity's interests */
};

/* One timed unit of work. */
struct step {
    enum step_kind kind;
    bool from_empty; /* it is for a new world */
    size_t count;
    const struct change *changes;
    const struct aoi_vec *centres;
    float query_radius;
};

/* What a contender may know before it starts. */
struct arena {
    uint32_t id_count;
    uint32_t dimensions;
    struct aoi_vec lower, upper;
    bool mutual;      /* all have one view, so an entity's observers are its interests */
    bool few_changes; /* between updates, so that mending a tree beats building one */
};

/* What a step found, in a form that the order of finding doesn't change. */
struct tally {
    uint64_t count, checksum;
};

/* Counts one event, hit or listed neighbour. Every contender pays for this alike. */
static inline void tally_pair(struct tally *tally, uint64_t subject, uint64_t object,
                              uint32_t old_level, uint32_t new_level)
{
    uint64_t key = subject << 34 | object << 4 | old_level << 2 | new_level;
    uint64_t mixed = key * UINT64_C(0x9e3779b97f4a7c15);
    tally->checksum += mixed ^ mixed >> 32;
    tally->count++;
}

struct contender;

struct contender_calls {
    void *(*create)(const struct contender *contender, const struct arena *arena);
    struct tally (*play)(void *world, const struct step *step);
    size_t (*destroy)(void *world); /* returns the bytes that it held */
    const char *(*instruction_set)(const void *world);
    size_t (*held_bytes)(const void *world); /* NULL if only destroying it can tell */
};

struct contender {
    const char *name;
    const struct contender_calls *calls;
    bool peer;
    uint32_t thread_count;
    bool portable;
};

extern const struct contender_calls library_calls, nanoflann_calls, rtree_calls;

#ifdef __cplusplus
}
#endif
