/* The step and the walls that a predicting client is sent. */
#include <testing.h>

#include <jansson.h>

#include <common/array.h>
#include <common/random.h>
#include <proto/prediction.h>

enum {
    SIDE_CELLS = 200
};

static uint8_t cells[SIDE_CELLS * SIDE_CELLS];

/* The rule of the server's ground, which lies above this layer. */
static bool is_free(const struct wall_grid *grid, struct vec2 at)
{
    if (!(at.x >= 0 && at.x < grid->width_m && at.y >= 0 && at.y < grid->height_m))
        return false;
    uint32_t column = (uint32_t)(at.x / grid->cell_m), row = (uint32_t)(at.y / grid->cell_m);
    return column < grid->columns && row < grid->rows && !cells[row * grid->columns + column];
}

/* Scattered blocks, and a diagonal whose cells touch only at their corners. */
static struct wall_grid random_grid(struct rng *rng, float cell_m)
{
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = rng_below(rng, 8) == 0 || i / SIDE_CELLS == i % SIDE_CELLS;
    return (struct wall_grid){.width_m = cell_m * (SIDE_CELLS + 0.4F),
                              .height_m = cell_m * (SIDE_CELLS - 0.4F),
                              .cell_m = cell_m,
                              .columns = SIDE_CELLS,
                              .rows = SIDE_CELLS,
                              .blocked = cells};
}

/* On a cell's edge, where rounding is most likely to go wrong. */
static struct vec2 random_free_point(struct rng *rng, const struct wall_grid *grid)
{
    struct vec2 at;
    do
        at = (struct vec2){(float)rng_below(rng, SIDE_CELLS) * grid->cell_m,
                           rng_between(rng, 0, grid->height_m)};
    while (!is_free(grid, at));
    return at;
}

static struct move random_move(struct rng *rng)
{
    return (struct move){.direction = (uint16_t)rng_next(rng),
                         .throttle = (uint16_t)(1 + rng_below(rng, STEP_FULL_THROTTLE))};
}

static void no_step_ends_in_a_wall_or_crosses_one(void **state)
{
    (void)state;
    const float cell_sizes_m[] = {0.5F, 1.0F / 3, 0.4F, 0.0123F, 0.0003F, 79.7F};
    struct rng rng = rng_seeded(1, 0);
    for (size_t size = 0; size < COUNT_OF(cell_sizes_m); size++) {
        struct wall_grid grid = random_grid(&rng, cell_sizes_m[size]);
        uint32_t moved_count = 0;
        for (int walker = 0; walker < 100; walker++) {
            struct vec2 at = random_free_point(&rng, &grid);
            bool is_above_diagonal = at.x > at.y;
            for (int i = 0; i < 20; i++) {
                struct vec2 to = move_step(&grid, at, random_move(&rng), 1U << rng_below(&rng, 18));
                assert_true(is_free(&grid, to));
                assert_int_equal(to.x > to.y, is_above_diagonal);
                moved_count += vec2_distance(at, to) > 0;
                at = to;
            }
        }
        assert_true(moved_count > 100);
    }
}

static void decode_runs(const Sl__Walls *walls, uint8_t *blocked)
{
    size_t count = (size_t)walls->columns * walls->rows, at = 0;
    memset(blocked, 0, count);
    for (size_t i = 0; i < walls->n_runs; at += walls->runs[i++])
        memset(blocked + at, (int)(i % 2), walls->runs[i]);
    for (size_t i = walls->columns; i < count; i++)
        blocked[i] ^= blocked[i - walls->columns];
}

static void a_client_with_only_its_window_steps_as_the_server_does(void **state)
{
    (void)state;
    static uint8_t known[WALLS_MAX_SIDE_CELLS * WALLS_MAX_SIDE_CELLS];
    struct rng rng = rng_seeded(2, 0);
    struct wall_grid grid = random_grid(&rng, 0.4F), part = grid;
    struct wall_window window = {0};
    struct vec2 at = random_free_point(&rng, &grid);
    uint32_t *runs = NULL, update_count = 0;
    for (int i = 0; i < 5000; i++) {
        Sl__Walls walls;
        if (walls_update(&window, &grid, at, 5, &walls, &runs)) {
            decode_runs(&walls, known);
            part = (struct wall_grid){grid.width_m,  grid.height_m, walls.cell_m,
                                      walls.columns, walls.rows,    known,
                                      walls.left,    walls.top,     true};
            update_count++;
        }
        struct move move = random_move(&rng);
        Sl__MoveAck before = move_ack(&grid, at, 0, 0, 0);
        struct int_point predicted =
            step_take(&part, (struct int_point){(int32_t)before.x, (int32_t)before.y},
                      move.direction, move.throttle, 4096);
        at = move_step(&grid, at, move, 4096);
        Sl__MoveAck after = move_ack(&grid, at, 0, 0, 0);
        assert_int_equal(predicted.x, after.x);
        assert_int_equal(predicted.y, after.y);
    }
    assert_in_range(update_count, 2, 200);
    arrfree(runs);
}

static int32_t number_at(const json_t *row, const char *key, size_t place)
{
    const json_t *value = json_object_get(row, key);
    return (int32_t)json_integer_value(json_is_array(value) ? json_array_get(value, place) : value);
}

static float real(const json_t *row, const char *key)
{
    return (float)json_number_value(json_object_get(row, key));
}

static void check_ground(const json_t *ground)
{
    const json_t *part = json_object_get(ground, "walls"),
                 *steps = json_object_get(ground, "steps");
    uint32_t runs[1024];
    Sl__Walls walls = {.columns = (uint32_t)number_at(part, "columns", 0),
                       .rows = (uint32_t)number_at(part, "rows", 0),
                       .runs = runs};
    for (; walls.n_runs < json_array_size(json_object_get(part, "runs")); walls.n_runs++)
        runs[walls.n_runs] = (uint32_t)number_at(part, "runs", walls.n_runs);
    decode_runs(&walls, cells);
    struct wall_grid grid = {real(ground, "width_m"),
                             real(ground, "height_m"),
                             real(part, "cell_m"),
                             walls.columns,
                             walls.rows,
                             part ? cells : NULL,
                             (uint32_t)number_at(part, "left", 0),
                             (uint32_t)number_at(part, "top", 0),
                             true};
    assert_true(json_array_size(steps) > 0);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *row = json_array_get(steps, i);
        struct int_point from = {number_at(row, "from", 0), number_at(row, "from", 1)};
        struct int_point to = step_take(&grid, from, (uint16_t)number_at(row, "direction", 0),
                                        (uint32_t)number_at(row, "throttle", 0),
                                        (uint32_t)number_at(row, "stride", 0));
        assert_int_equal(to.x, number_at(row, "to", 0));
        assert_int_equal(to.y, number_at(row, "to", 1));
    }
}

static void steps_match_the_vectors(void **state)
{
    (void)state;
    json_t *grounds = json_load_file(SOURCE_DIR "/tests/proto/step_vectors.json", 0, NULL);
    assert_true(json_array_size(grounds) > 0);
    for (size_t i = 0; i < json_array_size(grounds); i++)
        check_ground(json_array_get(grounds, i));
    json_decref(grounds);
}

static void a_move_out_of_range_is_refused(void **state)
{
    (void)state;
    struct move move;
    Sl__MoveIntent intent = SL__MOVE_INTENT__INIT;
    assert_true(move_of_intent(&intent, &move));
    assert_int_equal(move.throttle, 0);
    intent.has_direction_case = SL__MOVE_INTENT__HAS_DIRECTION_DIRECTION;
    assert_true(move_of_intent(&intent, &move));
    assert_int_equal(move.throttle, STEP_FULL_THROTTLE);
    intent.has_throttle_case = SL__MOVE_INTENT__HAS_THROTTLE_THROTTLE;
    intent.throttle = STEP_FULL_THROTTLE + 1;
    assert_false(move_of_intent(&intent, &move));
    intent.throttle = 1;
    intent.direction = HEADING_TURN;
    assert_false(move_of_intent(&intent, &move));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_step_ends_in_a_wall_or_crosses_one),
        cmocka_unit_test(a_client_with_only_its_window_steps_as_the_server_does),
        cmocka_unit_test(steps_match_the_vectors),
        cmocka_unit_test(a_move_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
