/* The tiles of a layer or chunk, from CSV or from base64 with any of Tiled's compressions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <common/failure.h>

/* The bits above an id say how the tile is flipped. */
#define TILE_ID_MASK UINT32_C(0x0fffffff)
#define TILE_IS_TURNED UINT32_C(0x20000000) /* on its side, so its width and height swap */

struct tile_data {
    const char *text, *encoding, *compression;
    size_t tile_count; /* that the layer's size calls for, and so the most that is unpacked */
};

/* Tile ids with no flip but TILE_IS_TURNED, 0 for no tile. The caller frees them. NULL on failure.
 */
uint32_t *tile_data_decode(struct tile_data data, struct failure *failure);
