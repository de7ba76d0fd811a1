#include "map_ground.h"

#include <common/array.h>

#include "map_objects.h"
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

static bool check_size(struct map_reader *reader, struct point size_m)
{
    if (fmin(size_m.x, size_m.y) < MIN_SCENE_SIDE_M || fmax(size_m.x, size_m.y) > MAX_SCENE_SIDE_M)
        return report_problem(reader->problems, node_place(reader->root),
                              "the map is %g x %g m, but each side must be from %d to %d m; check "
                              "its size and its pixels_per_metre",
                              size_m.x, size_m.y, MIN_SCENE_SIDE_M, MAX_SCENE_SIDE_M);
    return true;
}

/* A map with too many cells gets larger ones, which still line up with the tiles. */
static double coarsen_to_fit(struct map_reader *reader, struct point size_m, double cell_m)
{
    while (ceil(size_m.x / cell_m) * ceil(size_m.y / cell_m) > (double)reader->source.max_cells) {
        cell_m *= 2;
        reader->is_coarse = true;
    }
    if (reader->is_coarse)
        report_warning(reader->problems, node_place(reader->root),
                       "the map is %g x %g m, so its ground has cells of %g m; walls grow to whole "
                       "cells, and a gap narrower than two may close",
                       size_m.x, size_m.y, cell_m);
    return cell_m;
}

/* So that it covers the centre of a cell, and leaves no hole in its wall. */
static struct box at_least_a_cell(struct box box, const struct canvas *canvas)
{
    struct point lack = {fmax(0, canvas->cell_size - (box.upper.x - box.lower.x)) / 2,
                         fmax(0, canvas->cell_size - (box.upper.y - box.lower.y)) / 2};
    return (struct box){{box.lower.x - lack.x, box.lower.y - lack.y},
                        {box.upper.x + lack.x, box.upper.y + lack.y}};
}

static void paint_tile(struct map_reader *reader, uint32_t tile, struct box box,
                       struct canvas *canvas)
{
    const struct box *big = big_tile_box(reader, tile);
    if (big) {
        struct point corner = {box.lower.x, box.upper.y};
        box = (struct box){{corner.x + big->lower.x, corner.y + big->lower.y},
                           {corner.x + big->upper.x, corner.y + big->upper.y}};
        double rows = fmin((big->upper.y - big->lower.y) / canvas->cell_size, canvas->rows);
        double columns = fmin((big->upper.x - big->lower.x) / canvas->cell_size, canvas->columns);
        if (!map_reader_spend(reader, (uint64_t)(rows * (1 + columns / STEPS_PER_LOOKUP)),
                              node_place(reader->root)))
            return;
    }
    canvas_paint_box(canvas, reader->is_coarse ? at_least_a_cell(box, canvas) : box);
}

static void paint_patch(struct map_reader *reader, const struct tile_patch *patch,
                        struct canvas *canvas)
{
    struct tile_grid grid = decode_patch(reader, patch);
    if (!grid.tiles)
        return;
    double rows_in_tile = fmin(reader->tile_size.y / canvas->cell_size, canvas->rows);
    if (map_reader_spend(reader, grid.count * (uint64_t)rows_in_tile, node_place(patch->node))) {
        for (size_t i = 0; i < grid.count; i++) {
            uint32_t tile = grid.tiles[i];
            if (tile && (patch->all_collide || tile_collides(reader, tile & TILE_ID_MASK)))
                paint_tile(reader, tile, tile_box(reader, patch, grid, i), canvas);
        }
    }
    free(grid.tiles);
}

/* A wall that is thinner than a coarse cell would otherwise fall between the centres. */
static bool paint_outline(struct map_reader *reader, const struct map_object *object,
                          struct canvas *canvas)
{
    const struct shape *shape = &object->shape;
    if (!reader->is_coarse || (shape->kind != SHAPE_RECTANGLE && shape->kind != SHAPE_POLYGON))
        return false;
    struct shape outline = {.kind = SHAPE_POLYLINE};
    for (size_t i = 0; i <= arrlenu(shape->points); i++)
        arrput(outline.points, shape->points[i < arrlenu(shape->points) ? i : 0]);
    bool painted =
        map_reader_spend(reader, canvas_cost_of(canvas, &outline), node_place(object->node)) &&
        canvas_paint_shape(canvas, &outline);
    arrfree(outline.points);
    return painted;
}

static void paint_walls(struct map_reader *reader, struct canvas *canvas)
{
    size_t missed = 0;
    struct place first_missed = {0};
    for (size_t i = 0; i < arrlenu(reader->objects); i++) {
        const struct map_object *object = &reader->objects[i];
        struct place place = node_place(object->node);
        if (!object->is_wall ||
            !map_reader_spend(reader, canvas_cost_of(canvas, &object->shape), place))
            continue;
        bool has_outline = paint_outline(reader, object, canvas);
        if (!canvas_paint_shape(canvas, &object->shape) && !has_outline && missed++ == 0)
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
    if (reader->problems->count > problems_before || !check_size(reader, size_m))
        return false;
    double cell_m = coarsen_to_fit(reader, size_m, choose_cell_m(reader));
    reader->origin = bounds.lower;
    *ground = ground_open(size_m.x, size_m.y, cell_m);
    return paint(reader, ground, cell_m);
}
