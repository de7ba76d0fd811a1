#include "workloads.h"

#include <math.h>

#include <common/memory.h>

/* clang-format off */
#define CIRCLE(radius) {.shape = AOI_CIRCLE, .level_count = 1, .radii = {radius}}
#define LEVELS {.shape = AOI_CIRCLE, .level_count = 3, .radii = {30, 60, 80}, .margin = 5}
#define TICKS(count) .unit = "tick", .kind = STEP_BATCH, .step_count = (count)
#define TICK_WORLD .entity_count = 10000, .size = {2000, 2000, 0}
#define CHURN_WORLD .entity_count = 2000, .size = {6400, 12800, 0}, \
    .view = {.shape = AOI_BOX, .level_count = 1, .half_extents = {{192, 256, 0}}}
#define CLIFF_WORLD(count, side) .is_cliff = true, .entity_count = (count), \
    .size = {side, side, 0}, .view = LEVELS
#define UPHEAVALS(which, count) TICKS((count) * TICKS_TO_AN_UPHEAVAL), .upheaval = (which), \
    .moving_share = 1

const struct workload workloads[] = {
    {.name = "tick", .target_ratio = 16, .most_memory_ratio = 2.2, TICKS(100),
     TICK_WORLD, .view = CIRCLE(80), .moving_share = 1},

    {.name = "tick-100k", .target_ratio = 16, TICKS(100),
     .entity_count = 100000, .size = {6324, 6324, 0}, .view = CIRCLE(80), .moving_share = 1},

    {.name = "scene", .target_ratio = 7, .most_memory_ratio = 2.2, TICKS(100),
     .entity_count = 25000, .blind_count = 20000, .size = {1430, 1430, 0},
     .view = LEVELS, .moving_share = 1, .blind_moving_share = 0.5F},

    {.name = "sparse", .target_ratio = 6.5, TICKS(500),
     TICK_WORLD, .view = CIRCLE(80), .moving_share = 0.01F},

    {.name = "crowd", .target_ratio = 17, TICKS(100),
     .entity_count = 2000, .size = {100, 100, 0}, .view = CIRCLE(80), .moving_share = 1},

    {.name = "snapshot", .target_ratio = 2.1, .unit = "snapshot",
     .kind = STEP_BATCH, .step_count = 100, .from_empty = true,
     .entity_count = 10000, .size = {1000, 1000, 0}, .view = CIRCLE(10)},

    {.name = "churn", .target_ratio = 2, .unit = "50,000 changes",
     .kind = STEP_SINGLES, .step_count = 20, CHURN_WORLD, .operation_count = 50000},

    {.name = "query", .target_ratio = 3, .unit = "100,000 queries",
     .kind = STEP_QUERIES, .step_count = 20,
     TICK_WORLD, .view = CIRCLE(80), .operation_count = 100000, .query_radius = 20},

    {.name = "view-change", TICKS(100),
     TICK_WORLD, .view = CIRCLE(20), .most_radius = 256,
     .moving_share = 1, .view_change_share = 0.01F},

    {.name = "tick-3d", TICKS(100),
     .entity_count = 10000, .size = {760, 760, 760}, .view = CIRCLE(80), .moving_share = 1},

    {.name = "listing", .target_ratio = 0.7, .unit = "1,000 passes over every view",
     .kind = STEP_LISTS, .step_count = 10, CHURN_WORLD, .operation_count = 1000},

    {.name = "huge-map", TICKS(100),
     .entity_count = 10000, .size = {1e6F, 1e6F, 0}, .town_count = 10, .town_side = 632,
     .view = CIRCLE(80), .moving_share = 1},

    {.name = "none-parked", TICKS(100), CLIFF_WORLD(10000, 2024), .moving_share = 1},

    {.name = "parked", .cliff = {"none-parked", .time_ratio = 2}, TICKS(100),
     CLIFF_WORLD(70000, 2024), .blind_count = 60000, .parked_count = 60000, .moving_share = 1},

    {.name = "giants-all-move", TICKS(100), CLIFF_WORLD(50000, 4525),
     .giant_count = 17, .giant_radius = 1500, .moving_share = 1},

    {.name = "giants", .cliff = {"giants-all-move", .time_ratio = 1}, TICKS(100),
     CLIFF_WORLD(50000, 4525), .giant_count = 17, .giant_radius = 1500, .moving_share = 0.01F},

    {.name = "mass-jump", .cliff = {.memory_ratio = 1.5}, UPHEAVALS(UPHEAVAL_JUMP, 3),
     CLIFF_WORLD(100000, 6400)},

    {.name = "gathering", .cliff = {.memory_ratio = 2}, UPHEAVALS(UPHEAVAL_GATHERING, 4),
     CLIFF_WORLD(20000, 2862), .gathering_share = 0.1F},
};
/* clang-format on */

const size_t workload_count = COUNT_OF(workloads);

enum {
    MINIATURE_ENTITIES = 500,
    MINIATURE_STEPS = 6,
    MINIATURE_OPERATION_DIVISOR = 100,
    LEAST_MINIATURE_SIDE = 200 /* any smaller, and everybody would see everybody for good */
};

static float shrink(float side, float factor)
{
    return fmaxf(side * factor, fminf(side, LEAST_MINIATURE_SIDE));
}

struct workload workload_in_miniature(const struct workload *workload)
{
    struct workload small = *workload;
    uint32_t divisor = workload->entity_count / MINIATURE_ENTITIES;
    small.entity_count /= divisor;
    small.blind_count /= divisor;
    small.parked_count /= divisor;
    small.operation_count /= MINIATURE_OPERATION_DIVISOR;
    small.step_count = MINIATURE_STEPS;

    float factor = powf((float)divisor, workload->size.z > 0 ? -1.0F / 3 : -1.0F / 2);
    small.size = (struct aoi_vec){shrink(small.size.x, factor), shrink(small.size.y, factor),
                                  shrink(small.size.z, factor)};
    small.giant_radius *= factor;
    small.town_side = shrink(small.town_side, factor);
    return small;
}
