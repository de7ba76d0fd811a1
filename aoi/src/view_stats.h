/* Keeps the statistics of views.h true as watchers come and go. */
#pragma once

#include "space.h"

/* Count an entity in, with the sight that it has now, or out, with the one that it had. */
void aoi_view_stats_add(struct aoi_space *space, uint32_t slot);
void aoi_view_stats_remove(struct aoi_views *views, uint32_t slot, uint32_t sight);

/* Counts everyone afresh, once enough has changed to pay for that. */
void aoi_view_stats_review(struct aoi_space *space);
