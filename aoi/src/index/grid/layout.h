/* Chooses a layer's cell size, from how far watchers see and how full its cells are now. No choice
 * changes a result; a poor one is only slower. */
#pragma once

#include "index/grid/cells.h"

/* Entities that move up to this share of a view's reach in one update need no wider a scan. */
#define GRID_SHORT_STEP (1.0f / 32)

struct grid_layout {
    float reach;   /* 0 while nobody watches */
    float spacing; /* the size of a cell in which an entity has a block of company; 0 if unknown */
    float cell_size;
    size_t block_count; /* roughly how many that takes */
};

/* For `growth` times as many entities as the cells have, spread as those are. It reads every block,
 * but no entity. `cells` may be all zeros. */
struct grid_layout aoi_grid_best_layout(const struct grid_cells *cells, float reach, float growth);

/* Whether the best would gain too little over the current one to be worth the move. */
bool aoi_grid_layout_will_do(struct grid_layout current, struct grid_layout best);
