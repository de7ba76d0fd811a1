#include "map_ground.h"

#include <common/array.h>

#include "map_tilesets.h"
#include "tile_data.h"

/* A tile as large as this is a backdrop, which the cells need not line up with. */
#define LARGEST_ALIGNED_TILE_M 4

struct tile_grid {
    uint32_t *tiles; /* NULL after a problem */
    size_t columns, count;
};

static struct tile_grid decode_patch(struct map_reader *reader, const struct tile_patch *patch)
{
    struct problems *problems = reader->problems;
    struct place place = node_place(patch->node);
    const char *name = node_text(patch->layer, "name");
    double columns = node_number(patch->node, "width", reader->size_tiles.x, problems);
    double rows = node_number(patch->node, "height", reader->size_tiles.y, problems);
    size_t max_tiles = reader->source.max_cells / sizeof(uint32_t);
    if (columns < 0 || rows < 0 || fmax(columns, 1) * fmax(rows, 1) > (double)max_tiles) {
        report_problem(problems, place, "layer \"%s\" claims %.0f x %.0f tiles; the limit is %zu",
                       name, columns, rows, max_tiles);
        return (struct tile_grid){0};
    }
    struct tile_grid grid = {NULL, (size_t)columns, (size_t)columns * (size_t)rows};
    if (!map_reader_spend(reader, grid.count, place))
        return grid;

    struct failure failure = {"its data is not a list of tile ids"};
    struct tile_data data = {node_text(patch->node, "data"), node_text(patch->layer, "encoding"),
                             node_text(patch->layer, "compression"), grid.count};
    if (!json_is_array(node_member(patch->node, "data").json))
        grid.tiles = tile_data_decode(data, &failure);
    if (!grid.tiles)
        report_problem(problems, place, "layer \"%s\": %s", name, failure.text);
    return grid;
}

static struct box tile_box(const struct map_reader *reader, const struct tile_patch *patch,
                           struct tile_grid grid, size_t tile)
{
    size_t column = tile % grid.columns, row = tile / grid.columns;
    struct point size = reader->tile_size, origin = patch->origin;
    return (struct box){
        {origin.x + (double)column * size.x, origin.y + (double)row * size.y},
        {origin.x + (double)(column + 1) * size.x, origin.y + (double)(row + 1) * size.y},
    };
}

/* Inside out, with infinite corners, when the map is empty. */
static struct box box_around_everything(struct map_reader *reader)
{
    struct box bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < arrlenu(reader->patches); i++) {
        struct tile_grid grid = decode_patch(reader, &reader->patches[i]);
        for (size_t tile = 0; grid.tiles && tile < grid.count; tile++) {
            if (grid.tiles[tile])
                bounds = box_union(bounds, tile_box(reader, &reader->patches[i], grid, tile));
        }
        free(grid.tiles);
    }
    for (size_t i = 0; i < arrlenu(reader->objects); i++)
        bounds = box_union(bounds, shape_bounds(&reader->objects[i].shape));
    return bounds;
}

/* An infinite map's stated size means nothing: it is the whole tiles around what is drawn. */
static struct box measure(struct map_reader *reader)
{
    struct point tile = reader->tile_size;
    if (reader->infinite) {
        struct box drawn = box_around_everything(reader);
        if (drawn.lower.x < drawn.upper.x && drawn.lower.y < drawn.upper.y)
            return (struct box){
                {floor(drawn.lower.x / tile.x) * tile.x, floor(drawn.lower.y / tile.y) * tile.y},
                {ceil(drawn.upper.x / tile.x) * tile.x, ceil(drawn.upper.y / tile.y) * tile.y},
            };
    }
    return (struct box){.upper = {reader->size_tiles.x * tile.x, reader->size_tiles.y * tile.y}};
}

/* The largest cell, no coarser than the limit, that divides a tile evenly. */
static double choose_cell_m(const struct map_reader *reader)
{
    double tile_m = fmin(reader->tile_size.x, reader->tile_size.y) / reader->pixels_per_m;
    if (tile_m > LARGEST_ALIGNED_TILE_M)
        return USUAL_CELL_M;
    return tile_m / ceil(tile_m / USUAL_CELL_M);
}

static bool check_size(struct map_reader *reader, struct point size_m, double cell_m)
{
    struct place place = node_place(reader->root);
    double cell_count = ceil(size_m.x / cell_m) * ceil(size_m.y / cell_m);
    if (cell_count > (double)reader->source.max_cells)
        return report_problem(reader->problems, place,
                              "the map is %g x %g m, or %.0f cells of %g m, and the limit is %zu "
                              "cells; split it into scenes, or raise its pixels_per_metre",
                              size_m.x, size_m.y, cell_count, cell_m, reader->source.max_cells);
    if (fmin(size_m.x, size_m.y) < MIN_SCENE_SIDE_M || fmax(size_m.x, size_m.y) > MAX_SCENE_SIDE_M)
        return report_problem(reader->problems, place,
                              "the map is %g x %g m, but each side must be from %d to %d m; check "
                              "its size and its pixels_per_metre",
                              size_m.x, size_m.y, MIN_SCENE_SIDE_M, MAX_SCENE_SIDE_M);
    return true;
}

static void paint_patch(struct map_reader *reader, const struct tile_patch *patch,
                        struct canvas *canvas)
{
    struct tile_grid grid = decode_patch(reader, patch);
    if (!grid.tiles)
        return;
    double rows_in_tile = fmin(reader->tile_size.y / canvas->cell_size, canvas->rows);
    if (map_reader_spend(reader, grid.count * (uint64_t)rows_in_tile, node_place(patch->node))) {
        for (size_t tile = 0; tile < grid.count; tile++) {
            uint32_t id = grid.tiles[tile];
            if (id && (patch->all_collide || tile_collides(reader, id)))
                canvas_paint_box(canvas, tile_box(reader, patch, grid, tile));
        }
    }
    free(grid.tiles);
}

static void paint_walls(struct map_reader *reader, struct canvas *canvas)
{
    size_t missed = 0;
    struct place first_missed = {0};
    for (size_t i = 0; i < arrlenu(reader->objects); i++) {
        const struct map_object *object = &reader->objects[i];
        struct place place = node_place(object->node);
        if (object->is_wall &&
            map_reader_spend(reader, canvas_cost_of(canvas, &object->shape), place) &&
            !canvas_paint_shape(canvas, &object->shape) && missed++ == 0)
            first_missed = place;
    }
    if (missed)
        report_warning(reader->problems, first_missed,
                       "this shape blocks nothing, being off the map or too thin to cover a cell's "
                       "centre (%zu in all); draw a thin wall as a polyline",
                       missed);
}

static bool paint(struct map_reader *reader, struct ground *ground, double cell_m)
{
    size_t problems_before = reader->problems->count;
    size_t cell_count = (size_t)ground->columns * ground->rows;
    struct canvas canvas = {allocate_zeroed(cell_count, 1), ground->columns, ground->rows,
                            reader->origin, cell_m * reader->pixels_per_m};
    for (size_t i = 0; i < arrlenu(reader->patches); i++)
        paint_patch(reader, &reader->patches[i], &canvas);
    paint_walls(reader, &canvas);

    if (!memchr(canvas.cells, 0, cell_count))
        report_problem(reader->problems, node_place(reader->root),
                       "the whole map is blocked; every tile on a layer with \"collision\" or "
                       "\"collide\" in its name is a wall");
    bool sound = reader->problems->count == problems_before;
    if (sound && memchr(canvas.cells, 1, cell_count))
        ground->blocked = canvas.cells;
    else
        free(canvas.cells);
    return sound;
}

bool build_ground(struct map_reader *reader, struct ground *ground)
{
    size_t problems_before = reader->problems->count;
    struct box bounds = measure(reader);
    struct point size_m = {(bounds.upper.x - bounds.lower.x) / reader->pixels_per_m,
                           (bounds.upper.y - bounds.lower.y) / reader->pixels_per_m};
    double cell_m = choose_cell_m(reader);
    if (reader->problems->count > problems_before || !check_size(reader, size_m, cell_m))
        return false;
    reader->origin = bounds.lower;
    *ground = ground_open(size_m.x, size_m.y, cell_m);
    return paint(reader, ground, cell_m);
}
