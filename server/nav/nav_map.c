#include "nav_map_parts.h"

#include <common/array.h>

struct nav_map *nav_map_create(const struct ground *ground, const struct area *portals,
                               size_t portal_count)
{
    struct nav_map *map = allocate_zeroed(1, sizeof *map);
    map->ground = ground;
    for (size_t i = 0; i < portal_count; i++)
        arrput(map->portals, portals[i]);
    if (ground->blocked)
        rooms_build(&map->rooms, ground);
    return map;
}

void nav_map_destroy(struct nav_map *map)
{
    rooms_free(&map->rooms);
    arrfree(map->portals);
    free(map);
}

static uint32_t island_at(const struct rooms *rooms, struct vec2 point)
{
    return rooms->rooms[rooms_locate(rooms, point).room].island;
}

bool nav_map_connects(const struct nav_map *map, struct vec2 from, struct vec2 to)
{
    return !map->ground->blocked || island_at(&map->rooms, from) == island_at(&map->rooms, to);
}

struct vec2 nav_map_nearest_reachable(const struct nav_map *map, struct vec2 from, struct vec2 goal)
{
    if (!map->ground->blocked)
        return goal;
    uint32_t steps = 0;
    return rooms_nearest_reachable(&map->rooms, rooms_locate(&map->rooms, from), goal, &steps)
        .point;
}
