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
    bool lacks_margin; /* false is always right, and true is quicker */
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

static AVX2_INLINE struct vectors load(struct form form, struct grid_points points, size_t block)
{
    return (struct vectors){
        _mm256_loadu_ps(points.planes[block].x), _mm256_loadu_ps(points.planes[block].y),
        form.is_flat ? _mm256_setzero_ps() : _mm256_loadu_ps(&points.heights[block * GRID_LANES])};
}

/* What a border is compared with: the squared distance, in x, or the distance along each axis. */
static AVX2_INLINE struct vectors measure(struct form form, struct vectors probe,
                                          struct vectors targets)
{
    __m256 dx = _mm256_sub_ps(probe.x, targets.x), dy = _mm256_sub_ps(probe.y, targets.y);
    __m256 dz = _mm256_sub_ps(probe.z, targets.z);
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
    __m256 border =
        form.lacks_margin ? enter.x : _mm256_blendv_ps(enter.x, leave.x, at_most(before.x, now.x));
    return _mm256_xor_ps(at_most(before.x, border), at_most(now.x, border));
}

static AVX2_INLINE void scan(struct form form, const struct grid_cells *cells,
                             const struct aoi_sight *sight, struct grid_list probes,
                             struct grid_list blocks, grid_crossings *crossings)
{
    const struct grid_points points = cells->now, old_points = cells->before;
    struct vectors enter[AOI_MAX_LEVELS], leave[AOI_MAX_LEVELS];
#pragma GCC unroll 3
    for (uint32_t level = 0; level < form.level_count; level++) {
        enter[level] = limits_of(form, &sight->enter[level]);
        leave[level] = limits_of(form, &sight->leave[level]);
    }

    struct aoi_vec positions[GRID_LANES], old_positions[GRID_LANES];
    for (uint32_t probe = 0; probe < probes.count; probe++) {
        positions[probe] = grid_point(points, probes.items[probe]);
        old_positions[probe] = grid_point(old_points, probes.items[probe]);
    }

    for (uint32_t i = 0; i < blocks.count; i++) {
        struct vectors targets = load(form, points, blocks.items[i]);
        struct vectors old_targets = load(form, old_points, blocks.items[i]);
        grid_crossings found = 0;
        for (size_t probe = probes.count; probe-- > 0;) {
            struct vectors now = measure(form, broadcast(positions[probe]), targets);
            struct vectors before = measure(form, broadcast(old_positions[probe]), old_targets);
            __m256 crossed = _mm256_setzero_ps();
#pragma GCC unroll 3
            for (uint32_t level = 0; level < form.level_count; level++) {
                __m256 either = crossed_level(form, before, now, enter[level], leave[level]);
                crossed = level == 0 ? either : _mm256_or_ps(crossed, either);
            }
            found = found << GRID_LANES | (uint32_t)_mm256_movemask_ps(crossed);
        }
        crossings[i] = found;
    }
}

static AVX2 void find_crossings(const struct grid_cells *cells, const struct aoi_sight *sight,
                                struct grid_list probes, struct grid_list blocks,
                                grid_crossings *crossings)
{
#define SCAN(...) scan((struct form){__VA_ARGS__}, cells, sight, probes, blocks, crossings)
#define SCAN_LEVELS(shape, ...)                                                                    \
    (sight->level_count == 1   ? SCAN(shape, 1, __VA_ARGS__)                                       \
     : sight->level_count == 2 ? SCAN(shape, 2, __VA_ARGS__)                                       \
                               : SCAN(shape, 3, __VA_ARGS__))
#define SCAN_SHAPE(shape, lacks_margin)                                                            \
    (cells->is_flat ? SCAN_LEVELS(shape, true, lacks_margin)                                       \
                    : SCAN_LEVELS(shape, false, lacks_margin))

    if (sight->shape == AOI_BOX)
        SCAN_SHAPE(AOI_BOX, false);
    else if (sight->has_margin)
        SCAN_SHAPE(AOI_CIRCLE, false);
    else
        SCAN_SHAPE(AOI_CIRCLE, true);
}

static AVX2_INLINE __m256 between(__m256 lower, const float *values, __m256 upper)
{
    __m256 value = _mm256_loadu_ps(values);
    return _mm256_and_ps(at_most(lower, value), at_most(value, upper));
}

/* For each set of lanes, their numbers in order, four bits each. */
#define NTH(set, lane)                                                                             \
    (((set) >> (lane)&1u) * (lane) << 4 * __builtin_popcount((set) % (1 << (lane))))
#define ORDER(s) (NTH(s, 1) | NTH(s, 2) | NTH(s, 3) | NTH(s, 4) | NTH(s, 5) | NTH(s, 6) | NTH(s, 7))
#define ORDERS_4(s) ORDER(s), ORDER((s) + 1), ORDER((s) + 2), ORDER((s) + 3)
#define ORDERS_16(s) ORDERS_4(s), ORDERS_4((s) + 4), ORDERS_4((s) + 8), ORDERS_4((s) + 12)
#define ORDERS_64(s) ORDERS_16(s), ORDERS_16((s) + 16), ORDERS_16((s) + 32), ORDERS_16((s) + 48)
static const uint32_t orders[] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};

/* Writes eight slots, the chosen ones first, and gives the end of those. */
static AVX2_INLINE uint32_t *pack(const uint32_t *slots, __m256 chosen, uint32_t *packed)
{
    size_t lanes = (uint32_t)_mm256_movemask_ps(chosen);
    __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)orders[lanes]),
                                      _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    _mm256_storeu_si256((__m256i *)packed, _mm256_permutevar8x32_epi32(
                                               _mm256_loadu_si256((const __m256i *)slots), order));
    return packed + __builtin_popcountll(lanes);
}

static AVX2_INLINE __m256 in_box(struct form form, struct vectors lower, struct vectors upper,
                                 struct grid_points points, size_t block)
{
    __m256 lanes = _mm256_and_ps(between(lower.x, points.planes[block].x, upper.x),
                                 between(lower.y, points.planes[block].y, upper.y));
    if (form.is_flat)
        return lanes;
    return _mm256_and_ps(lanes, between(lower.z, &points.heights[block * GRID_LANES], upper.z));
}

/* Stops when the visitor might not hold another block, and gives the position reached. */
static AVX2_INLINE uint32_t fill_visitor(struct form form, const struct grid_search *search,
                                         uint32_t *blocks, uint32_t position, uint32_t *count)
{
    bool is_box = form.shape == AOI_BOX;
    struct vectors from = broadcast(is_box ? search->box->lower : search->circle->centre);
    struct vectors to =
        broadcast(is_box ? search->box->upper : aoi_vec_all(search->circle->radius_squared));
    const struct grid_points points = search->cells->now;
    const struct grid_block *chained = search->cells->blocks;
    const uint32_t *slots = search->cells->slots;
    uint32_t *start = search->visitor->slots, *end = start + search->visitor->count;
    for (; position < *count && end <= start + AOI_VISIT_BATCH - GRID_LANES; position++) {
        size_t block = grid_follow(chained, blocks, position, count);
        __m256 chosen = is_box ? in_box(form, from, to, points, block)
                               : inside(form, measure(form, from, load(form, points, block)), to);
        end = pack(&slots[block * GRID_LANES], chosen, end);
    }
    search->visitor->count = (uint32_t)(end - start);
    return position;
}

static AVX2 void visit(void *context, uint32_t *blocks, uint32_t count)
{
#define FILL(shape, is_flat)                                                                       \
    fill_visitor((struct form){shape, 1, is_flat, true}, search, blocks, at, &count)

    const struct grid_search *search = context;
    for (uint32_t at = 0;; aoi_visitor_flush(search->visitor)) {
        if (search->circle)
            at = search->cells->is_flat ? FILL(AOI_CIRCLE, true) : FILL(AOI_CIRCLE, false);
        else
            at = search->cells->is_flat ? FILL(AOI_BOX, true) : FILL(AOI_BOX, false);
        if (at == count)
            return;
    }
}

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    static const struct grid_kernel kernel = {"avx2", find_crossings, visit};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") ? &kernel : NULL;
}

#else

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    return NULL;
}

#endif
