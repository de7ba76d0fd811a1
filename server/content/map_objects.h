/* An object of a map: what it inherits, the shape that it has, and what it is for. */
#pragma once

#include "map_reader.h"

void read_object(struct map_reader *reader, struct node node, struct point offset, bool collides);

/* Where Tiled draws a layer's tile that is larger than the grid, from the bottom left corner of
 * its square. NULL for one that fits. */
const struct box *big_tile_box(struct map_reader *reader, uint32_t tile);

/* Its own, or else its template's, or else its tile's. */
struct tiled_property object_property(const struct map_object *object, const char *name);
const char *object_text(const struct map_object *object, const char *key);
