#include <nav/placing.h>

enum {
    RANDOM_TRIES = 32
};

struct vec2 nav_pick_on_island(const struct nav_map *map, const struct ground *ground,
                               struct area area, uint32_t island, struct rng *rng)
{
    for (int attempt = 0; attempt < RANDOM_TRIES; attempt++) {
        struct vec2 point = ground_pick_free(ground, area.lower, area.upper, rng);
        if (island == NAV_NO_ISLAND || nav_map_island_at(map, point) == island)
            return point;
    }
    return nav_centre_on_island(map, ground, area, island);
}

static uint32_t cell_along(float at_m, float cell_m, uint32_t count)
{
    return (uint32_t)fminf(fmaxf(at_m / cell_m, 0), (float)(count - 1));
}

struct vec2 nav_centre_on_island(const struct nav_map *map, const struct ground *ground,
                                 struct area area, uint32_t island)
{
    struct vec2 centre = area_centre(area), nearest = centre;
    if (ground_find_free_in(ground, area, &nearest) && nav_map_island_at(map, nearest) == island)
        return nearest;

    float cell_m = ground->cell_m, least_m = INFINITY;
    uint32_t left = cell_along(area.lower.x, cell_m, ground->columns);
    uint32_t right = cell_along(area.upper.x, cell_m, ground->columns);
    uint32_t bottom = cell_along(area.upper.y, cell_m, ground->rows);
    for (uint32_t row = cell_along(area.lower.y, cell_m, ground->rows); row <= bottom; row++) {
        for (uint32_t column = left; column <= right; column++) {
            struct vec2 point = {((float)column + 0.5F) * cell_m, ((float)row + 0.5F) * cell_m};
            float distance_m = vec2_distance(point, centre);
            if (distance_m < least_m && nav_map_island_at(map, point) == island) {
                least_m = distance_m;
                nearest = point;
            }
        }
    }
    return nearest;
}
