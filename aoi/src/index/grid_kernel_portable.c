/* The kernel in plain C. Its loops over lanes have no branches, so compilers vectorise them. */
#include "index/grid_kernel.h"

/* From a probe to each lane of a block. */
struct offsets {
    float x[GRID_LANES], y[GRID_LANES], z[GRID_LANES];
};

static const uint32_t lane_bits[GRID_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
static const float flat_z[GRID_LANES];

static inline struct offsets offsets_from(struct aoi_vec probe, const float *x, const float *y,
                                          const float *z)
{
    struct offsets offsets;
    for (int lane = 0; lane < GRID_LANES; lane++) {
        offsets.x[lane] = x[lane] - probe.x;
        offsets.y[lane] = y[lane] - probe.y;
        offsets.z[lane] = z[lane] - probe.z;
    }
    return offsets;
}

static inline bool is_inside(const struct offsets *offsets, int lane,
                             const struct aoi_border *border, uint32_t shape)
{
    struct aoi_vec offset = {offsets->x[lane], offsets->y[lane], offsets->z[lane]};
    return shape == AOI_CIRCLE ? aoi_length_squared(offset) <= border->radius_squared
                               : aoi_within_extents(offset, border->half_extents);
}

static inline uint32_t crossed_lanes(const struct aoi_sight *sight, uint32_t shape,
                                     const struct offsets *now, const struct offsets *before)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < sight->level_count; i++) {
        const struct aoi_border *enter = &sight->enter[i], *leave = &sight->leave[i];
        for (int lane = 0; lane < GRID_LANES; lane++) {
            bool came = is_inside(now, lane, enter, shape) & !is_inside(before, lane, enter, shape);
            bool went = is_inside(before, lane, leave, shape) & !is_inside(now, lane, leave, shape);
            lanes |= lane_bits[lane] & -(uint32_t)(came | went);
        }
    }
    return lanes;
}

static uint32_t find_crossings(const struct aoi_sight *sight, const struct grid_block *probes,
                               uint32_t probe_lanes, const struct grid_targets *targets,
                               uint64_t *crossings)
{
    bool is_flat = targets->is_flat;
    uint32_t count = 0;
    for (; probe_lanes; probe_lanes &= probe_lanes - 1) {
        uint32_t probe = (uint32_t)__builtin_ctz(probe_lanes);
        struct aoi_vec position = grid_position(probes, probe, is_flat);
        struct aoi_vec old_position = grid_old_position(probes, probe, is_flat);
        for (uint32_t i = 0; i < targets->count; i++) {
            const struct grid_block *block = &targets->blocks[targets->list[i]];
            struct offsets now =
                offsets_from(position, block->x, block->y, is_flat ? flat_z : block->z);
            struct offsets before = offsets_from(old_position, block->old_x, block->old_y,
                                                 is_flat ? flat_z : block->old_z);
            uint32_t lanes = sight->shape == AOI_CIRCLE
                                 ? crossed_lanes(sight, AOI_CIRCLE, &now, &before)
                                 : crossed_lanes(sight, AOI_BOX, &now, &before);
            crossings[count] = grid_crossing(targets->list[i], probe, lanes);
            count += lanes != 0;
        }
    }
    return count;
}

static void visit_in_box(const struct aoi_box *box, const struct grid_targets *targets,
                         struct aoi_visitor *visitor)
{
    for (uint32_t i = 0; i < targets->count; i++) {
        const struct grid_block *block = &targets->blocks[targets->list[i]];
        const float *z = targets->is_flat ? flat_z : block->z;
        uint32_t lanes = 0;
        for (int lane = 0; lane < GRID_LANES; lane++) {
            struct aoi_vec position = {block->x[lane], block->y[lane], z[lane]};
            lanes |= lane_bits[lane] & -(uint32_t)aoi_box_holds(box, position);
        }
        for (; lanes; lanes &= lanes - 1)
            aoi_visit(visitor, block->slots[__builtin_ctz(lanes)]);
    }
}

const struct grid_kernel aoi_grid_portable_kernel = {"portable", find_crossings, visit_in_box};
