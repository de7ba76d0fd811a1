/* The shapes of a map, and the painting of them onto a grid of cells. Units are the map's pixels.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct point {
    double x, y;
};

struct box {
    struct point lower, upper;
};

enum shape_kind {
    SHAPE_POINT,
    SHAPE_RECTANGLE, /* four corners, perhaps rotated */
    SHAPE_ELLIPSE,   /* inside such a rectangle */
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
};

struct shape {
    enum shape_kind kind;
    struct point *points; /* a growable array, never empty */
};

struct canvas {
    uint8_t *cells; /* row by row */
    uint32_t columns, rows;
    struct point origin;
    double cell_size;
};

struct box shape_bounds(const struct shape *shape);
struct box box_union(struct box a, struct box b);

/* Each blocks the cells whose centres are inside, and says whether there were any. A polyline has
 * no inside, so it blocks the cells that it crosses. */
bool canvas_paint_box(struct canvas *canvas, struct box box);
bool canvas_paint_shape(struct canvas *canvas, const struct shape *shape);

/* At most how many steps painting it takes. */
uint64_t canvas_cost_of(const struct canvas *canvas, const struct shape *shape);
