#include "index/parts/cells.h"

#include <string.h>

bool aoi_cells_reserve(struct aoi_cells *cells, const struct aoi_space *space, size_t cell_count,
                       size_t member_count)
{
    return AOI_RESERVE(&space->allocator, cells->firsts, cell_count) &&
           AOI_RESERVE(&space->allocator, cells->members, member_count);
}

void aoi_cells_clear(struct aoi_cells *cells, size_t cell_count, size_t member_count)
{
    memset(cells->firsts, 0, cell_count * sizeof *cells->firsts);
    for (size_t i = 0; i < member_count; i++)
        cells->members[i].cell = AOI_NO_CELL;
}

void aoi_cells_release(struct aoi_cells *cells, const struct aoi_space *space)
{
    aoi_free(&space->allocator, cells->firsts);
    aoi_free(&space->allocator, cells->members);
}

/* Member 0 stands for the ends of every list, so writing to it is harmless. */
void aoi_cells_put(struct aoi_cells *cells, uint32_t member, uint32_t cell)
{
    struct aoi_member *members = cells->members, old = members[member];
    if (old.cell == cell)
        return;
    if (old.cell != AOI_NO_CELL) {
        *(old.previous ? &members[old.previous].next : &cells->firsts[old.cell]) = old.next;
        members[old.next].previous = old.previous;
    }
    members[member] = (struct aoi_member){.cell = cell};
    if (cell != AOI_NO_CELL) {
        members[member].next = cells->firsts[cell];
        members[cells->firsts[cell]].previous = member;
        cells->firsts[cell] = member;
    }
}
