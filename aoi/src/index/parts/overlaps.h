/* A set of (watcher, target) pairs that can be listed from either side. Each is a numbered record
 * in three lists at once: its watcher's, its target's, and its hash bucket's. */
#pragma once

#include "index/parts/cells.h"

struct aoi_overlaps {
    struct aoi_cells by_watcher, by_target; /* cells are slots, and members are records */
    struct aoi_cells by_hash;               /* with one more cell, for the unused records */
    uint32_t slot_count, record_count;
};

/* Makes room for every slot of the space. */
bool aoi_overlaps_reserve(struct aoi_overlaps *set, const struct aoi_space *space);
void aoi_overlaps_release(struct aoi_overlaps *set, const struct aoi_space *space);

/* The pair must not be in the set. */
bool aoi_overlaps_add(struct aoi_overlaps *set, const struct aoi_space *space, uint32_t watcher,
                      uint32_t target);

/* The pair's record, or 0. */
uint32_t aoi_overlaps_find(const struct aoi_overlaps *set, uint32_t watcher, uint32_t target);

void aoi_overlaps_remove(struct aoi_overlaps *set, uint32_t record);
void aoi_overlaps_remove_all_of(struct aoi_overlaps *set, uint32_t slot);
