#include "path_search.h"

#include <common/array.h>

#include "node_heap.h"

enum {
    REGIONS_AHEAD = 2 /* how far along the corridor a search aims */
};

/* Above 1, the search heads for the goal rather than proving that no way is shorter. In a corridor
 * the large choices have been made, so it can be bolder. */
static const float greed = 1.1F, greed_in_corridor = 1.3F;

/* Crossing a portal counts as a detour that is longer than any real one. */
static const float portal_cost_m = 200000;

/* The best way into a node so far. */
struct visit {
    uint32_t round; /* in which the rest was set */
    uint32_t from_node;
    bool is_settled;
    float walked_m;
    struct vec2 exit, entry; /* on either side of the door */
};

/* Where the nodes in one region of the corridor head for. */
struct guide {
    uint32_t round;
    struct vec2 aim;
    float beyond_m; /* from there to the goal */
};

struct path_search {
    const struct graph *graph;
    struct visit *visits; /* one for each node */
    struct guide *guides; /* one for each node but the rooms */
    struct candidate *heap;
    struct search_plan plan;

    /* A round is the search in one layer. */
    uint32_t round, layer;
    uint32_t start_node, goal_node;
};

struct path_search *path_search_create(const struct graph *graph)
{
    struct path_search *search = allocate_zeroed(1, sizeof *search);
    size_t node_count = arrlenu(graph->nodes);
    search->graph = graph;
    search->visits = allocate_zeroed(node_count, sizeof *search->visits);
    search->guides = allocate_zeroed(node_count - graph->room_count, sizeof *search->guides);
    return search;
}

void path_search_destroy(struct path_search *search)
{
    if (!search)
        return;
    free(search->visits);
    free(search->guides);
    arrfree(search->heap);
    free(search);
}

/* ---- The corridor ---- */

static bool is_in_corridor(const struct path_search *search)
{
    return search->layer < search->plan.first_layer;
}

static struct guide *guide_in(const struct path_search *search, uint32_t region)
{
    return &search->guides[region - search->graph->room_count];
}

/* Its round is an old one for a node that is outside the corridor. */
static struct guide guide_for(const struct path_search *search, uint32_t node)
{
    if (is_in_corridor(search))
        return *guide_in(search, search->graph->nodes[node].parent);
    return (struct guide){search->round, search->plan.goal.point, 0};
}

static void guide_neighbours(struct path_search *search, uint32_t region)
{
    const struct node *node = &search->graph->nodes[region];
    struct guide guide = *guide_in(search, region);
    for (uint32_t i = 0; i < node->door_count; i++) {
        struct guide *beside = guide_in(search, search->graph->doors[node->first_door + i].to_node);
        if (beside->round != guide.round)
            *beside = guide;
    }
}

/* Turns this round's way into the next round's corridor, from the goal backward. */
static void lay_corridor(struct path_search *search, uint32_t *steps)
{
    struct guide ahead[REGIONS_AHEAD];
    struct guide here = {search->round + 1, search->plan.goal.point, 0};
    for (size_t i = 0; i < REGIONS_AHEAD; i++)
        ahead[i] = here;
    size_t count = 0;
    for (uint32_t at = search->goal_node; at != NO_NODE; at = search->visits[at].from_node) {
        here.beyond_m += vec2_distance(search->visits[at].entry, here.aim);
        here.aim = search->visits[at].entry;
        *guide_in(search, at) = ahead[count % REGIONS_AHEAD];
        ahead[count++ % REGIONS_AHEAD] = here;
    }
    for (uint32_t at = search->goal_node; at != NO_NODE; at = search->visits[at].from_node)
        guide_neighbours(search, at);
    *steps += (uint32_t)count;
}

/* ---- One round ---- */

static void offer(struct path_search *search, uint32_t node, struct visit visit, struct guide guide)
{
    struct visit *known = &search->visits[node];
    float left_m = vec2_distance(visit.entry, guide.aim);
    if (known->round == search->round &&
        known->walked_m + vec2_distance(known->entry, guide.aim) <= visit.walked_m + left_m)
        return;
    *known = visit;
    known->round = search->round;
    float weight = is_in_corridor(search) ? greed_in_corridor : greed;
    node_heap_push(&search->heap,
                   (struct candidate){visit.walked_m + (left_m + guide.beyond_m) * weight, node});
}

static void begin_round(struct path_search *search, uint32_t layer)
{
    const struct search_plan *plan = &search->plan;
    search->round++;
    search->layer = layer;
    search->start_node = graph_region_of(search->graph, plan->start.room, layer);
    search->goal_node = graph_region_of(search->graph, plan->goal.room, layer);
    arrclear(search->heap);
    offer(search, search->start_node,
          (struct visit){.from_node = NO_NODE, .entry = plan->start.point},
          guide_for(search, search->start_node));
}

/* The point of the door that makes the way from here to the aim shortest. */
static struct vec2 pick_exit(const struct graph *graph, const struct door *door, struct vec2 here,
                             struct vec2 aim)
{
    struct vec2 across = {door->step_x, door->step_y};
    struct vec2 on_door = graph_clamp(graph, door->cells, here);
    float before_m = fabsf(vec2_dot(vec2_subtract(on_door, here), across));
    float after_m = fabsf(vec2_dot(vec2_subtract(aim, on_door), across));
    float share = before_m > 0 ? before_m / (before_m + after_m) : 0;
    return graph_clamp(graph, door->cells,
                       vec2_add(here, vec2_scale(vec2_subtract(aim, here), share)));
}

static void try_door(struct path_search *search, uint32_t node, const struct door *door)
{
    const struct graph *graph = search->graph;
    const struct visit *known = &search->visits[door->to_node], *here = &search->visits[node];
    if (known->round == search->round && known->is_settled)
        return;
    struct guide guide = guide_for(search, door->to_node);
    if (guide.round != search->round)
        return;
    const struct node *beyond = &graph->nodes[door->to_node];
    struct visit visit = {.from_node = node,
                          .exit = pick_exit(graph, door, here->entry, guide.aim)};
    visit.entry = graph_clamp(graph, beyond->cells, visit.exit);
    visit.walked_m = here->walked_m + vec2_distance(here->entry, visit.entry);
    if (beyond->portal != graph->nodes[node].portal &&
        trip_avoids(&search->plan.trip, beyond->portal))
        visit.walked_m += portal_cost_m;
    offer(search, door->to_node, visit, guide);
}

/* The goal is on the start's island, and a corridor joins the two, so the heap never runs dry. */
static bool continue_round(struct path_search *search, uint32_t *steps, uint32_t step_limit)
{
    for (; *steps < step_limit; ++*steps) {
        uint32_t node = node_heap_pop(search->heap);
        if (node == search->goal_node)
            return true;
        if (search->visits[node].is_settled)
            continue;
        search->visits[node].is_settled = true;
        const struct node *inside = &search->graph->nodes[node];
        for (uint32_t i = 0; i < inside->door_count; i++)
            try_door(search, node, &search->graph->doors[inside->first_door + i]);
    }
    return false;
}

/* ---- The whole search ---- */

void path_search_begin(struct path_search *search, const struct search_plan *plan)
{
    search->plan = *plan;
    begin_round(search, plan->first_layer);
}

bool path_search_continue(struct path_search *search, uint32_t *steps, uint32_t step_limit)
{
    while (continue_round(search, steps, step_limit)) {
        if (search->layer == 0)
            return true;
        lay_corridor(search, steps);
        begin_round(search, search->layer - 1);
    }
    return false;
}

void path_search_list_points(const struct path_search *search, struct vec2 **points)
{
    const struct search_plan *plan = &search->plan;
    arrclear(*points);
    if (vec2_distance(plan->destination, plan->goal.point) > 0)
        arrput(*points, plan->destination);
    arrput(*points, plan->goal.point);
    for (uint32_t room = search->goal_node; room != search->start_node;) {
        const struct visit *visit = &search->visits[room];
        arrput(*points, visit->entry);
        arrput(*points, visit->exit);
        room = visit->from_node;
    }
    arrput(*points, plan->start.point);
    if (vec2_distance(plan->trip.from, plan->start.point) > 0)
        arrput(*points, plan->trip.from);
}
