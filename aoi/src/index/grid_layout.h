/* Chooses the grid's cell size and shape from the entities themselves. No choice changes a result;
 * a poor one is only slower. */
#pragma once

#include "index/grid_cells.h"

/* Entities that move up to this share of a view's reach in one update need no wider a scan. */
#define GRID_SHORT_STEP (1.0f / 32)

/* For `entity_count` entities, spread as those alive are, who may be fewer. It reads them all, so
 * it costs about as much as moving them. */
struct grid_layout aoi_grid_best_layout(const struct aoi_space *space, uint32_t entity_count);

/* Whether the best would gain too little over the current one to be worth the move. */
bool aoi_grid_layout_will_do(struct grid_layout current, struct grid_layout best);
