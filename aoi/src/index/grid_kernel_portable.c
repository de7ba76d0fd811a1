/* The kernel in plain C. Its loops over lanes have no branches, so compilers vectorise them. */
#include <string.h>

#include "index/grid_kernel.h"

/* From a probe to each lane of a block. */
struct offsets {
    float x[GRID_LANES], y[GRID_LANES], z[GRID_LANES];
};

static const uint32_t lane_bits[GRID_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};

static inline const float *heights_of(struct grid_points points, size_t block)
{
    static const float flat[GRID_LANES];
    return points.heights ? &points.heights[block * GRID_LANES] : flat;
}

static inline struct offsets offsets_from(struct aoi_vec probe, struct grid_points points,
                                          uint32_t block)
{
    const float *z = heights_of(points, block);
    struct offsets offsets;
    for (int lane = 0; lane < GRID_LANES; lane++) {
        offsets.x[lane] = points.planes[block].x[lane] - probe.x;
        offsets.y[lane] = points.planes[block].y[lane] - probe.y;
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
            bool came = is_inside(now, lane, enter, shape) > is_inside(before, lane, enter, shape);
            bool went = is_inside(before, lane, leave, shape) > is_inside(now, lane, leave, shape);
            lanes |= lane_bits[lane] & -(uint32_t)(came | went);
        }
    }
    return lanes;
}

static void find_crossings(const struct grid_cells *cells, const struct aoi_sight *sight,
                           struct grid_list probes, struct grid_list blocks,
                           grid_crossings *crossings)
{
    memset(crossings, 0, blocks.count * sizeof *crossings);
    for (uint32_t probe = 0; probe < probes.count; probe++) {
        struct aoi_vec position = grid_point(cells->now, probes.items[probe]);
        struct aoi_vec old_position = grid_point(cells->before, probes.items[probe]);
        for (uint32_t i = 0; i < blocks.count; i++) {
            uint32_t block = blocks.items[i];
            struct offsets now = offsets_from(position, cells->now, block);
            struct offsets before = offsets_from(old_position, cells->before, block);
            grid_crossings lanes = sight->shape == AOI_CIRCLE
                                       ? crossed_lanes(sight, AOI_CIRCLE, &now, &before)
                                       : crossed_lanes(sight, AOI_BOX, &now, &before);
            crossings[i] |= lanes << probe * GRID_LANES;
        }
    }
}

static inline uint32_t lanes_inside(const struct grid_search *search, size_t block, bool is_circle)
{
    const struct grid_plane *plane = &search->cells->now.planes[block];
    const float *z = heights_of(search->cells->now, block);
    uint32_t lanes = 0;
    for (int lane = 0; lane < GRID_LANES; lane++) {
        struct aoi_vec point = {plane->x[lane], plane->y[lane], z[lane]};
        bool is_in =
            is_circle ? aoi_in_circle(search->circle, point) : aoi_box_holds(search->box, point);
        lanes |= lane_bits[lane] & -(uint32_t)is_in;
    }
    return lanes;
}

static void visit(void *context, uint32_t *blocks, uint32_t count)
{
    const struct grid_search *search = context;
    for (uint32_t i = 0; i < count; i++) {
        size_t block = grid_follow(search->cells->blocks, blocks, i, &count);
        const uint32_t *slots = &search->cells->slots[block * GRID_LANES];
        uint32_t lanes =
            search->circle ? lanes_inside(search, block, true) : lanes_inside(search, block, false);
        for (; lanes; lanes &= lanes - 1)
            aoi_visit(search->visitor, slots[__builtin_ctz(lanes)]);
    }
}

const struct grid_kernel aoi_grid_portable_kernel = {"portable", find_crossings, visit};
