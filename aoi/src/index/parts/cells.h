/* Numbered cells, each with a linked list of members. A member is a number from 1, most often a
 * slot, and is in at most one cell. Moving one takes constant time and no memory. */
#pragma once

#include "index/index.h"

#define AOI_NO_CELL UINT32_MAX

struct aoi_member {
    uint32_t cell;
    uint32_t previous, next; /* 0 at the ends */
};

struct aoi_cells {
    uint32_t *firsts; /* by cell */
    struct aoi_member *members;
};

/* Makes room, and changes nothing else. */
bool aoi_cells_reserve(struct aoi_cells *cells, const struct aoi_space *space, size_t cell_count,
                       size_t member_count);

/* Empties that many, which must have been reserved. */
void aoi_cells_clear(struct aoi_cells *cells, size_t cell_count, size_t member_count);

void aoi_cells_release(struct aoi_cells *cells, const struct aoi_space *space);

/* Moves a member to a cell or, with AOI_NO_CELL, out of all. */
void aoi_cells_put(struct aoi_cells *cells, uint32_t member, uint32_t cell);

static inline void aoi_cells_visit(const struct aoi_cells *cells, uint32_t cell,
                                   struct aoi_visitor *visitor)
{
    for (uint32_t slot = cells->firsts[cell]; slot; slot = cells->members[slot].next)
        aoi_visit(visitor, slot);
}
