#include "shape.h"

#include <math.h>

#include <common/array.h>

/* From `first` up to `end`. */
struct run {
    uint32_t first, end;
};

struct box box_union(struct box a, struct box b)
{
    return (struct box){{fmin(a.lower.x, b.lower.x), fmin(a.lower.y, b.lower.y)},
                        {fmax(a.upper.x, b.upper.x), fmax(a.upper.y, b.upper.y)}};
}

static struct box box_around(struct point a, struct point b)
{
    return box_union((struct box){a, a}, (struct box){b, b});
}

/* The points of an ellipse are centre + u cos(t) + v sin(t). */
struct ellipse {
    struct point centre, u, v;
};

static struct ellipse ellipse_in(const struct point corner[4])
{
    return (struct ellipse){
        {(corner[0].x + corner[2].x) / 2, (corner[0].y + corner[2].y) / 2},
        {(corner[1].x - corner[0].x) / 2, (corner[1].y - corner[0].y) / 2},
        {(corner[3].x - corner[0].x) / 2, (corner[3].y - corner[0].y) / 2},
    };
}

struct box shape_bounds(const struct shape *shape)
{
    if (shape->kind == SHAPE_ELLIPSE) {
        struct ellipse e = ellipse_in(shape->points);
        struct point reach = {hypot(e.u.x, e.v.x), hypot(e.u.y, e.v.y)};
        return (struct box){{e.centre.x - reach.x, e.centre.y - reach.y},
                            {e.centre.x + reach.x, e.centre.y + reach.y}};
    }
    struct box bounds = {shape->points[0], shape->points[0]};
    for (size_t i = 1; i < arrlenu(shape->points); i++)
        bounds = box_union(bounds, (struct box){shape->points[i], shape->points[i]});
    return bounds;
}

/* The cells along one axis whose centres are at or after `from`, and before `to`. */
static struct run centres_between(double from, double to, double cell_size, uint32_t count)
{
    double first = fmin(fmax(ceil(from / cell_size - 0.5), 0), count);
    double end = fmin(fmax(ceil(to / cell_size - 0.5), first), count);
    return (struct run){(uint32_t)first, (uint32_t)end};
}

static struct run rows_between(const struct canvas *canvas, double top, double bottom)
{
    return centres_between(top - canvas->origin.y, bottom - canvas->origin.y, canvas->cell_size,
                           canvas->rows);
}

static struct run columns_between(const struct canvas *canvas, double left, double right)
{
    return centres_between(left - canvas->origin.x, right - canvas->origin.x, canvas->cell_size,
                           canvas->columns);
}

static double row_centre(const struct canvas *canvas, uint32_t row)
{
    return canvas->origin.y + (row + 0.5) * canvas->cell_size;
}

static bool paint_row(struct canvas *canvas, uint32_t row, double left, double right)
{
    struct run run = columns_between(canvas, left, right);
    memset(canvas->cells + (size_t)row * canvas->columns + run.first, 1, run.end - run.first);
    return run.end > run.first;
}

bool canvas_paint_box(struct canvas *canvas, struct box box)
{
    bool painted = false;
    struct run rows = rows_between(canvas, box.lower.y, box.upper.y);
    for (uint32_t row = rows.first; row < rows.end; row++)
        painted |= paint_row(canvas, row, box.lower.x, box.upper.x);
    return painted;
}

/* A row cuts a chord whose middle slides along a line, and whose length is a circle's, scaled. */
static bool paint_ellipse(struct canvas *canvas, struct ellipse e, struct run rows)
{
    double reach_squared = e.u.y * e.u.y + e.v.y * e.v.y;
    double slide = (e.u.x * e.u.y + e.v.x * e.v.y) / reach_squared;
    double stretch = fabs(e.u.x * e.v.y - e.u.y * e.v.x) / reach_squared;
    bool painted = false;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        double down = row_centre(canvas, row) - e.centre.y, middle = e.centre.x + slide * down;
        double half_chord = stretch * sqrt(fmax(reach_squared - down * down, 0));
        painted |= paint_row(canvas, row, middle - half_chord, middle + half_chord);
    }
    return painted;
}

static double x_at(struct point a, struct point b, double y)
{
    return a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* By the even-odd rule, as Tiled draws it. */
static bool paint_polygon(struct canvas *canvas, const struct point *points, struct run rows)
{
    size_t count = arrlenu(points);
    double *crossings = allocate_zeroed(count, sizeof *crossings);
    bool painted = false;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        double y = row_centre(canvas, row);
        size_t crossing_count = 0;
        for (size_t i = 0, before = count - 1; i < count; before = i++) {
            if ((points[before].y <= y) != (points[i].y <= y))
                crossings[crossing_count++] = x_at(points[before], points[i], y);
        }
        qsort(crossings, crossing_count, sizeof *crossings, compare_doubles);
        for (size_t i = 0; i + 1 < crossing_count; i += 2)
            painted |= paint_row(canvas, row, crossings[i], crossings[i + 1]);
    }
    free(crossings);
    return painted;
}

/* A line crosses a cell when it comes within half a cell of its centre, along both axes. */
static bool paint_segment(struct canvas *canvas, struct point a, struct point b)
{
    double half = canvas->cell_size / 2;
    struct box bounds = box_around(a, b);
    struct run rows = rows_between(canvas, bounds.lower.y - half, bounds.upper.y + half);
    bool painted = false;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        double y = row_centre(canvas, row), from = a.x, to = b.x;
        if (a.y != b.y) {
            from = x_at(a, b, fmax(y - half, bounds.lower.y));
            to = x_at(a, b, fmin(y + half, bounds.upper.y));
        }
        painted |= paint_row(canvas, row, fmin(from, to) - half, fmax(from, to) + half);
    }
    return painted;
}

bool canvas_paint_shape(struct canvas *canvas, const struct shape *shape)
{
    if (shape->kind == SHAPE_POLYLINE) {
        bool painted = false;
        for (size_t i = 1; i < arrlenu(shape->points); i++)
            painted |= paint_segment(canvas, shape->points[i - 1], shape->points[i]);
        return painted;
    }
    struct box bounds = shape_bounds(shape);
    struct run rows = rows_between(canvas, bounds.lower.y, bounds.upper.y);
    if (shape->kind == SHAPE_ELLIPSE)
        return paint_ellipse(canvas, ellipse_in(shape->points), rows);
    return paint_polygon(canvas, shape->points, rows);
}

uint64_t canvas_cost_of(const struct canvas *canvas, const struct shape *shape)
{
    enum {
        CELLS_SET_IN_A_STEP = 64
    };
    struct box bounds = shape_bounds(shape);
    struct run rows = rows_between(canvas, bounds.lower.y, bounds.upper.y);
    struct run columns = columns_between(canvas, bounds.lower.x, bounds.upper.x);
    return (uint64_t)(rows.end - rows.first + 1) *
           (arrlenu(shape->points) + (columns.end - columns.first) / CELLS_SET_IN_A_STEP);
}
