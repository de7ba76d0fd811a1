/* What an index is: a way to find the entities in a box. The core does the rest, so every index
 * gives the same events. To add one, write one file and add one row to table.c.
 *
 * An index reads entities from the space. Coordinates are finite, but may be as large as any float;
 * in a flat world z is 0. A function that gives false has run out of memory, and must leave the
 * index answering as it did before. */
#pragma once

#include "pairs.h"
#include "space.h"

#define AOI_VISIT_BATCH 128

/* Takes the slots that a search finds, and hands them on in batches. */
struct aoi_visitor {
    void (*take)(struct aoi_visitor *visitor);
    uint32_t count;
    uint32_t slots[AOI_VISIT_BATCH];
};

static inline void aoi_visitor_flush(struct aoi_visitor *visitor)
{
    visitor->take(visitor);
    visitor->count = 0;
}

static inline void aoi_visit(struct aoi_visitor *visitor, uint32_t slot)
{
    if (visitor->count == AOI_VISIT_BATCH)
        aoi_visitor_flush(visitor);
    visitor->slots[visitor->count++] = slot;
}

/* An index's state is a struct of its own that begins with this. The core allocates it, zeroed. */
struct aoi_index {
    const struct aoi_index_type *type;
    const struct aoi_space *space;
};

/* Only `search` is required. */
struct aoi_index_type {
    const char *name;
    size_t state_bytes;

    bool (*init)(struct aoi_index *index);
    /* Frees what the state points to, even after a failed init. */
    void (*release)(struct aoi_index *index);

    /* The entity already has its new position or sight; if these fail, the core takes that back.
     * One that is being added is not yet marked or counted as alive. */
    bool (*add)(struct aoi_index *index, uint32_t slot);
    bool (*move)(struct aoi_index *index, uint32_t slot, struct aoi_vec from);
    bool (*change_view)(struct aoi_index *index, uint32_t slot);
    /* The entity is still whole. Its slot may be added again before the next update. */
    void (*remove)(struct aoi_index *index, uint32_t slot);

    /* Visits every entity in the box once. It may visit others too, once, if they are alive. Many
     * threads may search at a time, so it writes nothing and allocates nothing. */
    void (*search)(const struct aoi_index *index, const struct aoi_box *box,
                   struct aoi_visitor *visitor);

    /* A quicker way for circles: visits exactly those that aoi_in_circle() accepts, all of which
     * are in the box. The core then needn't look up their positions. */
    void (*search_circle)(const struct aoi_index *index, const struct aoi_box *box,
                          const struct aoi_circle *circle, struct aoi_visitor *visitor);

    /* Runs as an update begins: the time to rebalance, or to resize cells. */
    bool (*prepare)(struct aoi_index *index);
    /* Adds every pair of the living whose level, either way, may have changed since settle() last
     * ran. Without it, the core uses aoi_search_around_changed(). An update may fail after this, or
     * skip it, so it must forget nothing. */
    void (*find_pairs)(struct aoi_index *index, struct aoi_pairs *pairs);
    /* Runs when an update has succeeded, while the space still lists the changes. */
    void (*settle)(struct aoi_index *index);

    /* Without it, "portable". */
    const char *(*instruction_set)(const struct aoi_index *index);
};

/* NULL for an unknown name. */
const struct aoi_index_type *aoi_index_type_named(const char *name);

/* Runs a search to its end. */
static inline void aoi_search(const struct aoi_index *index, const struct aoi_box *box,
                              struct aoi_visitor *visitor, void (*take)(struct aoi_visitor *))
{
    visitor->take = take;
    visitor->count = 0;
    index->type->search(index, box, visitor);
    take(visitor);
}

/* ---- The neighbourhood query, which turns searches into pairs ---- */

/* Adds the pair if a level of it is out of date. */
void aoi_pairs_add_if_outdated(struct aoi_pairs *pairs, const struct aoi_space *space, uint32_t a,
                               uint32_t b);

/* Adds every pair in which this entity's own level for the other is outdated. */
void aoi_search_view(const struct aoi_index *index, uint32_t slot, struct aoi_pairs *pairs);

/* Adds every outdated pair that has a changed entity in it. */
void aoi_search_around_changed(const struct aoi_index *index, struct aoi_pairs *pairs);

/* ---- For indexes with cells ---- */

/* How far most watchers see along an axis, margin included; 0 until there has been one. It may be
 * as tiny or as huge as a float can be. It changes seldom: at the first watcher, and just before
 * prepare(). */
static inline float aoi_typical_reach(const struct aoi_space *space)
{
    return space->views.stats.typical_reach;
}

#define AOI_MAX_CELL (1 << 29)

/* The cell of a coordinate. It never falls as the coordinate rises, and far-off ones share the
 * cells at +-AOI_MAX_CELL. `cells_per_unit` is finite and above 0. */
static inline int32_t aoi_cell_of(float coordinate, float cells_per_unit)
{
    const float farthest = (float)AOI_MAX_CELL;
    float cell = aoi_min(aoi_max(coordinate * cells_per_unit, -farthest), farthest);
    int32_t truncated = (int32_t)cell;
    return truncated - ((float)truncated > cell);
}
