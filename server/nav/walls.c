#include <nav/walls.h>

#include <stddef.h>

/* How far short of a wall a stopped line ends, and how far inside the map's far edges. */
static const float gap_m = 0.01F;

/* A line's progress across the cells of one axis. Shares are of the line's whole length. */
struct crossing {
    int64_t cell, last_cell, step;
    double next_share, share_per_cell;
};

static struct crossing start_crossing(float from_m, float to_m, float cell_m)
{
    /* Divided as floats, to find the same cells as ground_is_free(). */
    double from = from_m / cell_m, to = to_m / cell_m;
    struct crossing crossing = {(int64_t)from, (int64_t)floor(to), to > from ? 1 : -1, INFINITY, 0};
    if (crossing.cell != crossing.last_cell) {
        double edge = (double)(crossing.cell + (to > from));
        crossing.next_share = (edge - from) / (to - from);
        crossing.share_per_cell = 1 / fabs(to - from);
    }
    return crossing;
}

/* Gives the share at which the line enters the next cell. */
static double cross(struct crossing *crossing)
{
    double share = crossing->next_share;
    crossing->cell += crossing->step;
    bool is_last = crossing->cell == crossing->last_cell;
    crossing->next_share = is_last ? INFINITY : share + crossing->share_per_cell;
    return share;
}

static bool is_blocked(const struct ground *ground, int64_t column, int64_t row)
{
    return column < 0 || column >= ground->columns || row < 0 || row >= ground->rows ||
           ground->blocked[row * ground->columns + column];
}

/* One axis at a time, so a line never slips between two cells that touch at a corner. */
static double share_before_wall(const struct ground *ground, struct vec2 from, struct vec2 to)
{
    if (!ground->blocked)
        return INFINITY;
    struct crossing x = start_crossing(from.x, to.x, ground->cell_m);
    struct crossing y = start_crossing(from.y, to.y, ground->cell_m);
    while (x.cell != x.last_cell || y.cell != y.last_cell) {
        double share = x.next_share < y.next_share ? cross(&x) : cross(&y);
        if (is_blocked(ground, x.cell, y.cell))
            return share;
    }
    return INFINITY;
}

static double share_before_edge(float from_m, float to_m, float side_m)
{
    if (to_m >= 0 && to_m < side_m)
        return INFINITY;
    return ((to_m < 0 ? 0 : side_m) - from_m) / ((double)to_m - from_m);
}

bool walls_allow_line(const struct ground *ground, struct vec2 from, struct vec2 to)
{
    return ground_is_free(ground, to) && isinf(share_before_wall(ground, from, to));
}

struct vec2 walls_stop_line(const struct ground *ground, struct vec2 from, struct vec2 to)
{
    if (walls_allow_line(ground, from, to))
        return to;
    double share = fmin(share_before_wall(ground, from, to),
                        fmin(share_before_edge(from.x, to.x, ground->width_m),
                             share_before_edge(from.y, to.y, ground->height_m)));
    share = fmin(share, 1) - gap_m / vec2_distance(from, to);
    if (share <= 0)
        return from;
    struct vec2 end = vec2_add(from, vec2_scale(vec2_subtract(to, from), (float)share));
    return ground_is_free(ground, end) ? end : from;
}

/* They touch unless there is a gap between them along x, along y, or across the line. */
bool line_touches_area(struct vec2 from, struct vec2 to, struct area area)
{
    if (!areas_touch(area_between(from, to), area))
        return false;
    struct vec2 across = {from.y - to.y, to.x - from.x};
    struct vec2 half = vec2_scale(vec2_subtract(area.upper, area.lower), 0.5F);
    float to_centre = vec2_dot(across, vec2_subtract(vec2_add(area.lower, half), from));
    return fabsf(to_centre) <= fabsf(across.x) * half.x + fabsf(across.y) * half.y;
}

static float clamp_to_side(float at_m, float side_m)
{
    return at_m < 0 ? 0 : at_m < side_m ? at_m : side_m - gap_m;
}

struct vec2 walls_clamp_to_map(const struct ground *ground, struct vec2 point)
{
    return (struct vec2){clamp_to_side(point.x, ground->width_m),
                         clamp_to_side(point.y, ground->height_m)};
}
