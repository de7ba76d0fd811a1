/* The entities of one world: what the core writes, and what an index may read.
 *
 * An entity lives in a slot, a small number that indexes use as its name. Slots start at 1, so 0
 * can mean none, and they are reused. */
#pragma once

#include "links.h"
#include "memory.h"
#include "views.h"

#define AOI_MAX_SLOTS (1u << AOI_SLOT_BITS)

/* What every result says of an entity. */
struct aoi_label {
    aoi_handle handle; /* the slot's generation, above the slot */
    uint64_t user;     /* in a free slot, the next free one */
};

/* One cache line. */
struct aoi_entity {
    struct aoi_vec position; /* the latest */
    uint32_t sight;
    struct aoi_label label;
    uint32_t categories, sees;
    struct aoi_links links;
};

enum aoi_mark {
    AOI_ALIVE = 1 << 0,
    AOI_CHANGED = 1 << 1, /* its slot is in the changed list */
    AOI_RENEWED =
        1 << 2,         /* since the last update it was added, refreshed or given a view or mask */
    AOI_ADDED = 1 << 3, /* no update has met it */
    AOI_REMOVED = 1 << 4, /* the next update unlinks it, and frees its slot */
    AOI_WAITING = 1 << 5, /* an update on a budget has put it off */
    AOI_WATCHES = 1 << 6, /* it has a view; this is cheaper to read than its sight */
};

struct aoi_space {
    struct aoi_entity *entities; /* by slot; the array moves as it grows */
    uint8_t *marks;              /* by slot */
    /* Copies of what lists and queries need, by slot, packed tightly enough to stay in cache. */
    struct aoi_label *labels;
    uint32_t *categories;
    uint32_t slot_count; /* every slot is below this */
    uint32_t alive_count;
    size_t link_count; /* in all the sets, so two for each linked pair */
    uint32_t *changed; /* slots changed since the last update, once each; some may be dead */
    uint32_t changed_count;
    uint32_t
        last_changed_count; /* of the last list, which this one overwrites; 0 if it was short */
    struct aoi_views views;

    uint32_t dimensions;
    struct aoi_box hint;     /* of the map; it has no size when unknown */
    uint32_t expected_count; /* of entities; 0 when unknown */
    bool portable;
    uint32_t thread_count;
    aoi_filter filter;
    void *filter_context;
    struct aoi_allocator allocator;
};

static inline bool aoi_is_alive(const struct aoi_space *space, uint32_t slot)
{
    return space->marks[slot] & AOI_ALIVE;
}

/* A guess at the slot that will change `ahead` changes from now, or 0. Games tend to move their
 * entities in the same order every tick, so its memory is worth fetching early. */
static inline uint32_t aoi_likely_change(const struct aoi_space *space, uint32_t ahead)
{
    uint32_t position = space->changed_count + ahead;
    return position < space->last_changed_count ? space->changed[position] : 0;
}

static inline struct aoi_vec aoi_position_of(const struct aoi_space *space, uint32_t slot)
{
    return space->entities[slot].position;
}

static inline bool aoi_watches(const struct aoi_space *space, uint32_t slot)
{
    return space->marks[slot] & AOI_WATCHES;
}

static inline const struct aoi_sight *aoi_sight_of(const struct aoi_space *space, uint32_t slot)
{
    return &space->views.sights[space->entities[slot].sight].sight;
}
