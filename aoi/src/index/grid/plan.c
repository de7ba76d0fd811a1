/* Plans an update: sets apart the entities that did not merely take a step, picks the cheaper scan
 * for each layer of watchers, and shares them among the threads. */
#include <assert.h>
#include <string.h>

#include "index/grid/grid.h"
#include "index/grid/look.h"

/* Longer steps widen everyone's scan, which pays only if those who took one have more than one in
 * so many of the changed entities' links. */
#define LONG_STEP 0.5f
#define STRIDER_RATIO 32

/* Where at least so many change in an update, up to so many striders are listed as they move. */
#define LISTED_STRIDERS 1024

/* Rough costs, where 1 is a look at rows with a view of the usual size. */
#define COST_TO_FILL_ROWS 0.03f /* for each entity */
#define COST_FORWARDS 0.3f
#define COST_AT_BLOCKS 1.5f
#define COST_TO_ASK_MIXED 2.0f
#define COST_TO_WAKE_WORKERS 500.0f
#define FEW_CHANGES 4 /* not worth weighing costs for */

/* ---- Entities that are set apart ---- */

static inline float step_of(const struct grid_layers *layers, uint32_t slot)
{
    struct grid_home home = layers->homes[slot];
    const struct grid_cells *cells = &layers->all[home.layer].cells;
    return sqrtf(grid_step_squared(grid_point(cells->before, home.place),
                                   grid_point(cells->now, home.place)));
}

/* With no old position, it seems to the scan to have crossed into every view that holds it, and
 * all in its own to have just come in. Its links cover those that it has left. */
static void treat_as_newcomer(struct grid_layers *layers, uint32_t slot, struct aoi_pairs *pairs)
{
    struct grid_home home = layers->homes[slot];
    grid_set_point(layers->all[home.layer].cells.before, home.place, GRID_NOWHERE);
    aoi_pairs_add_linked(pairs, layers->space, slot);
}

static void set_apart_renewed(struct grid_layers *layers, struct aoi_pairs *pairs)
{
    const uint8_t *marks = layers->space->marks;
    const uint32_t *changed = layers->space->changed;
    for (uint32_t i = 0, count = layers->space->changed_count; i < count; i++) {
        if ((marks[changed[i]] & (AOI_RENEWED | AOI_ADDED)) != AOI_RENEWED)
            continue;
        treat_as_newcomer(layers, changed[i], pairs);
        /* Unlike a jump, a refresh or a new mask has not been counted. */
        layers->all[layers->homes[changed[i]].layer].changed_count++;
    }
}

static inline bool has_only_moved(const struct aoi_space *space, uint32_t slot)
{
    return (space->marks[slot] & (AOI_ALIVE | AOI_RENEWED)) == AOI_ALIVE;
}

/* The longest step that the scan should allow for. */
static float choose_step_limit(const struct grid_layers *layers, const uint32_t *slots,
                               uint32_t count)
{
    const struct aoi_space *space = layers->space;
    float short_step = layers->usual_reach * GRID_SHORT_STEP;
    float long_step = layers->usual_reach * LONG_STEP;
    size_t strider_links = 0;
    for (uint32_t i = 0; i < count; i++) {
        float step = has_only_moved(space, slots[i]) ? step_of(layers, slots[i]) : 0;
        if (step > short_step && step <= long_step)
            strider_links += 1 + (size_t)aoi_links_count(&space->entities[slots[i]].links);
    }
    size_t mean_links = 1 + space->link_count / (space->alive_count + 1);
    return strider_links > space->changed_count * mean_links / STRIDER_RATIO ? long_step
                                                                             : short_step;
}

/* Gives the longest step of the rest. */
static float set_apart_jumpers(struct grid *grid, struct aoi_pairs *pairs)
{
    const struct aoi_space *space = grid->index.space;
    float longest = sqrtf(grid->longest_step_squared);
    bool are_all_listed = longest <= grid->layers.usual_reach * GRID_SHORT_STEP;
    if (are_all_listed && grid->strider_count == 0)
        return longest;

    if (grid->strider_room == 0 && space->changed_count >= LISTED_STRIDERS &&
        AOI_RESERVE(&space->allocator, grid->striders, LISTED_STRIDERS))
        grid->strider_room = LISTED_STRIDERS;
    const uint32_t *slots = are_all_listed ? grid->striders : space->changed;
    uint32_t count = are_all_listed ? grid->strider_count : space->changed_count;
    float limit = choose_step_limit(&grid->layers, slots, count);
    longest = are_all_listed ? longest : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!has_only_moved(space, slots[i]))
            continue;
        float step = step_of(&grid->layers, slots[i]);
        if (step <= limit)
            longest = aoi_max(longest, step);
        else
            treat_as_newcomer(&grid->layers, slots[i], pairs);
    }
    /* Should this update fail, the next must look again, whatever counts as short by then. */
    grid->longest_step_squared = INFINITY;
    return longest;
}

/* ---- Choosing scans ---- */

struct plan {
    uint32_t watching, swept; /* sets of layers */
    float cost;
};

/* How many times the usual area a layer's views cover, as far as there are entities to fill it. */
static float view_weight(const struct grid_layers *layers, const struct grid_layer *layer)
{
    const float usually_seen = 64;
    float ratio = aoi_vec_largest(layer->reach) / layers->usual_reach;
    return aoi_max(aoi_min(ratio * ratio, (float)layers->space->alive_count / usually_seen), 1);
}

struct costs {
    float to_sweep, from_changed;
};

static struct costs costs_of(const struct grid_layers *layers, const struct grid_layer *layer)
{
    float everyone = (float)layers->space->alive_count,
          changed = (float)layers->space->changed_count;
    float count = (float)layer->cells.entity_count, weight = view_weight(layers, layer);
    float own_changed = aoi_min((float)layer->changed_count, count);
    float other_looks =
        aoi_min((everyone - count) / count, 1); /* for each watcher, at other layers */
    float own_looks = layer->is_mixed ? 1 : COST_FORWARDS;

    /* The changed look around, and then for this layer's watchers among all that they see. */
    float to_find_watchers = layer->is_mixed ? changed * COST_TO_ASK_MIXED
                                             : aoi_max(changed - own_changed, 0) * COST_AT_BLOCKS;
    return (struct costs){.to_sweep = count * weight * (own_looks + other_looks),
                          .from_changed =
                              own_changed * weight * (1 + other_looks) * COST_AT_BLOCKS +
                              to_find_watchers * aoi_max(weight * count / everyone, 0.5f)};
}

static struct plan choose_plan(const struct grid_layers *layers)
{
    struct plan plan = {.watching = layers->occupied & ~(1u << GRID_BLIND_LAYER)};
    if (layers->space->changed_count <= FEW_CHANGES)
        return plan;
    float to_fill_rows = (float)layers->space->alive_count * COST_TO_FILL_ROWS;
    for (uint32_t left = plan.watching; left;) {
        uint32_t number = grid_next_layer(&left);
        struct costs costs = costs_of(layers, &layers->all[number]);
        costs.to_sweep += plan.swept ? 0 : to_fill_rows;
        plan.swept |= (uint32_t)(costs.to_sweep < costs.from_changed) << number;
        plan.cost += aoi_min(costs.to_sweep, costs.from_changed);
    }
    return plan;
}

static bool fill_rows(struct grid_layers *layers)
{
    for (uint32_t left = layers->occupied; left;) {
        struct grid_layer *layer = &layers->all[grid_next_layer(&left)];
        if (!aoi_grid_rows_fill(&layer->rows, &layer->cells))
            return false;
    }
    return true;
}

static void carry_out(const struct plan *plan, const struct grid_scan *scan)
{
    for (uint32_t left = plan->watching; left;) {
        uint32_t number = grid_next_layer(&left);
        grid_scanner *scanner = plan->swept >> number & 1 ? aoi_grid_sweep : aoi_grid_scan_changed;
        scanner(scan, &scan->layers->all[number]);
    }
}

/* ---- Threads ---- */

struct shared_scan {
    const struct plan *plan;
    const struct grid_scan *scan;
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
    struct grid_scan scan = *shared->scan;
    scan.share = share;
    scan.share_count = scan.space->thread_count;
    scan.pairs = found;
    carry_out(shared->plan, &scan);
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
static void scan_on_workers(struct grid *grid, const struct plan *plan,
                            const struct grid_scan *scan)
{
    struct aoi_pairs *pairs = scan->pairs;
    struct shared_scan shared = {plan, scan, grid->findings};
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
    if (index->space->changed_count == 0)
        return;

    set_apart_renewed(&grid->layers, pairs);
    /* Both ends of a pair may have taken the longest step. */
    float slack = aoi_pad(2 * set_apart_jumpers(grid, pairs));
    struct grid_scan scan = {index->space, &grid->layers, grid->kernel, slack, 0, 1, pairs};

    struct plan plan = choose_plan(&grid->layers);
    if (plan.swept && !fill_rows(&grid->layers))
        pairs->out_of_memory = true;
    else if (grid->workers && plan.cost >= COST_TO_WAKE_WORKERS)
        scan_on_workers(grid, &plan, &scan);
    else
        carry_out(&plan, &scan);
}
