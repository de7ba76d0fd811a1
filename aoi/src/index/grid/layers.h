/* The grid sorts its entities into layers by how far they see, and gives each layer its own cells.
 *
 * An entity that moves must find who watches it. It asks each layer of watchers with that layer's
 * reach, so giant views don't widen the search among small ones, however many there are. It never
 * asks the blind, so any number of those may stand on one spot. */
#pragma once

#include "index/grid/layout.h"
#include "index/grid/rows.h"

enum {
    GRID_BLIND_LAYER,
    GRID_COMMON_LAYER,   /* those with the sight that the most watchers have */
    GRID_ASSORTED_LAYER, /* others, up to four times the usual reach; each next, four times that */
    GRID_LAYER_COUNT = GRID_ASSORTED_LAYER + 5,
};

struct grid_layer {
    struct grid_cells cells; /* all zeros until it has had an entity */
    struct grid_rows rows;
    struct grid_layout layout;

    uint32_t sight; /* of all its entities, unless they are mixed */
    bool is_mixed;
    struct aoi_vec reach; /* covers all its entities' */

    size_t changed_count; /* of changes since the last update; 0 only if there are none */
    size_t refiled_count; /* entities that came, left or changed cell since its last review */
};

/* Where an entity is kept. */
struct grid_home {
    grid_key key;
    uint32_t place, layer;
};

struct grid_layers {
    const struct aoi_space *space;
    uint32_t occupied;       /* a bit for each layer that has entities */
    struct grid_home *homes; /* by slot */

    /* What entities were last sorted into layers by. */
    uint32_t common_sight;
    float usual_reach;
    size_t changes_since_sorting, assorted_since_sorting;

    bool has_new_reach; /* that no cell size has been chosen for */
    bool has_updated;   /* until then, it is laid out for the entities that are expected */
    struct grid_layer all[GRID_LAYER_COUNT];
};

void aoi_grid_layers_release(struct grid_layers *layers);

/* Each reads the entity's position and sight from the space. */
bool aoi_grid_insert(struct grid_layers *layers, uint32_t slot);
bool aoi_grid_change_cell(struct grid_layers *layers, uint32_t slot, grid_key key);
bool aoi_grid_change_sight(struct grid_layers *layers, uint32_t slot);
void aoi_grid_erase(struct grid_layers *layers, uint32_t slot);

/* As an update begins, fits layers and cells to the world, once enough has changed to pay for
 * that. Where memory runs out, it leaves them as they are. */
void aoi_grid_review(struct grid_layers *layers);

/* Takes the lowest layer out of a set of them, which must not be empty. */
static inline uint32_t grid_next_layer(uint32_t *set)
{
    uint32_t layer = aoi_lowest_bit(*set);
    *set &= *set - 1;
    return layer;
}
