/* How a map is to be read. */
#pragma once

#include <common/text_file.h>

/* The side of the ground's cells, unless the tiles call for finer ones or the size for coarser. */
#define USUAL_CELL_M 0.5

struct map_source {
    /* Reads a tileset or template that the map names. */
    bool (*read_file)(void *context, struct text_file *file, const char *path,
                      struct failure *failure);
    void *context;
    size_t max_cells; /* the limits on tiles and on work follow from it */
    /* As in the first release, only `collides` marks a tile, and it blocks only its own square. */
    bool has_first_walls;
};
