/* Requests wait in one of three lanes, by how large their search will be. The lanes take turns at
 * the tick's steps, so a short search never waits for a long one, and a long one never starves. */
#include <nav/path_finder.h>

#include <utlist.h>

#include <common/array.h>

#include "map_parts.h"
#include "path_search.h"
#include "regions.h"
#include "rooms.h"
#include "smoothing.h"

enum {
    STEPS_PER_TICK = 20000,
    STEPS_PER_TURN = 1000,
    LANE_COUNT = 3
};

/* More than rounding can move a point of a straight walk. */
static const float line_clearance_m = 0.01F;

enum progress {
    NOT_BEGUN,
    SEARCHING,
    SMOOTHING,
};

struct lane {
    struct path_request *queue;
    enum progress progress;     /* with the head of the queue */
    struct path_search *search; /* made when first needed */
    struct smoothing smoothing;
};

struct path_finder {
    const struct nav_map *map;
    bool is_first_come;
    struct graph first_come_graph; /* cut without regard to portals, when first needed */
    struct lane lanes[LANE_COUNT];
    uint32_t sorting_steps; /* spent on choosing lanes since the last run */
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
    for (size_t i = 0; i < LANE_COUNT; i++) {
        path_search_destroy(finder->lanes[i].search);
        smoothing_free(&finder->lanes[i].smoothing);
    }
    graph_free(&finder->first_come_graph);
    free(finder);
}

static struct trip trip_of(const struct path_finder *finder, const struct path_request *request)
{
    struct trip trip = {.from = request->from, .goal = request->goal};
    if (request->avoids_portals && !finder->is_first_come)
        trip.portals = finder->map->portals;
    return trip;
}

bool path_finder_allows_line(const struct path_finder *finder, const struct path_request *request)
{
    struct trip trip = trip_of(finder, request);
    return trip_allows_line(&trip, finder->map->ground, trip.from, trip.goal, line_clearance_m);
}

/* ---- Queueing ---- */

void path_finder_cancel(struct path_finder *finder, struct path_request *request)
{
    if (!request->prev)
        return;
    struct lane *lane = &finder->lanes[request->lane];
    if (lane->queue == request)
        lane->progress = NOT_BEGUN;
    DL_DELETE(lane->queue, request);
    request->prev = NULL;
}

static uint32_t choose_lane(struct path_finder *finder, const struct path_request *request)
{
    if (finder->is_first_come)
        return 0;
    uint32_t span =
        search_plan_make(&finder->map->graph, trip_of(finder, request), &finder->sorting_steps)
            .span;
    return span < LANE_COUNT ? span - 1 : LANE_COUNT - 1;
}

/* One that changes keeps its place in a lane, unless it is the head, whose search starts again. */
void path_finder_request(struct path_finder *finder, struct path_request *request)
{
    uint32_t lane = choose_lane(finder, request);
    if (request->lane != lane || finder->lanes[lane].queue == request)
        path_finder_cancel(finder, request);
    request->lane = lane;
    if (!request->prev)
        DL_APPEND(finder->lanes[lane].queue, request);
}

/* ---- Searching ---- */

static const struct graph *graph_of(struct path_finder *finder)
{
    if (!finder->is_first_come || finder->map->portals.count == 0)
        return &finder->map->graph;
    if (!finder->first_come_graph.nodes) {
        rooms_build(&finder->first_come_graph, finder->map->ground, (struct portals){0});
        regions_build(&finder->first_come_graph);
    }
    return &finder->first_come_graph;
}

static void begin_search(struct path_finder *finder, struct lane *lane, uint32_t *steps)
{
    const struct graph *graph = graph_of(finder);
    struct trip trip = trip_of(finder, lane->queue);
    struct search_plan plan = finder->is_first_come ? search_plan_make_flat(graph, trip, steps)
                                                    : search_plan_make(graph, trip, steps);
    if (!lane->search)
        lane->search = path_search_create(graph);
    path_search_begin(lane->search, &plan);
    lane->progress = SEARCHING;
}

/* Says whether the path of the lane's head is ready. */
static bool continue_search(struct path_finder *finder, struct lane *lane, uint32_t *steps,
                            uint32_t step_limit)
{
    if (lane->progress == SEARCHING) {
        if (!path_search_continue(lane->search, steps, step_limit))
            return false;
        path_search_list_points(lane->search, &lane->smoothing.points);
        smoothing_begin(&lane->smoothing, finder->map->ground, trip_of(finder, lane->queue),
                        finder->is_first_come ? VERSION_1_SMOOTHING : QUICK_SMOOTHING);
        lane->progress = SMOOTHING;
    }
    return smoothing_continue(&lane->smoothing, steps,
                              finder->is_first_come ? UINT32_MAX : step_limit);
}

/* Returns the steps that it took, which the last piece of work may carry past the limit. */
static uint32_t run_lane(struct path_finder *finder, struct lane *lane, uint32_t step_limit,
                         path_found found, struct path_totals *totals)
{
    uint32_t steps = 0;
    while (lane->queue && steps < step_limit) {
        if (lane->progress == NOT_BEGUN) {
            begin_search(finder, lane, &steps);
            totals->searches++;
        }
        if (continue_search(finder, lane, &steps, step_limit)) {
            struct path_request *request = lane->queue;
            const struct vec2 *points = lane->smoothing.points;
            path_finder_cancel(finder, request);
            found(request, points, arrlenu(points) - 1); /* all but the start */
            steps += !finder->is_first_come;             /* no search is free */
        }
    }
    return steps;
}

void path_finder_run(struct path_finder *finder, path_found found, struct path_totals *totals)
{
    uint32_t turn_steps = finder->is_first_come ? STEPS_PER_TICK : STEPS_PER_TURN;
    uint32_t steps = 0;
    for (size_t turn = 0, idle_turns = 0; steps < STEPS_PER_TICK && idle_turns < LANE_COUNT;
         turn++) {
        struct lane *lane = &finder->lanes[turn % LANE_COUNT];
        idle_turns = lane->queue ? 0 : idle_turns + 1;
        steps += run_lane(finder, lane, turn_steps, found, totals);
    }
    totals->steps += (uint64_t)steps + finder->sorting_steps;
    finder->sorting_steps = 0;
}
