#include "oracle.h"

#include <math.h>

#define TEAM_COUNT 3

bool oracle_filter(void *context, uint64_t watcher, uint64_t target)
{
    const struct oracle *oracle = context;
    return !oracle->entities[target].is_cloaked || watcher % TEAM_COUNT == target % TEAM_COUNT;
}

static struct aoi_vec offset_to(const struct oracle *oracle, struct aoi_vec from, struct aoi_vec to)
{
    return (struct aoi_vec){to.x - from.x, to.y - from.y,
                            oracle->dimensions == 3 ? to.z - from.z : 0};
}

bool oracle_in_circle(const struct oracle *oracle, struct aoi_vec centre, float radius,
                      struct aoi_vec point)
{
    struct aoi_vec d = offset_to(oracle, centre, point);
    float squared = d.x * d.x + d.y * d.y + d.z * d.z;
    return isfinite(squared) && squared <= radius * radius;
}

bool oracle_in_box(const struct oracle *oracle, struct aoi_vec centre, struct aoi_vec half_extents,
                   struct aoi_vec point)
{
    struct aoi_vec d = offset_to(oracle, centre, point);
    return fabsf(d.x) <= half_extents.x && fabsf(d.y) <= half_extents.y &&
           fabsf(d.z) <= half_extents.z;
}

enum oracle_verdict oracle_in_angle(const struct oracle *oracle, struct aoi_vec apex,
                                    struct aoi_vec direction, float half_angle_rad,
                                    struct aoi_vec point)
{
    struct aoi_vec d = offset_to(oracle, apex, point);
    if (d.x == 0 && d.y == 0 && d.z == 0)
        return INSIDE;
    double x = direction.x, y = direction.y, z = oracle->dimensions == 3 ? direction.z : 0;
    double across = hypot(hypot(d.y * z - d.z * y, d.z * x - d.x * z), d.x * y - d.y * x);
    double beyond_rad = atan2(across, d.x * x + d.y * y + d.z * z) - half_angle_rad;
    if (beyond_rad <= 5e-7)
        return INSIDE;
    return beyond_rad > 2e-6 ? OUTSIDE : TOO_CLOSE_TO_CALL;
}

enum oracle_verdict oracle_in_beam(const struct oracle *oracle, struct aoi_vec from,
                                   struct aoi_vec to, float width, struct aoi_vec point)
{
    double depth = oracle->dimensions == 3;
    double x = (double)to.x - from.x, y = (double)to.y - from.y;
    double z = ((double)to.z - from.z) * depth, length = hypot(hypot(x, y), z);
    if (length == 0)
        return oracle_in_circle(oracle, from, width / 2, point) ? INSIDE : OUTSIDE;
    double px = (double)point.x - from.x, py = (double)point.y - from.y;
    double pz = ((double)point.z - from.z) * depth;
    double share = (px * x + py * y + pz * z) / length / length;
    double aside = hypot(hypot(px - x * share, py - y * share), pz - z * share);
    double beyond = fmax(aside - width / 2, fmax(-share, share - 1) * length);
    if (fabs(beyond) < 1e-12 * (length + width))
        return TOO_CLOSE_TO_CALL;
    return beyond < 0 ? INSIDE : OUTSIDE;
}

static bool is_within(const struct oracle *oracle, const struct oracle_entity *watcher,
                      uint32_t level, float extra, struct aoi_vec point)
{
    const struct aoi_view *view = &watcher->view;
    if (view->shape == AOI_CIRCLE)
        return oracle_in_circle(oracle, watcher->position, view->radii[level - 1] + extra, point);
    struct aoi_vec half = view->half_extents[level - 1];
    return oracle_in_box(oracle, watcher->position,
                         (struct aoi_vec){half.x + extra, half.y + extra, half.z + extra}, point);
}

uint8_t oracle_level(const struct oracle *oracle, size_t watcher, size_t target)
{
    const struct oracle_entity *seer = &oracle->entities[watcher];
    const struct oracle_entity *seen = &oracle->entities[target];
    if (watcher == target || !seer->is_alive || !seen->is_alive || !seer->has_view ||
        !(seer->sees & seen->categories))
        return 0;
    if (oracle->has_filter && !oracle_filter((void *)oracle, watcher, target))
        return 0;

    uint8_t old_level = oracle->levels[watcher][target];
    for (uint32_t level = 1; level <= seer->view.level_count; level++) {
        bool was_inside = old_level != 0 && (old_level <= level || level == seer->view.level_count);
        if (is_within(oracle, seer, level, was_inside ? seer->view.margin : 0, seen->position))
            return (uint8_t)level;
    }
    return 0;
}
