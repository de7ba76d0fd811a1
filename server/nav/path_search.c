#include "path_search.h"

#include <common/array.h>

#include <nav/walls.h>

enum {
    LINE_CELLS_PER_STEP = 32
};

/* Above 1, the search heads for the goal rather than proving that no way is shorter. */
static const float greed = 1.1F;

/* When smoothing, the share of a leg below which a turn is not worth moving. */
static const float finest_stride = 0.1F;

/* The best way into a room so far. */
struct visit {
    uint32_t search_number; /* in which the rest was set */
    uint32_t from_room;
    bool is_settled;
    float walked_m;
    struct vec2 exit, entry; /* on either side of the door */
};

struct candidate {
    float estimate_m;
    uint32_t room;
};

struct path_search {
    const struct rooms *rooms;
    struct visit *visits; /* one for each room */
    uint32_t number;
    struct spot start, goal;
    struct candidate *heap; /* lowest estimate first */
    struct vec2 *points;    /* scratch */
};

struct path_search *path_search_create(const struct rooms *rooms)
{
    struct path_search *search = allocate_zeroed(1, sizeof *search);
    search->rooms = rooms;
    search->visits = allocate_zeroed(arrlenu(search->rooms->rooms), sizeof *search->visits);
    return search;
}

void path_search_destroy(struct path_search *search)
{
    free(search->visits);
    arrfree(search->heap);
    arrfree(search->points);
    free(search);
}

/* ---- Searching ---- */

static void heap_push(struct path_search *search, struct candidate candidate)
{
    size_t at = arrlenu(search->heap);
    arrput(search->heap, candidate);
    struct candidate *heap = search->heap;
    for (; at > 0 && heap[(at - 1) / 2].estimate_m > candidate.estimate_m; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static uint32_t heap_pop(struct candidate *heap)
{
    uint32_t room = heap[0].room;
    struct candidate last = arrpop(heap);
    size_t count = arrlenu(heap), at = 0;
    for (size_t child = 1; child < count; at = child, child = child * 2 + 1) {
        if (child + 1 < count && heap[child + 1].estimate_m < heap[child].estimate_m)
            child++;
        if (last.estimate_m <= heap[child].estimate_m)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return room;
}

static void offer(struct path_search *search, uint32_t room, struct visit visit)
{
    struct visit *known = &search->visits[room];
    float left_m = vec2_distance(visit.entry, search->goal.point);
    if (known->search_number == search->number &&
        known->walked_m + vec2_distance(known->entry, search->goal.point) <=
            visit.walked_m + left_m)
        return;
    *known = visit;
    known->search_number = search->number;
    heap_push(search, (struct candidate){visit.walked_m + left_m * greed, room});
}

void path_search_begin(struct path_search *search, struct vec2 from, struct vec2 goal,
                       uint32_t *steps)
{
    search->number++;
    search->start = rooms_locate(search->rooms, from);
    search->goal = rooms_nearest_reachable(search->rooms, search->start, goal, steps);
    arrclear(search->heap);
    offer(search, search->start.room, (struct visit){.entry = from});
}

/* The point of the door that makes the way from here to the goal shortest. */
static struct vec2 pick_exit(const struct path_search *search, const struct door *door,
                             struct vec2 here)
{
    struct vec2 across = {door->step_x, door->step_y}, goal = search->goal.point;
    struct vec2 on_door = rooms_clamp(search->rooms, door->cells, here);
    float before_m = fabsf(vec2_dot(vec2_subtract(on_door, here), across));
    float after_m = fabsf(vec2_dot(vec2_subtract(goal, on_door), across));
    float share = before_m > 0 ? before_m / (before_m + after_m) : 0;
    return rooms_clamp(search->rooms, door->cells,
                       vec2_add(here, vec2_scale(vec2_subtract(goal, here), share)));
}

static void try_door(struct path_search *search, uint32_t room, const struct door *door)
{
    const struct visit *beyond = &search->visits[door->to_room], *here = &search->visits[room];
    if (beyond->search_number == search->number && beyond->is_settled)
        return;
    struct visit visit = {.from_room = room, .exit = pick_exit(search, door, here->entry)};
    visit.entry = rooms_clamp(search->rooms, search->rooms->rooms[door->to_room].cells, visit.exit);
    visit.walked_m = here->walked_m + vec2_distance(here->entry, visit.entry);
    offer(search, door->to_room, visit);
}

/* The goal is on the start's island, so the heap never runs dry before it is found. */
bool path_search_continue(struct path_search *search, uint32_t *steps, uint32_t step_limit)
{
    for (; *steps < step_limit; ++*steps) {
        uint32_t room = heap_pop(search->heap);
        if (room == search->goal.room)
            return true;
        if (search->visits[room].is_settled)
            continue;
        search->visits[room].is_settled = true;
        const struct room *inside = &search->rooms->rooms[room];
        for (uint32_t i = 0; i < inside->door_count; i++)
            try_door(search, room, &search->rooms->doors[inside->first_door + i]);
    }
    return false;
}

/* ---- Smoothing ---- */

/* 2.5 is halfway from the third point to the fourth. Past the end is the end. */
static struct vec2 point_along(const struct vec2 *points, float place)
{
    size_t before = (size_t)place;
    if (before + 1 >= arrlenu(points))
        return arrlast(points);
    struct vec2 leg = vec2_subtract(points[before + 1], points[before]);
    return vec2_add(points[before], vec2_scale(leg, place - (float)before));
}

static bool can_walk(const struct ground *ground, struct vec2 from, struct vec2 to, uint32_t *steps)
{
    *steps += 1 + (uint32_t)(vec2_distance(from, to) / ground->cell_m / LINE_CELLS_PER_STEP);
    return walls_allow_line(ground, from, to);
}

/* How far along the path one straight line from `place` gets: strides double, then halve. */
static float farthest_in_sight(const struct ground *ground, const struct vec2 *points, float place,
                               uint32_t *steps)
{
    struct vec2 eye = point_along(points, place);
    float end = (float)(arrlenu(points) - 1), reached = floorf(place) + 1, stride = 1;
    bool is_growing = true;
    while (reached < end && stride > finest_stride) {
        if (can_walk(ground, eye, point_along(points, reached + stride), steps))
            reached += stride;
        else
            is_growing = false;
        stride *= is_growing ? 2 : 0.5F;
    }
    return reached;
}

static void reverse(struct vec2 *points)
{
    for (size_t low = 0, high = arrlenu(points) - 1; low < high; low++, high--) {
        struct vec2 swapped = points[low];
        points[low] = points[high];
        points[high] = swapped;
    }
}

/* Writes the same way with fewer turns, and in the opposite order. */
static void smooth_and_reverse(const struct ground *ground, const struct vec2 *points,
                               struct vec2 **smoothed, uint32_t *steps)
{
    arrclear(*smoothed);
    arrput(*smoothed, points[0]);
    for (float place = 0; place < (float)(arrlenu(points) - 1);) {
        place = farthest_in_sight(ground, points, place, steps);
        arrput(*smoothed, point_along(points, place));
    }
    reverse(*smoothed);
}

void path_search_finish(struct path_search *search, struct vec2 **turns, uint32_t *steps)
{
    arrclear(*turns);
    arrput(*turns, search->goal.point);
    for (uint32_t room = search->goal.room; room != search->start.room;) {
        const struct visit *visit = &search->visits[room];
        arrput(*turns, visit->entry);
        arrput(*turns, visit->exit);
        room = visit->from_room;
    }
    arrput(*turns, search->start.point);

    /* Once from each end, which draws each turn in toward the corner that causes it. */
    smooth_and_reverse(search->rooms->ground, *turns, &search->points, steps);
    smooth_and_reverse(search->rooms->ground, search->points, turns, steps);
    (void)arrpop(*turns); /* the start */
}
