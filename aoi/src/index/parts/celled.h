/* What the indexes have in common that keep each entity in one of an array of cells. */
#pragma once

#include "index/parts/cells.h"
#include "index/parts/survey.h"

/* Such an index's state begins with this. */
struct aoi_celled {
    struct aoi_surveyed surveyed;
    struct aoi_cells cells;
};

/* The most cells that a layout may have, which keeps memory in step with the entities. */
static inline uint32_t aoi_cell_limit(const struct aoi_survey *survey)
{
    uint32_t limit = 1u << 28;
    return survey->slot_capacity < limit / 4 ? 4 * survey->slot_capacity : limit;
}

/* Leaves `cell_count` empty cells. It reserves the limit, so that only growth in numbers, and never
 * movement, needs memory. */
static inline bool aoi_celled_reset(struct aoi_celled *self, const struct aoi_survey *survey,
                                    size_t cell_count)
{
    if (!aoi_cells_reserve(&self->cells, self->surveyed.index.space, aoi_cell_limit(survey),
                           survey->slot_capacity))
        return false;
    aoi_cells_clear(&self->cells, cell_count, survey->slot_capacity);
    return true;
}

static inline void aoi_celled_remove(struct aoi_index *index, uint32_t slot)
{
    aoi_cells_put(&((struct aoi_celled *)index)->cells, slot, AOI_NO_CELL);
}

static inline void aoi_celled_release(struct aoi_index *index)
{
    aoi_cells_release(&((struct aoi_celled *)index)->cells, index->space);
}

#define AOI_CELLED_HOOKS                                                                           \
    AOI_SURVEYED_HOOKS, .remove = aoi_celled_remove, .release = aoi_celled_release
