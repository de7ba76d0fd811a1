#include <nav/path_finder.h>

#include <utlist.h>

#include <common/array.h>
#include <nav/walls.h>

#include "nav_map_parts.h"
#include "path_search.h"

enum {
    STEPS_PER_TICK = 20000
};

struct path_finder {
    const struct nav_map *map;
    bool is_first_come;
    struct path_search *search; /* made when first needed */
    struct path_request *queue;
    bool is_searching; /* for the head of the queue */
    struct vec2 *turns;
};

struct path_finder *path_finder_create(const struct nav_map *map, bool is_first_come)
{
    struct path_finder *finder = allocate_zeroed(1, sizeof *finder);
    finder->map = map;
    finder->is_first_come = is_first_come;
    return finder;
}

void path_finder_destroy(struct path_finder *finder)
{
    if (finder->search)
        path_search_destroy(finder->search);
    arrfree(finder->turns);
    free(finder);
}

bool path_finder_allows_line(const struct path_finder *finder, const struct path_request *request)
{
    return walls_allow_line(finder->map->ground, request->from, request->goal);
}

void path_finder_cancel(struct path_finder *finder, struct path_request *request)
{
    if (!request->prev)
        return;
    if (finder->queue == request)
        finder->is_searching = false;
    DL_DELETE(finder->queue, request);
    request->prev = NULL;
}

/* One that changes keeps its place, unless it is the head, whose search must start again. */
void path_finder_request(struct path_finder *finder, struct path_request *request)
{
    if (finder->queue == request)
        path_finder_cancel(finder, request);
    if (!request->prev)
        DL_APPEND(finder->queue, request);
}

void path_finder_run(struct path_finder *finder, path_found found, struct path_totals *totals)
{
    uint32_t steps = 0;
    while (finder->queue && steps < STEPS_PER_TICK) {
        struct path_request *request = finder->queue;
        if (!finder->search)
            finder->search = path_search_create(&finder->map->rooms);
        if (!finder->is_searching) {
            path_search_begin(finder->search, request->from, request->goal, &steps);
            finder->is_searching = true;
            totals->searches++;
        }
        if (path_search_continue(finder->search, &steps, STEPS_PER_TICK)) {
            path_search_finish(finder->search, &finder->turns, &steps);
            path_finder_cancel(finder, request);
            found(request, finder->turns, arrlenu(finder->turns));
        }
    }
    totals->steps += steps;
}
