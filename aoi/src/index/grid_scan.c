#include "index/grid_scan.h"

#include "index/grid_gather.h"

#define CELLS_IN_PIECE 8

/* Some lanes of one block, looking with one sight at the blocks that are gathered for them. */
struct look {
    const struct grid_scan *scan;
    const struct aoi_sight *sight;
    const struct grid_block *probes;
    uint32_t probe_lanes;
    bool is_mutual; /* the block's other lanes look too */
    struct aoi_pairs *pairs;
};

static void add_pairs(const struct look *look, const uint64_t *crossings, uint32_t count)
{
    if (count == 0 || !aoi_pairs_make_room(look->pairs, (size_t)count * GRID_LANES))
        return;
    uint64_t *key = look->pairs->keys + look->pairs->count;
    for (uint32_t i = 0; i < count; i++) {
        const struct grid_block *block = &look->scan->cells->blocks[crossings[i] >> 32];
        uint32_t probe = (uint32_t)crossings[i] >> GRID_LANES;
        uint32_t lanes = (uint8_t)crossings[i];
        uint32_t left_out = look->is_mutual ? (2u << probe) - 1 : 1u << probe;
        lanes &= block == look->probes ? ~left_out : UINT32_MAX;
        for (; lanes; lanes &= lanes - 1)
            *key++ = aoi_pair_key(look->probes->slots[probe], block->slots[__builtin_ctz(lanes)]);
    }
    look->pairs->count = (size_t)(key - look->pairs->keys);
}

static void look_at(void *context, const uint32_t *blocks, uint32_t count)
{
    const struct look *look = context;
    const struct grid_cells *cells = look->scan->cells;
    struct grid_targets targets = {cells->blocks, blocks, count, cells->is_flat};
    uint64_t crossings[GRID_LANES * GRID_BATCH_BLOCKS];
    add_pairs(look, crossings,
              look->scan->kernel->find_crossings(look->sight, look->probes, look->probe_lanes,
                                                 &targets, crossings));
}

/* One that has just left a view is out of it by the slack at most. */
static struct aoi_vec reach_with_slack(const struct grid_scan *scan, const struct aoi_sight *sight)
{
    return aoi_vec_pad(aoi_vec_add(sight->reach, aoi_vec_all(scan->slack)));
}

static void look_alone(const struct grid_scan *scan, uint32_t slot, const struct aoi_sight *sight,
                       struct aoi_pairs *pairs)
{
    struct grid_place place = grid_place_of(scan->cells, slot);
    struct look look = {scan, sight, place.block, 1u << place.lane, false, pairs};
    struct aoi_box box =
        aoi_box_around(aoi_position_of(scan->space, slot), reach_with_slack(scan, sight));
    struct grid_batch batch;
    grid_batch_begin(&batch, scan->cells, look_at, &look);
    grid_gather_box(&batch, &box);
    grid_batch_flush(&batch);
}

/* ---- Block by block, with the common sight ---- */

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
static void look_together(struct look *look, const struct rings *rings)
{
    const struct grid_cells *cells = look->scan->cells;
    struct surroundings x = surroundings_of(cells, look->probes->cell, 0, rings);
    struct surroundings y = surroundings_of(cells, look->probes->cell, 1, rings);
    struct surroundings z = surroundings_of(cells, look->probes->cell, 2, rings);
    struct grid_batch batch;
    grid_batch_begin(&batch, cells, look_at, look);
    if (look->is_mutual) {
        grid_gather_chain(&batch, (uint32_t)(look->probes - cells->blocks));
        grid_gather_cells(&batch, x.after, y.own, z.own);
        grid_gather_cells(&batch, x.all, y.after, z.own);
        grid_gather_cells(&batch, x.all, y.all, z.after);
    } else {
        grid_gather_cells(&batch, x.all, y.all, z.all);
    }
    grid_batch_flush(&batch);
}

/* Lets each watcher with another sight look alone, and gives the lanes of the rest. */
static uint32_t pick_common_lanes(const struct look *look)
{
    const struct aoi_space *space = look->scan->space;
    uint32_t common = space->views.census.common_sight, lanes = 0;
    for (uint32_t lane = 0; lane < look->probes->count; lane++) {
        uint32_t slot = look->probes->slots[lane], sight = space->entities[slot].sight;
        lanes |= (uint32_t)(sight == common) << lane;
        if ((sight != common) & (sight != AOI_BLIND))
            look_alone(look->scan, slot, aoi_sight_of(space, slot), look->pairs);
    }
    return common == AOI_BLIND ? 0 : lanes;
}

static void look_from_cell(struct look *look, uint32_t cell, const struct rings *rings)
{
    const struct grid_cells *cells = look->scan->cells;
    for (uint32_t block = cells->first_blocks[cell]; block; block = look->probes->next) {
        look->probes = &cells->blocks[block];
        look->probe_lanes =
            look->is_mutual ? (1u << look->probes->count) - 1 : pick_common_lanes(look);
        if (look->probe_lanes)
            look_together(look, rings);
    }
}

static void look_from_cells(const struct grid_scan *scan, struct grid_share share, bool is_mutual)
{
    struct look look = {scan, common_sight(scan->space), NULL, 0, is_mutual, share.pairs};
    struct rings rings = common_rings(scan);
    for (uint32_t piece = share.first; piece < scan->cells->cell_count / CELLS_IN_PIECE;
         piece += share.stride)
        for (uint32_t i = 0; i < CELLS_IN_PIECE; i++)
            look_from_cell(&look, piece * CELLS_IN_PIECE + i, &rings);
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
