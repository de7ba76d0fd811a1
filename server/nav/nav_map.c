#include <nav/nav_map.h>

#include <common/array.h>

#include "map_parts.h"
#include "regions.h"
#include "rooms.h"
#include "search_plan.h"

struct nav_map *nav_map_create(const struct ground *ground, const struct area *portals,
                               size_t portal_count)
{
    struct nav_map *map = allocate_zeroed(1, sizeof *map);
    map->ground = ground;
    if (portal_count > 0)
        map->portals = (struct portals){copy_bytes(portals, portal_count * sizeof *portals),
                                        (uint32_t)portal_count};
    if (ground->blocked || portal_count > 0) {
        rooms_build(&map->graph, ground, map->portals);
        regions_build(&map->graph);
    }
    return map;
}

void nav_map_destroy(struct nav_map *map)
{
    if (!map)
        return;
    graph_free(&map->graph);
    free((void *)map->portals.areas);
    free(map);
}

uint32_t nav_map_island_at(const struct nav_map *map, struct vec2 point)
{
    if (!ground_is_free(map->ground, point))
        return NAV_NO_ISLAND;
    if (!map->ground->blocked)
        return 0;
    return graph_island_of(&map->graph, rooms_locate(&map->graph, point).room);
}

bool nav_map_connects(const struct nav_map *map, struct vec2 from, struct vec2 to)
{
    return nav_map_island_at(map, from) == nav_map_island_at(map, to);
}

struct vec2 nav_map_nearest_reachable(const struct nav_map *map, struct vec2 from, struct vec2 goal)
{
    if (nav_map_connects(map, from, goal) || !map->ground->blocked)
        return goal;
    uint32_t steps = 0;
    return search_plan_make(&map->graph, (struct trip){.from = from, .goal = goal}, &steps)
        .destination;
}

/* ---- The islands under an area ---- */

struct patch {
    uint32_t island;
    size_t cell_count;
};

static size_t overlap(int32_t a_first, int32_t a_last, int32_t b_first, int32_t b_last)
{
    int32_t first = a_first > b_first ? a_first : b_first, last = a_last < b_last ? a_last : b_last;
    return first <= last ? (size_t)(last - first) + 1 : 0;
}

/* One for each room that has cells in the range. */
static struct patch *list_patches(const struct graph *graph, struct cell_range cells)
{
    struct patch *patches = NULL;
    for (int32_t y = cells.top / BLOCK_CELLS; y <= cells.bottom / BLOCK_CELLS; y++) {
        const uint32_t *first_rooms =
            &graph->first_room_of_block[(ptrdiff_t)y * graph->block_columns];
        for (uint32_t room = first_rooms[cells.left / BLOCK_CELLS];
             room < first_rooms[cells.right / BLOCK_CELLS + 1]; room++) {
            struct cell_range own = graph->nodes[room].cells;
            size_t cell_count = overlap(own.left, own.right, cells.left, cells.right) *
                                overlap(own.top, own.bottom, cells.top, cells.bottom);
            if (cell_count > 0)
                arrput(patches, ((struct patch){graph_island_of(graph, room), cell_count}));
        }
    }
    return patches;
}

static int compare_islands(const void *a, const void *b)
{
    uint32_t first = ((const struct patch *)a)->island, second = ((const struct patch *)b)->island;
    return (first > second) - (first < second);
}

/* An area that ends on a cell's edge has no ground in that cell. */
static struct area without_far_edges(struct area area)
{
    area.upper.x = nextafterf(area.upper.x, area.lower.x);
    area.upper.y = nextafterf(area.upper.y, area.lower.y);
    return area;
}

struct area_ground nav_map_main_island(const struct nav_map *map, struct area area)
{
    if (!map->ground->blocked)
        return (struct area_ground){0, 1};
    struct patch *patches =
        list_patches(&map->graph, rooms_cells_under(map->ground, without_far_edges(area)));
    if (!patches)
        return (struct area_ground){NAV_NO_ISLAND, 0};

    qsort(patches, arrlenu(patches), sizeof *patches, compare_islands);
    struct patch largest = {0};
    size_t free_count = 0;
    for (size_t i = 0; i < arrlenu(patches); i++) {
        free_count += patches[i].cell_count;
        if (i > 0 && patches[i].island == patches[i - 1].island)
            patches[i].cell_count += patches[i - 1].cell_count;
        if (patches[i].cell_count > largest.cell_count)
            largest = patches[i];
    }
    arrfree(patches);
    return (struct area_ground){largest.island,
                                (float)((double)largest.cell_count / (double)free_count)};
}
