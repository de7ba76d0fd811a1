#include <nav/ground.h>

#include <assert.h>

enum {
    RANDOM_TRIES = 32
};

/* Inclusive. */
struct cell_box {
    int64_t left, top, right, bottom;
};

struct nearest {
    struct vec2 goal, point;
    float distance_m;
};

/* NaN becomes 0. */
static float clamp_below(float value, float limit)
{
    return fminf(fmaxf(value, 0), nextafterf(limit, 0));
}

static struct vec2 onto_map(const struct ground *ground, struct vec2 point)
{
    return (struct vec2){clamp_below(point.x, ground->width_m),
                         clamp_below(point.y, ground->height_m)};
}

static struct cell_box cells_between(const struct ground *ground, struct vec2 lower,
                                     struct vec2 upper)
{
    lower = onto_map(ground, lower);
    upper = onto_map(ground, upper);
    return (struct cell_box){
        (int64_t)(lower.x / ground->cell_m), (int64_t)(lower.y / ground->cell_m),
        (int64_t)(upper.x / ground->cell_m), (int64_t)(upper.y / ground->cell_m)};
}

static void search_box(const struct ground *ground, struct cell_box box, struct nearest *nearest)
{
    for (int64_t row = box.top < 0 ? 0 : box.top; row <= box.bottom && row < ground->rows; row++) {
        for (int64_t column = box.left < 0 ? 0 : box.left;
             column <= box.right && column < ground->columns; column++) {
            if (ground->blocked[row * ground->columns + column])
                continue;
            struct vec2 centre = {((float)column + 0.5F) * ground->cell_m,
                                  ((float)row + 0.5F) * ground->cell_m};
            float distance_m = vec2_distance(centre, nearest->goal);
            if (distance_m < nearest->distance_m && ground_is_free(ground, centre))
                *nearest = (struct nearest){nearest->goal, centre, distance_m};
        }
    }
}

struct vec2 ground_nearest_free(const struct ground *ground, struct vec2 point)
{
    point = onto_map(ground, point);
    if (ground_is_free(ground, point))
        return point;

    /* The box doubles until nothing outside it can be nearer than the best inside. */
    struct nearest nearest = {point, point, INFINITY};
    for (int64_t reach = 1;; reach *= 2) {
        struct cell_box box = cells_between(ground, point, point);
        box = (struct cell_box){box.left - reach, box.top - reach, box.right + reach,
                                box.bottom + reach};
        search_box(ground, box, &nearest);
        if (nearest.distance_m <= (float)reach * ground->cell_m)
            return nearest.point;
        assert(reach <= 2 * ((int64_t)ground->columns + ground->rows));
    }
}

bool ground_find_free_in(const struct ground *ground, struct area area, struct vec2 *point)
{
    struct vec2 centre = area_centre(area);
    struct area map = {.upper = {ground->width_m, ground->height_m}};
    if (ground_is_free(ground, centre)) {
        *point = centre;
        return true;
    }
    if (!areas_touch(area, map))
        return false;
    if (!ground->blocked) {
        *point = onto_map(ground, centre);
        return true;
    }
    struct nearest nearest = {centre, centre, INFINITY};
    search_box(ground, cells_between(ground, area.lower, area.upper), &nearest);
    *point = nearest.point;
    return isfinite(nearest.distance_m);
}

struct vec2 ground_pick_free(const struct ground *ground, struct vec2 lower, struct vec2 upper,
                             struct rng *rng)
{
    struct vec2 point;
    for (int attempt = 0; attempt < RANDOM_TRIES; attempt++) {
        point.x = rng_between(rng, lower.x, upper.x);
        point.y = rng_between(rng, lower.y, upper.y);
        if (ground_is_free(ground, point))
            return point;
    }
    struct area area = {lower, upper};
    if (ground_find_free_in(ground, area, &point))
        return point;
    return ground_nearest_free(ground, area_centre(area));
}

double ground_blocked_fraction(const struct ground *ground)
{
    if (!ground->blocked)
        return 0;
    size_t cell_count = (size_t)ground->columns * ground->rows, blocked_count = 0;
    for (size_t cell = 0; cell < cell_count; cell++)
        blocked_count += ground->blocked[cell];
    return (double)blocked_count / (double)cell_count;
}

struct ground ground_open(double width_m, double height_m, double cell_m)
{
    return (struct ground){
        .width_m = (float)width_m,
        .height_m = (float)height_m,
        .cell_m = (float)cell_m,
        .columns = (uint32_t)ceil(width_m / cell_m - 0.5),
        .rows = (uint32_t)ceil(height_m / cell_m - 0.5),
    };
}
