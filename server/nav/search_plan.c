#include "search_plan.h"

#include <common/array.h>

#include "nearest.h"
#include "rooms.h"

enum {
    MAX_NEAR_REGIONS = 32,
    NEAR_SQUARES = 2 /* how far apart two ends may be, in the squares of the layer */
};

/* A search that began or ended on a portal's ground could cross the portal for nothing. */
static struct location step_off_portal(const struct graph *graph, const struct trip *trip,
                                       struct location end, uint32_t *steps)
{
    if (!trip_avoids(trip, graph->nodes[end.room].portal))
        return end;
    struct location beside = nearest_reachable(graph, trip, end, end.point, steps);
    return trip_allows_line(trip, graph->ground, end.point, beside.point, 0) ? beside : end;
}

static struct cell_range cells_around(const struct graph *graph, const struct search_plan *plan,
                                      float margin_m)
{
    struct area between = area_between(plan->start.point, plan->goal.point);
    return rooms_cells_under(graph->ground, area_widened(between, margin_m));
}

static bool ranges_touch(struct cell_range a, struct cell_range b)
{
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

static bool is_among(const uint32_t *nodes, size_t count, uint32_t node)
{
    while (count > 0 && nodes[count - 1] != node)
        count--;
    return count > 0;
}

/* Whether a small flood, which stays around the two ends, gets from one to the other. */
static bool ends_are_near(const struct graph *graph, const struct search_plan *plan, uint32_t layer,
                          uint32_t *steps)
{
    float side_m = (float)layer_side_cells(layer) * graph->ground->cell_m;
    if (vec2_distance(plan->start.point, plan->goal.point) > NEAR_SQUARES * side_m)
        return false;
    struct cell_range bounds = cells_around(graph, plan, side_m / 2);
    uint32_t goal = graph_region_of(graph, plan->goal.room, layer);
    uint32_t found[MAX_NEAR_REGIONS] = {graph_region_of(graph, plan->start.room, layer)};
    for (size_t at = 0, count = 1; at < count; at++, ++*steps) {
        if (found[at] == goal)
            return true;
        const struct node *region = &graph->nodes[found[at]];
        for (uint32_t i = 0; i < region->door_count && count < MAX_NEAR_REGIONS; i++) {
            const struct door *door = &graph->doors[region->first_door + i];
            if (ranges_touch(door->cells, bounds) && !is_among(found, count, door->to_node) &&
                !trip_avoids(&plan->trip, graph->nodes[door->to_node].portal))
                found[count++] = door->to_node;
        }
    }
    return false;
}

static void choose_goal(const struct graph *graph, struct search_plan *plan, uint32_t *steps)
{
    struct location exact = rooms_locate(graph, plan->trip.goal);
    if (exact.room != NO_NODE &&
        graph_island_of(graph, exact.room) == graph_island_of(graph, plan->start.room)) {
        plan->goal = step_off_portal(graph, &plan->trip, exact, steps);
        plan->destination = exact.point;
        return;
    }
    plan->goal = nearest_reachable(graph, &plan->trip, plan->start, exact.point, steps);
    if (vec2_distance(plan->start.point, exact.point) <=
        vec2_distance(plan->goal.point, exact.point))
        plan->goal = plan->start;
    plan->destination = plan->goal.point;
}

struct search_plan search_plan_make(const struct graph *graph, struct trip trip, uint32_t *steps)
{
    struct search_plan plan = {.trip = trip, .span = 1};
    plan.start = step_off_portal(graph, &trip, rooms_locate(graph, trip.from), steps);
    choose_goal(graph, &plan, steps);
    while (plan.span < graph->top_layer && !ends_are_near(graph, &plan, plan.span, steps))
        plan.span++;

    /* Two layers down, regions are small beside the way, so their boxes misjudge it little. */
    plan.first_layer = plan.span <= 2 ? plan.span - 1 : plan.span - 2;
    return plan;
}

struct search_plan search_plan_make_flat(const struct graph *graph, struct trip trip,
                                         uint32_t *steps)
{
    struct search_plan plan = {.trip = trip, .start = rooms_locate(graph, trip.from)};
    plan.goal = nearest_reachable_by_blocks(graph, plan.start, trip.goal, steps);
    plan.destination = plan.goal.point;
    return plan;
}
