#include "changes.h"

#include <inttypes.h>

static bool read_view(const AoiService__View *message, struct aoi_view *view,
                      struct failure *failure)
{
    size_t level_count = message->n_radii + message->n_half_extents;
    if (level_count < 1 || level_count > AOI_MAX_LEVELS ||
        (message->n_radii > 0 && message->n_half_extents > 0))
        return failed(failure, "a view needs 1 to %d radii, or 1 to %d half-extents",
                      AOI_MAX_LEVELS, AOI_MAX_LEVELS);
    *view = (struct aoi_view){.shape = message->n_radii > 0 ? AOI_CIRCLE : AOI_BOX,
                              .level_count = (uint32_t)level_count,
                              .margin = message->margin};
    for (size_t i = 0; i < message->n_radii; i++)
        view->radii[i] = message->radii[i];
    for (size_t i = 0; i < message->n_half_extents; i++)
        view->half_extents[i] = vec_from_message(message->half_extents[i]);
    return true;
}

static struct aoi_vec position_at(const struct hosted_world *world,
                                  const AoiService__Change *change, size_t item)
{
    const float *at = &change->coordinates[item * world->dimensions];
    return (struct aoi_vec){at[0], at[1], world->dimensions == 3 ? at[2] : 0};
}

static bool change_one(struct hosted_world *world, const AoiService__Change *change, size_t item,
                       const struct aoi_view *view, struct failure *failure)
{
    uint64_t id = change->ids[item];
    enum aoi_status status;
    switch (change->kind) {
    case AOI_SERVICE__CHANGE__KIND__ADD:
        return hosted_world_add(world, id, position_at(world, change, item), view, failure);
    case AOI_SERVICE__CHANGE__KIND__REMOVE:
        return hosted_world_remove(world, id, failure);
    case AOI_SERVICE__CHANGE__KIND__MOVE:
        status =
            aoi_move(world->aoi, hosted_world_handle(world, id), position_at(world, change, item));
        break;
    case AOI_SERVICE__CHANGE__KIND__SET_VIEW:
        status = aoi_set_view(world->aoi, hosted_world_handle(world, id), view);
        break;
    case AOI_SERVICE__CHANGE__KIND__SET_MASK:
        status = aoi_set_mask(world->aoi, hosted_world_handle(world, id), change->categories,
                              change->sees);
        break;
    default:
        return failed(failure, "there is no change of kind %d", (int)change->kind);
    }
    return hosted_world_check(world, status, failure);
}

bool make_change(struct hosted_world *world, const AoiService__Change *change, uint64_t *made_count,
                 struct failure *failure)
{
    bool has_positions = change->kind == AOI_SERVICE__CHANGE__KIND__ADD ||
                         change->kind == AOI_SERVICE__CHANGE__KIND__MOVE;
    size_t coordinate_count = has_positions ? change->n_ids * world->dimensions : 0;
    if (change->n_coordinates != coordinate_count)
        return failed(failure, "it needs %zu coordinates, and has %zu", coordinate_count,
                      change->n_coordinates);
    struct aoi_view view;
    if (change->view && !read_view(change->view, &view, failure))
        return false;

    struct failure cause;
    for (size_t i = 0; i < change->n_ids; i++, ++*made_count)
        if (!change_one(world, change, i, change->view ? &view : NULL, &cause))
            return failed(failure, "id %" PRIu64 ": %s", change->ids[i], cause.text);
    return true;
}
