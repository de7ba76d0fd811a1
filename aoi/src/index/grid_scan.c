#include "index/grid_scan.h"

#include <assert.h>
#include <string.h>

#define CELLS_IN_PIECE 8
#define MAX_PROBES GRID_LANES

/* Some entities of one cell, looking with one sight at the blocks that are gathered for them. */
struct look {
    const struct grid_scan *scan;
    const struct aoi_sight *sight;
    struct aoi_pairs *pairs;
    bool is_mutual; /* the probes are one whole block, so each need look only at those after it */
    uint32_t probe_count;
    uint32_t probes[MAX_PROBES]; /* places */
};

/* Each lane of a block paired with the later ones. */
#define LATER_LANES UINT64_C(0x0080C0E0F0F8FCFE)

/* Moves the blocks that have crossings to the front of both lists. */
static uint32_t keep_crossed(grid_crossings *crossings, uint32_t *blocks, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        grid_crossings found = crossings[kept] = crossings[i];
        blocks[kept] = blocks[i];
        kept += found != 0;
    }
    return kept;
}

static void add_pairs(const struct look *look, const grid_crossings *crossings,
                      struct grid_list blocks)
{
    if (!aoi_pairs_make_room(look->pairs, (size_t)blocks.count * look->probe_count * GRID_LANES))
        return;
    assert(look->pairs->keys);
    const uint32_t *slots = look->scan->cells->slots;
    uint64_t *key = look->pairs->keys + look->pairs->count;
    /* One loop over all the bits has one end to mispredict, where a loop for each block has many.
     */
    grid_crossings left = 0;
    for (uint32_t begun = 0; (left != 0) | (begun < blocks.count); left &= left - 1) {
        grid_crossings next = crossings[begun] & -(grid_crossings)(left == 0);
        begun += left == 0;
        left |= next;
        uint32_t bit = (uint32_t)__builtin_ctzll(left);
        uint32_t probe = look->probes[bit / GRID_LANES];
        uint32_t target = blocks.items[begun - 1] * GRID_LANES + bit % GRID_LANES;
        *key++ = aoi_pair_key(slots[probe], slots[target]);
    }
    look->pairs->count = (size_t)(key - look->pairs->keys);
}

/* Overwrites the list. */
static inline void look_at_blocks(const struct look *look, uint32_t *blocks, uint32_t count)
{
    grid_crossings crossings[GRID_BATCH_BLOCKS + 1]; /* add_pairs() reads one ahead */
    look->scan->kernel->find_crossings(look->scan->cells, look->sight,
                                       (struct grid_list){look->probes, look->probe_count},
                                       (struct grid_list){blocks, count}, crossings);
    if (look->is_mutual && count > 0 && blocks[0] == look->probes[0] / GRID_LANES)
        crossings[0] &= LATER_LANES;
    count = keep_crossed(crossings, blocks, count);
    crossings[count] = 0;
    if (count > 0)
        add_pairs(look, crossings, (struct grid_list){blocks, count});
}

static void look_at(void *context, uint32_t *blocks, uint32_t count)
{
    const struct look *look = context;
    const struct grid_cells *cells = look->scan->cells;
    const struct grid_block *chained = cells->blocks;
    for (uint32_t followed = 0; followed < count; followed++) {
        if (count == GRID_BATCH_BLOCKS) {
            look_at_blocks(look, blocks, followed);
            count -= followed;
            memmove(blocks, blocks + followed, count * sizeof *blocks);
            followed = 0;
        }
        size_t block = blocks[followed];
        __builtin_prefetch(&cells->now.planes[block]);
        __builtin_prefetch(&cells->before.planes[block]);
        __builtin_prefetch(&cells->slots[block * GRID_LANES]);
        uint32_t next = blocks[count] = chained[block].next;
        count += next != 0;
    }
    look_at_blocks(look, blocks, count);
}

/* One that has just left a view is out of it by the slack at most. */
static struct aoi_vec reach_with_slack(const struct grid_scan *scan, const struct aoi_sight *sight)
{
    return aoi_vec_pad(aoi_vec_add(sight->reach, aoi_vec_all(scan->slack)));
}

struct arrival {
    struct aoi_visitor visitor;
    struct aoi_pairs *pairs;
    uint32_t slot;
};

static void pair_with_arrival(struct aoi_visitor *visitor)
{
    const struct arrival *arrival = (const struct arrival *)visitor;
    if (!aoi_pairs_make_room(arrival->pairs, visitor->count))
        return;
    uint64_t *keys = arrival->pairs->keys;
    size_t count = arrival->pairs->count;
    for (uint32_t i = 0; i < visitor->count; i++) {
        keys[count] = aoi_pair_key(arrival->slot, visitor->slots[i]);
        count += visitor->slots[i] != arrival->slot;
    }
    arrival->pairs->count = count;
}

/* All in a newcomer's view have crossed into it, so a plain search finds them sooner. */
static void look_on_arrival(const struct grid_scan *scan, uint32_t slot,
                            const struct aoi_sight *sight, struct aoi_pairs *pairs)
{
    struct arrival arrival; /* no initialiser, which would clear the whole batch */
    arrival.visitor.take = pair_with_arrival;
    arrival.visitor.count = 0;
    arrival.pairs = pairs;
    arrival.slot = slot;

    struct aoi_circle circle = {aoi_position_of(scan->space, slot),
                                sight->enter[sight->level_count - 1].radius_squared};
    struct aoi_box box = aoi_box_around(circle.centre, sight->reach);
    struct grid_search search = {scan->cells, &box, sight->shape == AOI_CIRCLE ? &circle : NULL,
                                 &arrival.visitor};
    grid_gather_box(scan->cells, &box, scan->kernel->visit, &search);
    pair_with_arrival(&arrival.visitor);
}

static void look_alone(const struct grid_scan *scan, uint32_t slot, const struct aoi_sight *sight,
                       struct aoi_pairs *pairs)
{
    uint32_t place = scan->cells->homes[slot].place;
    if (isnan(grid_point(scan->cells->before, place).x)) {
        look_on_arrival(scan, slot, sight, pairs);
        return;
    }
    struct look look = {scan, sight, pairs, false, 1, {place}};
    struct aoi_box box =
        aoi_box_around(aoi_position_of(scan->space, slot), reach_with_slack(scan, sight));
    grid_gather_box(scan->cells, &box, look_at, &look);
}

/* ---- Cell by cell, with the common sight ---- */

/* How many cells a sight reaches from anywhere in a cell, along each axis. */
struct rings {
    uint32_t counts[GRID_AXES];
};

/* The cells around one, along one axis. */
struct surroundings {
    struct grid_span own, after, all;
};

static const struct aoi_sight *common_sight(const struct aoi_space *space)
{
    return &space->views.sights[space->views.census.common_sight].sight;
}

static struct rings common_rings(const struct grid_scan *scan)
{
    struct aoi_vec reach = reach_with_slack(scan, common_sight(scan->space));
    const float lengths[GRID_AXES] = {reach.x, reach.y, reach.z};
    const double rounding = 1e-4;
    struct rings rings;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        uint32_t half_way_round = (scan->cells->masks[axis] + 1) / 2;
        double count = lengths[axis] * scan->cells->cells_per_unit + rounding + 1;
        rings.counts[axis] = count < half_way_round ? (uint32_t)count : half_way_round;
    }
    return rings;
}

static inline struct surroundings surroundings_of(const struct grid_cells *cells, uint32_t cell,
                                                  int axis, const struct rings *rings)
{
    uint32_t column = cell >> cells->shifts[axis], count = rings->counts[axis];
    return (struct surroundings){.own = {column, 1},
                                 .after = {column + 1, count},
                                 .all = grid_span_of(cells, axis, column - count, column + count)};
}

/* A mutual look takes in only what comes after the block: in its cell, its row and its layer, and
 * then the later layers. */
static void look_together(struct look *look, uint32_t cell, const struct rings *rings)
{
    const struct grid_cells *cells = look->scan->cells;
    struct surroundings x = surroundings_of(cells, cell, 0, rings);
    struct surroundings y = surroundings_of(cells, cell, 1, rings);
    struct surroundings z = surroundings_of(cells, cell, 2, rings);
    struct grid_batch batch;
    grid_batch_begin(&batch, cells, look_at, look);
    if (look->is_mutual) {
        grid_gather_chain(&batch, look->probes[0] / GRID_LANES);
        grid_gather_cells(&batch, x.after, y.own, z.own);
        grid_gather_cells(&batch, x.all, y.after, z.own);
        grid_gather_cells(&batch, x.all, y.all, z.after);
    } else {
        grid_gather_cells(&batch, x.all, y.all, z.all);
    }
    grid_batch_flush(&batch);
}

static void look_forwards_from_cell(struct look *look, uint32_t cell, const struct rings *rings)
{
    const struct grid_cells *cells = look->scan->cells;
    for (uint32_t block = cells->first_blocks[cell]; block; block = cells->blocks[block].next) {
        for (uint32_t lane = 0; lane < GRID_LANES; lane++)
            look->probes[lane] = block * GRID_LANES + lane;
        look->probe_count = cells->blocks[block].count;
        look_together(look, cell, rings);
    }
}

/* Watchers with the common sight look together, and the others alone. */
static void look_around_from_cell(struct look *look, uint32_t cell, const struct rings *rings)
{
    const struct grid_cells *cells = look->scan->cells;
    const struct aoi_space *space = look->scan->space;
    const struct aoi_census *census = &space->views.census;
    bool are_all_common = census->unusual_count + census->assorted_count == 0;
    uint32_t count = 0;
    for (uint32_t block = cells->first_blocks[cell]; block; block = cells->blocks[block].next) {
        for (uint32_t lane = 0; lane < cells->blocks[block].count; lane++) {
            uint32_t place = block * GRID_LANES + lane, slot = cells->slots[place];
            bool watches = aoi_watches(space, slot);
            if (!are_all_common && watches && space->entities[slot].sight != census->common_sight) {
                look_alone(look->scan, slot, aoi_sight_of(space, slot), look->pairs);
                continue;
            }
            look->probes[count] = place;
            count += watches;
            if (count == MAX_PROBES) {
                look->probe_count = count;
                look_together(look, cell, rings);
                count = 0;
            }
        }
    }
    look->probe_count = count;
    if (count > 0)
        look_together(look, cell, rings);
}

static void look_from_cells(const struct grid_scan *scan, struct grid_share share, bool is_mutual)
{
    struct look look = {scan, common_sight(scan->space), share.pairs, is_mutual, 0, {0}};
    struct rings rings = common_rings(scan);
    for (uint32_t piece = share.first; piece < scan->cells->cell_count / CELLS_IN_PIECE;
         piece += share.stride) {
        for (uint32_t cell = piece * CELLS_IN_PIECE; cell < (piece + 1) * CELLS_IN_PIECE; cell++)
            if (scan->cells->first_blocks[cell])
                (is_mutual ? look_forwards_from_cell : look_around_from_cell)(&look, cell, &rings);
    }
}

void aoi_grid_scan_from_watchers(const struct grid_scan *scan, struct grid_share share)
{
    look_from_cells(scan, share, false);
}

void aoi_grid_scan_forwards(const struct grid_scan *scan, struct grid_share share)
{
    const struct aoi_census *census = &scan->space->views.census;
    if (census->common_sight != AOI_BLIND)
        look_from_cells(scan, share, true);
    for (uint32_t i = share.first; i < census->unusual_count; i += share.stride)
        look_alone(scan, census->unusual[i], aoi_sight_of(scan->space, census->unusual[i]),
                   share.pairs);
}

void aoi_grid_scan_from_changed(const struct grid_scan *scan, struct grid_share share)
{
    const struct aoi_space *space = scan->space;
    const struct aoi_census *census = &space->views.census;
    for (uint32_t i = share.first; i < space->changed_count; i += share.stride) {
        uint32_t slot = space->changed[i];
        if (!aoi_is_alive(space, slot))
            continue;
        if (census->common_sight != AOI_BLIND)
            look_alone(scan, slot, common_sight(space), share.pairs);
        for (uint32_t j = 0; j < census->unusual_count; j++) {
            if (census->unusual[j] == slot)
                look_alone(scan, slot, aoi_sight_of(space, slot), share.pairs);
            else
                aoi_pairs_add(share.pairs, slot, census->unusual[j]);
        }
    }
}
