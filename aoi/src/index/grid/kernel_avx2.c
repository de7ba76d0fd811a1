/* The kernel in AVX2: the portable one's arithmetic in the same order, eight lanes at a time. */
#include "index/grid/kernel.h"

#ifdef AOI_HAS_AVX2

#include <immintrin.h>

#define AVX2_INLINE AOI_AVX2 AOI_INLINE

/* What a loop is compiled for. These are constants once it is inlined, so its tests fold away. */
struct form {
    uint32_t shape;
    bool is_flat;
    enum grid_test test;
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

/* A sight's borders, ready to compare with. */
struct borders {
    const struct aoi_sight *sight;
    __m256 only;                        /* for GRID_ONE_CIRCLE */
    __m256 halfway[AOI_MAX_LEVELS - 1]; /* this and the next, for GRID_NEAREST_CIRCLE */
    __m256 table;                       /* enter borders from the outermost in, then leave ones */
};

static AVX2_INLINE struct borders borders_of(const struct aoi_sight *sight)
{
    const struct aoi_border(*levels)[2] = sight->borders;
    size_t outer = sight->level_count - 1, middle = outer - (outer > 0);
    return (struct borders){
        .sight = sight,
        .only = _mm256_set1_ps(levels[0][AOI_ENTER].radius_squared),
        .halfway = {_mm256_set1_ps(sight->halfway_squared[0]),
                    _mm256_set1_ps(sight->halfway_squared[1])},
        .table = _mm256_set_ps(
            levels[middle][AOI_ENTER].radius_squared, levels[0][AOI_ENTER].radius_squared, 0,
            levels[outer][AOI_LEAVE].radius_squared, levels[middle][AOI_LEAVE].radius_squared,
            levels[0][AOI_LEAVE].radius_squared, 0, levels[outer][AOI_ENTER].radius_squared)};
}

static AVX2_INLINE __m256 crossed_circle(__m256 before, __m256 now, __m256 border)
{
    return _mm256_xor_ps(at_most(before, border), at_most(now, border));
}

/* Looks up the one border that each pair may have crossed. A true comparison is -1, so the table
 * is read backwards from lane 0, or from lane 4 for a pair that is parting. A newcomer's NaN fails
 * every comparison, and so gets the outermost enter border. */
static AVX2_INLINE __m256 nearest_border(const struct borders *borders, __m256 before, __m256 now)
{
    __m256i inwards = _mm256_add_epi32(_mm256_castps_si256(at_most(before, borders->halfway[0])),
                                       _mm256_castps_si256(at_most(before, borders->halfway[1])));
    __m256i parting = _mm256_slli_epi32(_mm256_castps_si256(at_most(before, now)), 2);
    return _mm256_permutevar8x32_ps(borders->table, _mm256_add_epi32(inwards, parting));
}

static AVX2_INLINE __m256 crossed_level(struct form form, struct vectors before, struct vectors now,
                                        const struct aoi_border borders[2])
{
    struct vectors enter = limits_of(form, &borders[AOI_ENTER]);
    struct vectors leave = limits_of(form, &borders[AOI_LEAVE]);
    /* One distance goes only one way, so only one of a circle's borders need be tested. */
    if (form.shape == AOI_CIRCLE)
        return crossed_circle(before.x, now.x,
                              _mm256_blendv_ps(enter.x, leave.x, at_most(before.x, now.x)));
    return _mm256_or_ps(_mm256_andnot_ps(inside(form, before, enter), inside(form, now, enter)),
                        _mm256_andnot_ps(inside(form, now, leave), inside(form, before, leave)));
}

static AVX2_INLINE __m256 crossed(struct form form, const struct borders *borders,
                                  struct vectors before, struct vectors now)
{
    if (form.test == GRID_ONE_CIRCLE)
        return crossed_circle(before.x, now.x, borders->only);
    if (form.test == GRID_NEAREST_CIRCLE)
        return crossed_circle(before.x, now.x, nearest_border(borders, before.x, now.x));

    __m256 lanes = crossed_level(form, before, now, borders->sight->borders[0]);
    for (uint32_t level = 1; level < borders->sight->level_count; level++)
        lanes =
            _mm256_or_ps(lanes, crossed_level(form, before, now, borders->sight->borders[level]));
    return lanes;
}

static AVX2_INLINE struct vectors load_window(struct form form, struct grid_coordinates from,
                                              size_t window, uint32_t shift)
{
    return (struct vectors){_mm256_loadu_ps(from.x + window), _mm256_loadu_ps(from.y + window),
                            form.is_flat ? _mm256_setzero_ps()
                                         : _mm256_loadu_ps(from.z + (window >> shift))};
}

static AVX2_INLINE void scan(struct form form, const struct grid_comparison *comparison,
                             const uint32_t *windows, size_t window_count, uint8_t *crossings)
{
    const struct borders borders = borders_of(comparison->sight);
    const struct grid_entities probes = *comparison->probes, targets = *comparison->targets;
    size_t stride = (size_t)1 << grid_result_shift(comparison);
    for (uint32_t i = 0, count = comparison->probe_count; i < count; i++) {
        uint32_t probe = comparison->first_probe + i;
        struct vectors position = broadcast(grid_position(&probes, &probes.now, probe));
        struct vectors old_position = broadcast(grid_position(&probes, &probes.before, probe));
        uint8_t *result = crossings + i;
        for (const uint32_t *at = windows; at < windows + window_count; at++, result += stride) {
            struct vectors now = load_window(form, targets.now, *at, targets.shift);
            struct vectors before = load_window(form, targets.before, *at, targets.shift);
            *result = (uint8_t)_mm256_movemask_ps(crossed(
                form, &borders, measure(form, old_position, before), measure(form, position, now)));
        }
    }
}

static AOI_AVX2 void find_crossings(const struct grid_comparison *comparison,
                                    const uint32_t *windows, size_t window_count,
                                    uint8_t *crossings)
{
#define SCAN(...) scan((struct form){__VA_ARGS__}, comparison, windows, window_count, crossings)
#define SCAN_WITH(shape, test) (is_flat ? SCAN(shape, true, test) : SCAN(shape, false, test))

    bool is_flat = !comparison->targets->now.z;
    if (comparison->test == GRID_ONE_CIRCLE)
        SCAN_WITH(AOI_CIRCLE, GRID_ONE_CIRCLE);
    else if (comparison->test == GRID_NEAREST_CIRCLE)
        SCAN_WITH(AOI_CIRCLE, GRID_NEAREST_CIRCLE);
    else if (comparison->test == GRID_EACH_CIRCLE)
        SCAN_WITH(AOI_CIRCLE, GRID_EACH_CIRCLE);
    else
        SCAN_WITH(AOI_BOX, GRID_EACH_BOX);
}

static AVX2_INLINE __m256 between(__m256 lower, const float *values, __m256 upper)
{
    __m256 value = _mm256_loadu_ps(values);
    return _mm256_and_ps(at_most(lower, value), at_most(value, upper));
}

/* For each set of lanes, their numbers in order, four bits each. */
#define BITS_IN(byte) (((byte)*0x08040201u >> 3 & 0x11111111u) % 15)
#define NTH(set, lane) (((set) >> (lane)&1u) * (lane) << 4 * BITS_IN((set) % (1u << (lane))))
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
    return packed + _mm_popcnt_u64(lanes);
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
        size_t block = grid_follow(chained, points.planes, blocks, position, count);
        AOI_PREFETCH(&slots[block * GRID_LANES]);
        __m256 chosen = is_box ? in_box(form, from, to, points, block)
                               : inside(form, measure(form, from, load(form, points, block)), to);
        end = pack(&slots[block * GRID_LANES], chosen, end);
    }
    search->visitor->count = (uint32_t)(end - start);
    return position;
}

static AVX2_INLINE void visit(void *context, uint32_t *blocks, uint32_t count)
{
#define FILL(shape, is_flat)                                                                       \
    fill_visitor((struct form){shape, is_flat, GRID_ONE_CIRCLE}, search, blocks, at, &count)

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

static AOI_AVX2 void search(struct grid_search *search)
{
    grid_gather_box(search->cells, search->box, visit, search);
}

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    static const struct grid_kernel kernel = {"avx2", find_crossings, search};
    return AOI_PROCESSOR_HAS_AVX2() ? &kernel : NULL;
}

#else

const struct grid_kernel *aoi_grid_avx2_kernel(void)
{
    return NULL;
}

#endif
