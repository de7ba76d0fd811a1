/* The pairs that an update must look at. A pair has no direction: the core judges both. */
#pragma once

#include "space.h"

struct aoi_pairs {
    uint64_t *keys; /* the lower slot, above the higher */
    size_t count;
    size_t most_room;   /* the most keys that room was asked for, since this was last zeroed */
    bool out_of_memory; /* some were lost, so the update must fail */
    const struct aoi_allocator *allocator;
};

static inline uint64_t aoi_pair_key(uint32_t a, uint32_t b)
{
    return (uint64_t)(a < b ? a : b) << 32 | (a < b ? b : a);
}

static inline uint32_t aoi_pair_lower(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

static inline uint32_t aoi_pair_higher(uint64_t key)
{
    return (uint32_t)key;
}

static inline bool aoi_pairs_make_room(struct aoi_pairs *pairs, size_t extra)
{
    size_t room = pairs->count + extra;
    pairs->most_room = room > pairs->most_room ? room : pairs->most_room;
    if (pairs->out_of_memory || !AOI_RESERVE(pairs->allocator, pairs->keys, room))
        pairs->out_of_memory = true;
    return !pairs->out_of_memory;
}

/* Repeats, dead slots and an entity paired with itself are all harmless. */
static inline void aoi_pairs_add(struct aoi_pairs *pairs, uint32_t a, uint32_t b)
{
    if (aoi_pairs_make_room(pairs, 1))
        pairs->keys[pairs->count++] = aoi_pair_key(a, b);
}

/* Pairs the entity with all that it sees or is seen by. */
void aoi_pairs_add_linked(struct aoi_pairs *pairs, const struct aoi_space *space, uint32_t slot);

/* Sorts them and drops the harmless ones, which leaves no trace of how they were found. */
void aoi_pairs_order(struct aoi_pairs *pairs, uint32_t slot_count);
