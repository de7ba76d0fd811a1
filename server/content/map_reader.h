/* What the stages of reading a map share: tilesets, then layers and objects, then the ground. */
#pragma once

#include <common/hash_map.h>

#include "map_source.h"
#include "marker.h"
#include "shape.h"
#include "tiled_document.h"

enum {
    MAX_LINKED_FILES = 4096,
    MAX_LINKED_MIB = 32,
    MAX_NAMES_LISTED = 12, /* in one warning */
    STEPS_PER_LOOKUP = 64,
    STEPS_PER_ALLOWED_CELL = 8
};

struct linked_file {
    char *path;
    json_t *root; /* NULL when it could not be read */
};

struct tileset {
    uint32_t first_id;
    struct node node;
};

/* A layer's tiles, or one chunk of them. */
struct tile_patch {
    struct node layer, node;
    struct point origin;
    bool all_collide;
};

struct map_object {
    struct node node;
    struct node template; /* the object that it takes its defaults from */
    struct node tile, old_tile_properties;
    struct shape shape;
    bool is_wall;
    enum marker_kind kind; /* unless it is a wall */
};

/* The lists are growable arrays. */
struct map_reader {
    struct problems *problems;
    struct map_source source;
    struct node root;
    struct point tile_size, size_tiles;
    double pixels_per_m;
    bool infinite;
    bool is_coarse; /* its cells had to be made larger */
    struct linked_file *linked_files;
    size_t linked_bytes, value_count;
    struct tileset *tilesets;
    uint32_t *colliding_tiles;   /* sorted */
    bool warned_of_tiles;        /* once is enough, since a tileset repeats its habits */
    bool has_big_tiles;          /* some tileset's are larger than the map's grid */
    struct hash_map *tile_boxes; /* by tile id: what big_tile_box() has worked out */
    const char **tile_flags;     /* names of the first few properties that are true of some tile */
    struct tile_patch *patches;
    struct map_object *objects;
    size_t skipped_objects;
    uint64_t steps_left;
    struct point origin; /* of the ground, in the map's pixels */
};

/* Counts work before it is done. Reports, once, a map that needs too much. */
bool map_reader_spend(struct map_reader *reader, uint64_t steps, struct place place);
