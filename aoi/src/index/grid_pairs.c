/* Plans an update: sets apart the entities that did not merely take a step, picks the cheapest
 * scan, and shares it among the threads. */
#include <assert.h>
#include <string.h>

#include "index/grid.h"
#include "index/grid_layout.h"
#include "index/grid_scan.h"

/* Longer steps widen everyone's scan, which pays only if more than one in so many took one. */
#define LONG_STEP 0.5f
#define STRIDER_RATIO 32

/* Rough costs, in tenths of one watcher's look from a block. */
#define COST_TOGETHER 10
#define COST_FORWARDS 5
#define COST_ALONE 16
#define COST_OF_PAIR 5
#define COST_TO_PASS_OVER 1
#define COST_TO_SEARCH_AROUND 120
#define COST_TO_WAKE_WORKERS 10000

struct plan {
    grid_scanner *scanner; /* NULL to search around each changed entity, as other indexes do */
    uint64_t cost;
};

static struct plan cheaper(struct plan a, struct plan b)
{
    return a.cost <= b.cost ? a : b;
}

static struct plan choose_plan(const struct aoi_space *space)
{
    const struct aoi_census *census = &space->views.census;
    uint64_t everyone = space->alive_count, changed = space->changed_count;
    uint64_t watchers = census->watcher_count, assorted = census->assorted_count;
    struct plan from_watchers = {aoi_grid_scan_from_watchers,
                                 everyone * COST_TO_PASS_OVER + assorted * COST_ALONE +
                                     (watchers - assorted) * COST_TOGETHER};
    if (assorted > 0)
        return cheaper(from_watchers, (struct plan){NULL, changed * COST_TO_SEARCH_AROUND});

    struct plan forwards = {aoi_grid_scan_forwards, everyone * COST_FORWARDS};
    struct plan from_changed = {aoi_grid_scan_from_changed,
                                changed * (COST_ALONE + COST_OF_PAIR * census->unusual_count)};
    return cheaper(from_changed, cheaper(forwards, from_watchers));
}

static inline float step_of(const struct grid_cells *cells, uint32_t slot)
{
    uint32_t place = cells->homes[slot].place;
    return grid_step(grid_point(cells->before, place), grid_point(cells->now, place));
}

/* With no old position, it seems to the scan to have crossed into every view that holds it, and
 * all in its own to have just come in. Its links cover those that it has left. */
static void treat_as_newcomer(struct grid *grid, uint32_t slot, struct aoi_pairs *pairs)
{
    grid_set_point(grid->cells.before, grid->cells.homes[slot].place, GRID_NOWHERE);
    aoi_pairs_add_linked(pairs, grid->index.space, slot);
}

static void set_apart_renewed(struct grid *grid, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = grid->index.space;
    for (uint32_t i = 0; i < space->changed_count; i++)
        if ((space->marks[space->changed[i]] & (AOI_RENEWED | AOI_ADDED)) == AOI_RENEWED)
            treat_as_newcomer(grid, space->changed[i], pairs);
}

/* Gives the longest step of the rest. */
static float set_apart_jumpers(struct grid *grid, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = grid->index.space;
    float short_step = aoi_typical_reach(space) * GRID_SHORT_STEP, longest = 0;
    if (grid->longest_step <= short_step)
        return grid->longest_step;

    uint32_t strider_count = 0;
    for (uint32_t i = 0; i < space->changed_count; i++) {
        uint32_t slot = space->changed[i];
        if ((space->marks[slot] & (AOI_ALIVE | AOI_RENEWED)) != AOI_ALIVE)
            continue;
        float step = step_of(&grid->cells, slot);
        if (step <= short_step)
            longest = aoi_max(longest, step);
        else
            grid->striders[strider_count++] = slot;
    }

    bool are_many = strider_count > space->changed_count / STRIDER_RATIO;
    float long_step = are_many ? aoi_typical_reach(space) * LONG_STEP : 0;
    for (uint32_t i = 0; i < strider_count; i++) {
        float step = step_of(&grid->cells, grid->striders[i]);
        if (step <= long_step)
            longest = aoi_max(longest, step);
        else
            treat_as_newcomer(grid, grid->striders[i], pairs);
    }
    /* Should this update fail, the next must look again, whatever counts as short by then. */
    grid->longest_step = INFINITY;
    return longest;
}

/* ---- Threads ---- */

struct shared_scan {
    const struct grid_scan *scan;
    grid_scanner *scanner;
    struct grid_findings *findings;
};

static void *refuse(void *context, void *memory, size_t old_bytes, size_t new_bytes)
{
    (void)context, (void)memory, (void)old_bytes, (void)new_bytes;
    return NULL;
}

static void scan_share(const struct shared_scan *shared, uint32_t share,
                       const struct aoi_allocator *allocator)
{
    struct aoi_pairs *found = &shared->findings[share].pairs;
    *found = (struct aoi_pairs){.keys = found->keys, .allocator = allocator};
    shared->scanner(shared->scan,
                    (struct grid_share){share, shared->scan->space->thread_count, found});
}

static void scan_share_without_allocating(void *context, uint32_t share)
{
    static const struct aoi_allocator refusing = {.resize = refuse};
    scan_share(context, share, &refusing);
}

void aoi_grid_release_findings(struct grid *grid)
{
    const struct aoi_space *space = grid->index.space;
    for (uint32_t share = 0; grid->findings && share < space->thread_count; share++) {
        aoi_free(&space->allocator, grid->findings[share].pairs.keys);
        grid->findings[share].pairs.keys = NULL;
    }
}

/* Only the caller's thread uses the user's allocator: it redoes any share that ran out of room. */
static void scan_on_workers(struct grid *grid, const struct grid_scan *scan, grid_scanner *scanner,
                            struct aoi_pairs *pairs)
{
    struct shared_scan shared = {scan, scanner, grid->findings};
    aoi_workers_run(grid->workers, scan_share_without_allocating, &shared);
    for (uint32_t share = 0; share < scan->space->thread_count; share++) {
        const struct aoi_pairs *found = &grid->findings[share].pairs;
        if (found->out_of_memory)
            scan_share(&shared, share, pairs->allocator);
        pairs->out_of_memory |= found->out_of_memory;
        if (found->count > 0 && aoi_pairs_make_room(pairs, found->count)) {
            assert(pairs->keys);
            memcpy(pairs->keys + pairs->count, found->keys, found->count * sizeof *found->keys);
            pairs->count += found->count;
        }
    }
}

void aoi_grid_find_pairs(struct aoi_index *index, struct aoi_pairs *pairs)
{
    struct grid *grid = (struct grid *)index;
    if (!pairs->keys)
        aoi_grid_release_findings(grid); /* as the core has, after a burst */
    struct plan plan = choose_plan(index->space);
    if (!plan.scanner) {
        aoi_search_around_changed(index, pairs);
        return;
    }

    set_apart_renewed(grid, pairs);
    float longest_step = set_apart_jumpers(grid, pairs);
    struct grid_scan scan = {index->space, &grid->cells, grid->kernel, 2 * longest_step};
    if (grid->workers && plan.cost >= COST_TO_WAKE_WORKERS)
        scan_on_workers(grid, &scan, plan.scanner, pairs);
    else
        plan.scanner(&scan, (struct grid_share){0, 1, pairs});
}

/* ---- Making the new positions the old ---- */

static void settle_all(struct grid_cells *cells)
{
    size_t count = cells->block_count;
    memcpy(cells->before.planes, cells->now.planes, count * sizeof *cells->now.planes);
    if (!cells->is_flat)
        memcpy(cells->before.heights, cells->now.heights, count * GRID_LANES * sizeof(float));
}

void aoi_grid_settle(struct aoi_index *index)
{
    const struct aoi_space *space = index->space;
    struct grid *grid = (struct grid *)index;
    struct grid_cells *cells = &grid->cells;
    grid->longest_step = 0;
    if (space->changed_count > cells->block_count / 2) {
        settle_all(cells);
        return;
    }
    for (uint32_t i = 0; i < space->changed_count; i++) {
        uint32_t slot = space->changed[i];
        if (aoi_is_alive(space, slot))
            grid_set_point(cells->before, cells->homes[slot].place, aoi_position_of(space, slot));
    }
}
