#include "index/grid_layout.h"

#include <stdlib.h>
#include <string.h>

#include "index/index.h"

#define MIN_TABLE_BITS 4
#define MIN_CELL_SIZE 1e-12f
#define MAX_CELL_SIZE 1e18f
#define SPACING_TOLERANCE 1.4f
#define MAX_CELLS_IN_REACH 3
#define SPACINGS_IN_SPLIT_CELL 1.7f /* at least, which is about a block and a half */

/* A circle that holds this many has the radius of a square cell with half a block in it. */
#define NEIGHBOURS_WANTED 12
#define PROBE_COUNT 4
#define SPREAD_SAMPLES 64

/* The top bits of a positive float are nearly its logarithm; these give four bins to a doubling. */
#define BIN_SHIFT 21
#define BIN_COUNT (1u << (31 - BIN_SHIFT))

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The position of the nth of an evenly scattered series of living entities. */
static struct aoi_vec sample(const struct aoi_space *space, uint32_t n)
{
    uint32_t fraction = n * AOI_GOLDEN_RATIO;
    uint32_t slot = (uint32_t)((uint64_t)fraction * space->slot_count >> 32);
    while (!aoi_is_alive(space, slot))
        slot = slot + 1 < space->slot_count ? slot + 1 : 1;
    return aoi_position_of(space, slot);
}

/* Squared distances, counted only up to the bin at which there are enough. */
struct nearest {
    uint32_t counts[BIN_COUNT];
    uint32_t last_bin, total;
};

static AOI_INLINE void count_if_near(struct nearest *nearest, float distance_squared)
{
    /* Bin 0 holds those on a probe's very spot, which no cell size would part. */
    uint32_t bin = bits_of(distance_squared) >> BIN_SHIFT;
    if (bin > nearest->last_bin || bin == 0)
        return;
    nearest->counts[bin]++;
    nearest->total++;
    while (nearest->total - nearest->counts[nearest->last_bin] >= NEIGHBOURS_WANTED * PROBE_COUNT)
        nearest->total -= nearest->counts[nearest->last_bin--];
}

/* How far an entity must look to find enough neighbours. Unlike the area of the map, this is not
 * misled by the emptiness between towns. 0 if there are too few to tell. */
static float measure_spacing(const struct aoi_space *space)
{
    float x[PROBE_COUNT], y[PROBE_COUNT], z[PROBE_COUNT];
    for (uint32_t i = 0; i < PROBE_COUNT; i++) {
        struct aoi_vec probe = sample(space, i + 1);
        x[i] = probe.x;
        y[i] = probe.y;
        z[i] = probe.z;
    }

    struct nearest nearest = {.last_bin = BIN_COUNT - 1};
    for (uint32_t slot = 1; slot < space->slot_count; slot++) {
        if (!aoi_is_alive(space, slot))
            continue;
        struct aoi_vec position = aoi_position_of(space, slot);
        float squares[PROBE_COUNT];
        for (uint32_t i = 0; i < PROBE_COUNT; i++)
            squares[i] =
                aoi_length_squared(aoi_vec_subtract(position, (struct aoi_vec){x[i], y[i], z[i]}));
#pragma GCC unroll 4
        for (uint32_t i = 0; i < PROBE_COUNT; i++)
            count_if_near(&nearest, squares[i]);
    }
    bool has_enough = nearest.total >= NEIGHBOURS_WANTED * PROBE_COUNT;
    return has_enough ? sqrtf(float_of(nearest.last_bin << BIN_SHIFT)) : 0;
}

/* Along each axis, the geometric mean of the distance between entities: a stray hardly moves it. */
static void measure_spread(const struct aoi_space *space, float least, float spread[GRID_AXES])
{
    uint64_t sums[GRID_AXES] = {0};
    for (uint32_t i = 0; i < SPREAD_SAMPLES; i++) {
        struct aoi_vec offset = aoi_vec_subtract(sample(space, i), sample(space, i * i + 1));
        sums[0] += bits_of(aoi_max(fabsf(offset.x), least));
        sums[1] += bits_of(aoi_max(fabsf(offset.y), least));
        sums[2] += bits_of(aoi_max(fabsf(offset.z), least));
    }
    for (uint32_t axis = 0; axis < GRID_AXES; axis++)
        spread[axis] =
            axis < space->dimensions ? float_of((uint32_t)(sums[axis] / SPREAD_SAMPLES)) : 0;
}

/* There is a cell for each entity or so. Each doubling goes to the axis that wraps the most. */
static void share_out_bits(const struct aoi_space *space, struct grid_layout *layout)
{
    float spread[GRID_AXES] = {1, 1, 0};
    if (space->alive_count > 0)
        measure_spread(space, layout->cell_size / 4, spread);
    for (uint32_t bits = 0; bits < MIN_TABLE_BITS || 1u << bits < layout->entity_count; bits++) {
        int widest = spread[1] > spread[0];
        widest = spread[2] > spread[widest] ? 2 : widest;
        layout->axis_bits[widest]++;
        spread[widest] /= 2;
    }
}

/* A cell is a little wider than a view's reach, so that a watcher needs only the ring around its
 * own. Where that would leave blocks nearly empty it is wider, and where it would fill many it is a
 * half or a third of that, which fits the view more closely. */
static float cell_size_for(float reach, float spacing)
{
    /* A hair more, so that rounding never calls for another ring of cells. */
    float size = aoi_min(reach * (1.002f + 2 * GRID_SHORT_STEP), MAX_CELL_SIZE);
    if (spacing > 0)
        size /= aoi_max(
            1, aoi_min(floorf(size / (SPACINGS_IN_SPLIT_CELL * spacing)), MAX_CELLS_IN_REACH));
    return aoi_max(aoi_max(size, spacing), MIN_CELL_SIZE);
}

struct grid_layout aoi_grid_best_layout(const struct aoi_space *space, uint32_t entity_count)
{
    struct grid_layout layout = {.entity_count = entity_count, .reach = aoi_typical_reach(space)};
    if (space->alive_count > NEIGHBOURS_WANTED) {
        float share_alive = (float)space->alive_count / (float)entity_count;
        float shrinkage = space->dimensions == 2 ? sqrtf(share_alive) : cbrtf(share_alive);
        layout.spacing = aoi_min(measure_spacing(space) * shrinkage, MAX_CELL_SIZE);
    }
    layout.cell_size = cell_size_for(layout.reach, layout.spacing);
    share_out_bits(space, &layout);
    return layout;
}

static bool is_near(float a, float b, float ratio)
{
    return a <= b * ratio && b <= a * ratio;
}

bool aoi_grid_layout_will_do(struct grid_layout current, struct grid_layout best)
{
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (abs((int)current.axis_bits[axis] - (int)best.axis_bits[axis]) > 1)
            return false;
    return is_near(current.cell_size, best.cell_size, 1 + GRID_SHORT_STEP) ||
           (is_near(current.reach, best.reach, 1 + GRID_SHORT_STEP) &&
            is_near(current.spacing, best.spacing, SPACING_TOLERANCE));
}
