#include <proto/prediction.h>

#include <common/array.h>

enum {
    /* A window reaches this many margins from the player, and moves when only one is left. */
    MARGINS_TO_EDGE = 4,
    MAX_MARGIN_CELLS = WALLS_MAX_SIDE_CELLS / 2 / MARGINS_TO_EDGE,
};

/* How far a client may be ahead of the server and still have the walls that it meets. */
static const float min_margin_m = 8, margin_s = 1.5F;

bool move_of_intent(const Sl__MoveIntent *intent, struct move *move)
{
    bool walks = intent->has_direction_case == SL__MOVE_INTENT__HAS_DIRECTION_DIRECTION;
    bool is_throttled = intent->has_throttle_case == SL__MOVE_INTENT__HAS_THROTTLE_THROTTLE;
    uint32_t direction = walks ? intent->direction : 0;
    uint32_t throttle = is_throttled ? intent->throttle : STEP_FULL_THROTTLE;
    *move = (struct move){intent->sequence, (uint16_t)direction, (uint16_t)intent->facing,
                          (uint16_t)(walks ? throttle : 0)};
    return direction < HEADING_TURN && intent->facing < HEADING_TURN &&
           throttle <= STEP_FULL_THROTTLE;
}

uint32_t stride_of_speed(float speed_m_s, uint32_t tick_hz)
{
    return (uint32_t)lround(fmin((double)speed_m_s * STEP_UNITS_PER_M / tick_hz, STEP_MAX_STRIDE));
}

static uint32_t cell_of_metres(const struct wall_grid *grid, float at_m)
{
    return (uint32_t)(at_m / grid->cell_m);
}

/* A push or a path leaves a player between units. Rounds down, unless only up stays in its cell. */
static int32_t round_within_cell(const struct wall_grid *grid, float at_m, float side_m)
{
    int32_t down = (int32_t)(at_m * STEP_UNITS_PER_M);
    bool leaves_cell = grid->blocked && wall_cell_at(grid, down) != cell_of_metres(grid, at_m);
    return leaves_cell && down < step_last_unit(side_m) ? down + 1 : down;
}

static struct int_point units_of_position(const struct wall_grid *grid, struct vec2 position)
{
    return (struct int_point){round_within_cell(grid, position.x, grid->width_m),
                              round_within_cell(grid, position.y, grid->height_m)};
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* A cell narrower than a unit may hold no whole unit, and then rounding crosses others. */
static bool rounding_meets_wall(const struct wall_grid *grid, struct vec2 position,
                                struct int_point rounded)
{
    uint32_t x0 = cell_of_metres(grid, position.x), x1 = wall_cell_at(grid, rounded.x);
    uint32_t y0 = cell_of_metres(grid, position.y), y1 = wall_cell_at(grid, rounded.y);
    for (uint32_t y = smaller(y0, y1); y <= y0 || y <= y1; y++)
        for (uint32_t x = smaller(x0, x1); x <= x0 || x <= x1; x++)
            if (wall_cell_is_blocked(grid, x, y))
                return true;
    return false;
}

struct vec2 move_step(const struct wall_grid *grid, struct vec2 from, struct move move,
                      uint32_t stride)
{
    struct int_point start = units_of_position(grid, from);
    if (!move.throttle || !stride || (grid->blocked && rounding_meets_wall(grid, from, start)))
        return from;
    struct int_point end = step_take(grid, start, move.direction, move.throttle, stride);
    return (struct vec2){(float)end.x / STEP_UNITS_PER_M, (float)end.y / STEP_UNITS_PER_M};
}

Sl__MoveAck move_ack(const struct wall_grid *grid, struct vec2 position, uint32_t sequence,
                     uint32_t stride, uint32_t waiting_count)
{
    struct int_point at = units_of_position(grid, position);
    Sl__MoveAck ack = SL__MOVE_ACK__INIT;
    ack.sequence = sequence;
    ack.x = (uint32_t)at.x;
    ack.y = (uint32_t)at.y;
    ack.stride = stride;
    ack.waiting = waiting_count;
    return ack;
}

/* ---- Walls ---- */

/* The cells within `reach` of a position that a step can meet. */
static struct wall_window window_around(const struct wall_grid *grid, struct vec2 position,
                                        uint32_t reach)
{
    uint32_t x = cell_of_metres(grid, position.x), y = cell_of_metres(grid, position.y);
    uint32_t left = x - smaller(x, reach), top = y - smaller(y, reach);
    return (struct wall_window){left, top,
                                smaller(x + reach, cell_of_metres(grid, grid->width_m) + 1) - left,
                                smaller(y + reach, cell_of_metres(grid, grid->height_m) + 1) - top};
}

static bool window_holds(struct wall_window outer, struct wall_window inner)
{
    return outer.left <= inner.left && inner.left + inner.columns <= outer.left + outer.columns &&
           outer.top <= inner.top && inner.top + inner.rows <= outer.top + outer.rows;
}

/* Runs of cells that equal the one above and that differ from it, in turn. */
static void encode_runs(const struct wall_grid *grid, struct wall_window window, uint32_t **runs)
{
    bool above[WALLS_MAX_SIDE_CELLS] = {0}, differing = false;
    uint32_t length = 0;
    arrclear(*runs);
    for (uint32_t y = 0; y < window.rows; y++) {
        for (uint32_t x = 0; x < window.columns; x++, length++) {
            bool blocked = wall_cell_is_blocked(grid, window.left + x, window.top + y);
            if ((blocked != above[x]) != differing) {
                arrput(*runs, length);
                length = 0;
                differing = !differing;
            }
            above[x] = blocked;
        }
    }
    if (differing)
        arrput(*runs, length);
}

bool walls_update(struct wall_window *window, const struct wall_grid *grid, struct vec2 position,
                  float speed_m_s, Sl__Walls *walls, uint32_t **runs)
{
    if (!grid->blocked)
        return false;
    float margin_m = fmaxf(min_margin_m, speed_m_s * margin_s);
    uint32_t margin = (uint32_t)fminf(ceilf(margin_m / grid->cell_m), MAX_MARGIN_CELLS);
    if (window_holds(*window, window_around(grid, position, margin)))
        return false;

    *window = window_around(grid, position, margin * MARGINS_TO_EDGE);
    encode_runs(grid, *window, runs);
    sl__walls__init(walls);
    walls->cell_m = grid->cell_m;
    walls->left = window->left;
    walls->top = window->top;
    walls->columns = window->columns;
    walls->rows = window->rows;
    walls->runs = *runs;
    walls->n_runs = arrlenu(*runs);
    return true;
}
