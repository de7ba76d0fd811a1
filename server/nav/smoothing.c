#include "smoothing.h"

#include <common/array.h>

/* A line of 64 cells takes about as long as a search takes over one node. */
const struct smoothing_style QUICK_SMOOTHING = {.cells_per_step = 64, .finest_share = 0.1F};
const struct smoothing_style VERSION_1_SMOOTHING = {.cells_per_step = 32};

/* The share of a leg below which a turn is not worth moving. */
static const float finest_stride = 0.1F;

/* Past the end is the end. */
static struct vec2 point_along(const struct vec2 *points, float place)
{
    size_t before = (size_t)place;
    if (before + 1 >= arrlenu(points))
        return arrlast(points);
    struct vec2 leg = vec2_subtract(points[before + 1], points[before]);
    return vec2_add(points[before], vec2_scale(leg, place - (float)before));
}

static bool can_walk(const struct smoothing *smoothing, struct vec2 from, struct vec2 to,
                     uint32_t *steps)
{
    const struct ground *ground = smoothing->ground;
    float cells = vec2_distance(from, to) / ground->cell_m;
    *steps += 1 + (uint32_t)(cells / smoothing->style.cells_per_step);
    return trip_allows_line(&smoothing->trip, ground, from, to, PORTAL_CLEARANCE_M);
}

/* How far along the way one straight line from here gets: strides double, then halve. */
static float farthest_in_sight(const struct smoothing *smoothing, uint32_t *steps)
{
    const struct vec2 *points = smoothing->points;
    struct vec2 eye = point_along(points, smoothing->place);
    float end = (float)(arrlenu(points) - 1), reached = floorf(smoothing->place) + 1, stride = 1;
    bool is_growing = true;
    while (reached < end && stride > finest_stride &&
           stride > (reached - smoothing->place) * smoothing->style.finest_share) {
        if (can_walk(smoothing, eye, point_along(points, reached + stride), steps))
            reached += stride;
        else
            is_growing = false;
        stride *= is_growing ? 2 : 0.5F;
    }
    return reached;
}

static void begin_pass(struct smoothing *smoothing)
{
    smoothing->place = 0;
    arrclear(smoothing->kept);
    arrput(smoothing->kept, smoothing->points[0]);
}

/* What was kept becomes the way, in the opposite order. */
static void end_pass(struct smoothing *smoothing)
{
    arrclear(smoothing->points);
    while (arrlenu(smoothing->kept) > 0)
        arrput(smoothing->points, arrpop(smoothing->kept));
    smoothing->passes_left--;
}

void smoothing_begin(struct smoothing *smoothing, const struct ground *ground, struct trip trip,
                     struct smoothing_style style)
{
    smoothing->style = style;
    smoothing->ground = ground;
    smoothing->trip = trip;
    smoothing->passes_left = 2;
    begin_pass(smoothing);
}

bool smoothing_continue(struct smoothing *smoothing, uint32_t *steps, uint32_t step_limit)
{
    while (smoothing->passes_left > 0 && *steps < step_limit) {
        smoothing->place = farthest_in_sight(smoothing, steps);
        arrput(smoothing->kept, point_along(smoothing->points, smoothing->place));
        if (smoothing->place >= (float)(arrlenu(smoothing->points) - 1)) {
            end_pass(smoothing);
            begin_pass(smoothing);
        }
    }
    return smoothing->passes_left == 0;
}

void smoothing_free(struct smoothing *smoothing)
{
    arrfree(smoothing->points);
    arrfree(smoothing->kept);
}
