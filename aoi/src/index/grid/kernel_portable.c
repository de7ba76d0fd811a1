/* The kernel in plain C. Its loops over lanes have no branches, so compilers vectorise them. */
#include "index/grid/kernel.h"

static const uint32_t lane_bits[GRID_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
static const float flat_heights[GRID_LANES] = {0};

static inline const float *heights_of(struct grid_points points, size_t block)
{
    return points.heights ? &points.heights[block * GRID_LANES] : flat_heights;
}

/* From a probe to each lane of a window. */
struct offsets {
    float x[GRID_LANES], y[GRID_LANES], z[GRID_LANES];
    float squared[GRID_LANES];
};

static AOI_INLINE void measure(struct aoi_vec probe, struct grid_coordinates targets, size_t window,
                               uint32_t shift, struct offsets *offsets)
{
    const float *x = targets.x + window, *y = targets.y + window;
    const float *z = targets.z ? targets.z + (window >> shift) : flat_heights;
    for (int lane = 0; lane < GRID_LANES; lane++) {
        struct aoi_vec offset = {x[lane] - probe.x, y[lane] - probe.y, z[lane] - probe.z};
        offsets->x[lane] = offset.x;
        offsets->y[lane] = offset.y;
        offsets->z[lane] = offset.z;
        offsets->squared[lane] = aoi_length_squared(offset);
    }
}

/* All ones if it is inside, as a vector comparison gives. */
static AOI_INLINE uint32_t inside(const struct offsets *offsets, int lane,
                                  const struct aoi_border *border, enum grid_test test)
{
    struct aoi_vec offset = {offsets->x[lane], offsets->y[lane], offsets->z[lane]};
    return 0 - (uint32_t)(test == GRID_EACH_BOX ? aoi_within_extents(offset, border->half_extents)
                                                : offsets->squared[lane] <= border->radius_squared);
}

static AOI_INLINE uint8_t crossed_lanes(const struct aoi_sight *sight, enum grid_test test,
                                        const struct offsets *now, const struct offsets *before)
{
    uint32_t crossed[GRID_LANES] = {0}, lanes = 0;
    for (uint32_t i = 0; i < (test == GRID_ONE_CIRCLE ? 1u : sight->level_count); i++) {
        const struct aoi_border *enter = &sight->borders[i][AOI_ENTER];
        const struct aoi_border *leave = test == GRID_ONE_CIRCLE ? enter : enter + AOI_LEAVE;
        for (int lane = 0; lane < GRID_LANES; lane++)
            crossed[lane] |= (inside(now, lane, enter, test) & ~inside(before, lane, enter, test)) |
                             (inside(before, lane, leave, test) & ~inside(now, lane, leave, test));
    }
    for (int lane = 0; lane < GRID_LANES; lane++)
        lanes |= crossed[lane] & lane_bits[lane];
    return (uint8_t)lanes;
}

static AOI_INLINE void scan(enum grid_test test, const struct grid_comparison *comparison,
                            const uint32_t *windows, size_t window_count, uint8_t *crossings)
{
    const struct aoi_sight sight = *comparison->sight;
    const struct grid_entities probes = *comparison->probes, targets = *comparison->targets;
    uint32_t shift = grid_result_shift(comparison);
    for (uint32_t i = 0; i < comparison->probe_count; i++) {
        uint32_t probe = comparison->first_probe + i;
        struct aoi_vec position = grid_position(&probes, &probes.now, probe);
        struct aoi_vec old_position = grid_position(&probes, &probes.before, probe);
        for (size_t j = 0; j < window_count; j++) {
            struct offsets now, before;
            measure(position, targets.now, windows[j], targets.shift, &now);
            measure(old_position, targets.before, windows[j], targets.shift, &before);
            crossings[(j << shift) + i] = crossed_lanes(&sight, test, &now, &before);
        }
    }
}

/* Plain C has no cheap look-up across lanes, so it tests each circle where AVX2 picks the nearest.
 */
static void find_crossings(const struct grid_comparison *comparison, const uint32_t *windows,
                           size_t window_count, uint8_t *crossings)
{
    if (comparison->test == GRID_ONE_CIRCLE)
        scan(GRID_ONE_CIRCLE, comparison, windows, window_count, crossings);
    else if (comparison->test == GRID_EACH_BOX)
        scan(GRID_EACH_BOX, comparison, windows, window_count, crossings);
    else
        scan(GRID_EACH_CIRCLE, comparison, windows, window_count, crossings);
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
        size_t block =
            grid_follow(search->cells->blocks, search->cells->now.planes, blocks, i, &count);
        const uint32_t *slots = &search->cells->slots[block * GRID_LANES];
        uint32_t lanes =
            search->circle ? lanes_inside(search, block, true) : lanes_inside(search, block, false);
        for (; lanes; lanes &= lanes - 1)
            aoi_visit(search->visitor, slots[aoi_lowest_bit(lanes)]);
    }
}

static void search(struct grid_search *search)
{
    grid_gather_box(search->cells, search->box, visit, search);
}

const struct grid_kernel aoi_grid_portable_kernel = {"portable", find_crossings, search};
