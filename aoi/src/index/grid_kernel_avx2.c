/* The kernel in AVX2: the portable one's arithmetic in the same order, eight lanes at a time. */
#include "index/grid_kernel.h"

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX2_INLINE AVX2 __attribute__((always_inline)) inline

/* What a loop is compiled for. These are constants once it is inlined, so its tests fold away. */
struct form {
    uint32_t shape, level_count;
    bool is_flat;
};

struct vectors {
    __m256 x, y, z;
};

static AVX2_INLINE struct vectors broadcast(struct aoi_vec v)
{
    return (struct vectors){_mm256_set1_ps(v.x), _mm256_set1_ps(v.y), _mm256_set1_ps(v.z)};
}

static AVX2_INLINE __m256 at_most(__m256 a, __m256 b)
{
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

/* What a border is compared with: the squared distance, in x, or the distance along each axis. */
static AVX2_INLINE struct vectors measure(struct form form, struct vectors probe,
                                          struct grid_points points, size_t block)
{
    __m256 dx = _mm256_sub_ps(probe.x, _mm256_loadu_ps(points.planes[block].x));
    __m256 dy = _mm256_sub_ps(probe.y, _mm256_loadu_ps(points.planes[block].y));
    __m256 dz = form.is_flat
                    ? _mm256_setzero_ps()
                    : _mm256_sub_ps(probe.z, _mm256_loadu_ps(&points.heights[block * GRID_LANES]));
    if (form.shape == AOI_BOX) {
        __m256 sign = _mm256_set1_ps(-0.0f);
        return (struct vectors){_mm256_andnot_ps(sign, dx), _mm256_andnot_ps(sign, dy),
                                _mm256_andnot_ps(sign, dz)};
    }
    __m256 sum = _mm256_add_ps(_mm256_mul_ps(dx, dx), _mm256_mul_ps(dy, dy));
    return (struct vectors){.x = form.is_flat ? sum : _mm256_add_ps(sum, _mm256_mul_ps(dz, dz))};
}

static AVX2_INLINE struct vectors limits_of(struct form form, const struct aoi_border *border)
{
    return broadcast(form.shape == AOI_BOX ? border->half_extents
                                           : aoi_vec_all(border->radius_squared));
}

static AVX2_INLINE __m256 inside(struct form form, struct vectors distance, struct vectors limits)
{
    __m256 lanes = at_most(distance.x, limits.x);
    if (form.shape == AOI_CIRCLE)
        return lanes;
    lanes = _mm256_and_ps(lanes, at_most(distance.y, limits.y));
    return form.is_flat ? lanes : _mm256_and_ps(lanes, at_most(distance.z, limits.z));
}

static AVX2_INLINE __m256 crossed_level(struct form form, struct vectors before, struct vectors now,
                                        struct vectors enter, struct vectors leave)
{
    if (form.shape == AOI_BOX)
        return _mm256_or_ps(
            _mm256_andnot_ps(inside(form, before, enter), inside(form, now, enter)),
            _mm256_andnot_ps(inside(form, now, leave), inside(form, before, leave)));

    /* One distance goes only one way, so only one of the borders need be tested. */
    __m256 border = _mm256_blendv_ps(enter.x, leave.x, at_most(before.x, now.x));
    return _mm256_xor_ps(at_most(before.x, border), at_most(now.x, border));
}

static AVX2_INLINE uint32_t scan(struct form form, const struct grid_cells *cells,
                                 const struct aoi_sight *sight, struct grid_list probes,
                                 struct grid_list blocks, struct grid_crossing *crossings)
{
    const struct grid_points points = cells->now, old_points = cells->before;
    struct vectors enter[AOI_MAX_LEVELS], leave[AOI_MAX_LEVELS];
#pragma GCC unroll 3
    for (uint32_t level = 0; level < form.level_count; level++) {
        enter[level] = limits_of(form, &sight->enter[level]);
        leave[level] = limits_of(form, &sight->leave[level]);
    }

    size_t count = 0;
    for (uint32_t probe = 0; probe < probes.count; probe++) {
        struct vectors position = broadcast(grid_point(points, probes.items[probe]));
        struct vectors old_position = broadcast(grid_point(old_points, probes.items[probe]));
        for (uint32_t i = 0; i < blocks.count; i++) {
            uint32_t block = blocks.items[i];
            struct vectors now = measure(form, position, points, block);
            struct vectors before = measure(form, old_position, old_points, block);
            __m256 crossed = _mm256_setzero_ps();
#pragma GCC unroll 3
            for (uint32_t level = 0; level < form.level_count; level++) {
                __m256 either = crossed_level(form, before, now, enter[level], leave[level]);
                crossed = level == 0 ? either : _mm256_or_ps(crossed, either);
            }
            uint32_t lanes = (uint32_t)_mm256_movemask_ps(crossed);
            crossings[count] = (struct grid_crossing){block, (uint16_t)lanes, (uint16_t)probe};
            count += lanes != 0;
        }
    }
    return (uint32_t)count;
}

static AVX2 uint32_t find_crossings(const struct grid_cells *cells, const struct aoi_sight *sight,
                                    struct grid_list probes, struct grid_list blocks,
                                    struct grid_crossing *crossings)
{
#define SCAN(shape, level_count, is_flat)                                                          \
    scan((struct form){shape, level_count, is_flat}, cells, sight, probes, blocks, crossings)
#define SCAN_LEVELS(shape, is_flat)                                                                \
    (sight->level_count == 1   ? SCAN(shape, 1, is_flat)                                           \
     : sight->level_count == 2 ? SCAN(shape, 2, is_flat)                                           \
                               : SCAN(shape, 3, is_flat))

    if (sight->shape == AOI_CIRCLE)
        return cells->is_flat ? SCAN_LEVELS(AOI_CIRCLE, true) : SCAN_LEVELS(AOI_CIRCLE, false);
    return cells->is_flat ? SCAN_LEVELS(AOI_BOX, true) : SCAN_LEVELS(AOI_BOX, false);
}

static AVX2_INLINE __m256 between(__m256 lower, const float *values, __m256 upper)
{
    __m256 value = _mm256_loadu_ps(values);
    return _mm256_and_ps(at_most(lower, value), at_most(value, upper));
}

/* Writes four slots, the chosen ones first, and gives the end of those. */
static AVX2_INLINE uint32_t *pack_four(const uint32_t *slots, size_t chosen, uint32_t *packed)
{
    static const uint32_t orders[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    __m128i order = _mm_loadu_si128((const __m128i *)orders[chosen]);
    _mm_storeu_ps((float *)packed, _mm_permutevar_ps(_mm_loadu_ps((const float *)slots), order));
    return packed + __builtin_popcountll(chosen);
}

/* Stops when the visitor might not hold another block, and gives the position reached. */
static AVX2_INLINE uint32_t fill_visitor(const struct grid_cells *cells, const struct aoi_box *box,
                                         uint32_t *blocks, uint32_t position, uint32_t *count,
                                         struct aoi_visitor *visitor)
{
    const struct grid_points points = cells->now;
    const struct grid_block *chained = cells->blocks;
    const uint32_t *slots = cells->slots, *full = &visitor->slots[AOI_VISIT_BATCH - GRID_LANES];
    struct vectors lower = broadcast(box->lower), upper = broadcast(box->upper);
    uint32_t *end = &visitor->slots[visitor->count];
    for (; position < *count && end <= full; position++) {
        size_t block = grid_follow(chained, blocks, position, count), place = block * GRID_LANES;
        __m256 in_box = _mm256_and_ps(between(lower.x, points.planes[block].x, upper.x),
                                      between(lower.y, points.planes[block].y, upper.y));
        if (points.heights)
            in_box = _mm256_and_ps(in_box, between(lower.z, &points.heights[place], upper.z));
        uint32_t lanes = (uint32_t)_mm256_movemask_ps(in_box);
        end = pack_four(&slots[place], lanes & 15, end);
        end = pack_four(&slots[place + 4], lanes >> 4, end);
    }
    visitor->count = (uint32_t)(end - visitor->slots);
    return position;
}

static AVX2 void visit_in_box(const struct grid_cells *cells, const struct aoi_box *box,
                              uint32_t *blocks, uint32_t count, struct aoi_visitor *visitor)
{
    uint32_t position = 0;
    while ((position = fill_visitor(cells, box, blocks, position, &count, visitor)) < count)
        aoi_visitor_flush(visitor);
}

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    static const struct grid_kernel kernel = {"avx2", find_crossings, visit_in_box};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") ? &kernel : NULL;
}

#else

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    return NULL;
}

#endif
