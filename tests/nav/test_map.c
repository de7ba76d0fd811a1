#include "test_map.h"

#include <common/array.h>
#include <nav/walls.h>
#include <testing.h>

static const float cell_m = 0.5F, stride_m = 0.5F;

void test_map_begin(struct test_map *map, float side_m)
{
    *map = (struct test_map){.ground = ground_open(side_m, side_m, cell_m)};
}

void test_map_add_wall(struct test_map *map, float left, float top, float right, float bottom)
{
    size_t side = map->ground.columns;
    if (!map->cells)
        map->ground.blocked = map->cells = allocate_zeroed(side, side);
    size_t first = (size_t)(left / cell_m),
           end = (size_t)(fminf(right, map->ground.width_m) / cell_m);
    for (size_t y = (size_t)(top / cell_m); y < (size_t)(bottom / cell_m) && y < side; y++)
        memset(&map->cells[y * side + first], 1, end - first);
}

void test_map_add_portal(struct test_map *map, float left, float top, float right, float bottom)
{
    arrput(map->portals, ((struct area){{left, top}, {right, bottom}}));
}

void test_map_add_houses(struct test_map *map, int count, uint64_t seed)
{
    struct rng rng = rng_seeded(seed, 0);
    for (int i = 0; i < count; i++) {
        float left = rng_between(&rng, 0, map->ground.width_m);
        float top = rng_between(&rng, 0, map->ground.height_m);
        float right = left + rng_between(&rng, 6, 16);
        test_map_add_wall(map, left, top, right, top + rng_between(&rng, 6, 16));
    }
}

void test_map_finish(struct test_map *map)
{
    map->nav = nav_map_create(&map->ground, map->portals, arrlenu(map->portals));
}

void test_map_free(struct test_map *map)
{
    nav_map_destroy(map->nav);
    arrfree(map->portals);
    free(map->cells);
}

struct walk walk_between(const struct test_map *map, struct vec2 from, struct vec2 goal)
{
    return (struct walk){.request = {.from = from, .goal = goal, .avoids_portals = true},
                         .map = map};
}

static void note_portals(struct walk *walk, struct vec2 from, struct vec2 to)
{
    const struct path_request *request = &walk->request;
    for (size_t i = 0; i < arrlenu(walk->map->portals); i++) {
        struct area portal = walk->map->portals[i];
        walk->touches_portal |= line_touches_area(from, to, portal) &&
                                !line_touches_area(request->from, request->from, portal) &&
                                !line_touches_area(request->goal, request->goal, portal);
    }
}

static struct vec2 half_a_stride(struct vec2 from, struct vec2 toward)
{
    float share = fminf(1, stride_m / 2 / vec2_distance(from, toward));
    return vec2_add(from, vec2_scale(vec2_subtract(toward, from), share));
}

/* A leg that grazes a corner may clip it through rounding, which a walker takes in its stride. */
static void assert_leg_is_walkable(const struct ground *ground, struct vec2 from, struct vec2 to)
{
    assert_true(ground_is_free(ground, to));
    const struct vec2 shifts[] = {{0, 0}, {0.002F, 0}, {-0.002F, 0}, {0, 0.002F}, {0, -0.002F}};
    for (size_t i = 0; i < COUNT_OF(shifts); i++)
        if (walls_allow_line(ground, vec2_add(from, shifts[i]), vec2_add(to, shifts[i])))
            return;
    fail_msg("a wall is between %g %g and %g %g", from.x, from.y, to.x, to.y);
}

void walk_take_path(struct path_request *request, const struct vec2 *turns, size_t count)
{
    struct walk *walk = (struct walk *)request;
    struct vec2 at = request->from;
    walk->has_path = true;
    walk->leg_count = count;
    for (size_t i = count; i--; at = turns[i]) {
        assert_leg_is_walkable(&walk->map->ground, at, turns[i]);
        note_portals(walk, at, turns[i]);
        if (i > 0)
            note_portals(walk, half_a_stride(turns[i], at), half_a_stride(turns[i], turns[i - 1]));
        walk->length_m += vec2_distance(at, turns[i]);
    }
    walk->end = at;
}
