/* Tilesets, embedded or in files of their own, and what they say about each tile. */
#pragma once

#include "map_reader.h"

/* The root of the file that `from` names under `key`, read once. Has no JSON after a problem. */
struct node follow_link(struct map_reader *reader, struct node from, const char *key);
struct tileset read_tileset(struct map_reader *reader, struct node reference);
void read_tilesets(struct map_reader *reader);
uint32_t read_tile_id(struct map_reader *reader, struct node node, const char *key);
struct tileset tileset_of(const struct map_reader *reader, uint32_t tile_id);
void describe_tile(struct map_reader *reader, struct tileset tileset, uint32_t tile_id,
                   struct map_object *object);

/* What says whether a tile collides, in a list of properties. */
struct tiled_property collision_property(const struct map_reader *reader, struct node properties);
bool tile_collides(const struct map_reader *reader, uint32_t tile_id);
