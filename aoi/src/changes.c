/* Adding, changing and removing entities. Each change reaches the index at once, and is noted for
 * the next update. */
#include "world.h"

#define FIRST_CATEGORY 1
#define MOVE_LOOKAHEAD 16

static void note_change(struct aoi_space *space, uint32_t slot, uint8_t marks)
{
    if (!(space->marks[slot] & AOI_CHANGED))
        space->changed[space->changed_count++] = slot;
    space->marks[slot] |= marks | AOI_CHANGED;
}

/* Gives the sight that it had. */
static inline uint32_t swap_sight(struct aoi_space *space, uint32_t slot, uint32_t sight)
{
    uint32_t old_sight = space->entities[slot].sight;
    aoi_view_stats_remove(&space->views, slot, old_sight);
    space->entities[slot].sight = sight;
    space->marks[slot] &= (uint8_t)~AOI_WATCHES;
    space->marks[slot] |= sight == AOI_BLIND ? 0 : AOI_WATCHES;
    aoi_view_stats_add(space, slot);
    return old_sight;
}

static enum aoi_status add_with_sight(struct aoi_world *world, struct aoi_vec position,
                                      uint32_t sight, uint64_t user, aoi_handle *handle)
{
    enum aoi_status status = world->first_free_slot ? AOI_OK : aoi_make_free_slot(world);
    if (status != AOI_OK)
        return status;

    struct aoi_space *space = &world->space;
    uint32_t slot = world->first_free_slot;
    struct aoi_entity *entity = &space->entities[slot];
    /* A watcher will soon have links. Making its set now keeps the sets in the order of the slots,
     * which is the order that they are mostly read in. */
    if (sight != AOI_BLIND && !aoi_links_make_room(&entity->links, &world->link_pool))
        return AOI_NO_MEMORY;
    entity->position = position;
    swap_sight(space, slot, sight);
    if (world->index->type->add && !world->index->type->add(world->index, slot)) {
        swap_sight(space, slot, AOI_BLIND);
        return AOI_NO_MEMORY;
    }

    world->first_free_slot = (uint32_t)entity->label.user;
    entity->label = space->labels[slot] = (struct aoi_label){entity->label.handle, user};
    entity->categories = space->categories[slot] = FIRST_CATEGORY;
    entity->sees = AOI_ALL_CATEGORIES;
    space->alive_count++;
    note_change(space, slot, AOI_ALIVE | AOI_ADDED | AOI_RENEWED);
    *handle = entity->label.handle;
    return AOI_OK;
}

enum aoi_status aoi_add(struct aoi_world *world, struct aoi_vec position,
                        const struct aoi_view *view, uint64_t user, aoi_handle *handle)
{
    position = aoi_flatten(position, world->space.dimensions);
    if (!handle || !aoi_vec_is_finite(position))
        return AOI_BAD_ARGUMENT;
    uint32_t sight;
    enum aoi_status status = aoi_views_hold(&world->space.views, view, &sight);
    if (status == AOI_OK)
        status = add_with_sight(world, position, sight, user, handle);
    if (status != AOI_OK)
        aoi_views_drop(&world->space.views, sight);
    return status;
}

enum aoi_status aoi_remove(struct aoi_world *world, aoi_handle entity)
{
    struct aoi_space *space = &world->space;
    uint32_t slot = aoi_slot_of(world, entity);
    if (!slot)
        return AOI_STALE_HANDLE;

    if (world->index->type->remove)
        world->index->type->remove(world->index, slot);
    aoi_queue_leave(world, slot);

    /* Blind and in no category, it loses its links by the rule that holds for everyone. */
    aoi_views_drop(&space->views, swap_sight(space, slot, AOI_BLIND));
    space->entities[slot].categories = 0;
    space->alive_count--;

    bool was_never_seen = space->marks[slot] & AOI_ADDED;
    space->marks[slot] &= AOI_CHANGED;
    if (was_never_seen) {
        aoi_free_slot(world, slot);
    } else {
        note_change(space, slot, AOI_REMOVED);
        world->removed_count++;
    }
    return AOI_OK;
}

enum aoi_status aoi_move(struct aoi_world *world, aoi_handle entity, struct aoi_vec position)
{
    struct aoi_space *space = &world->space;
    uint32_t slot = aoi_slot_of(world, entity);
    if (!slot)
        return AOI_STALE_HANDLE;
    position = aoi_flatten(position, space->dimensions);
    if (!aoi_vec_is_finite(position))
        return AOI_BAD_ARGUMENT;

    AOI_PREFETCH(&space->entities[aoi_likely_change(space, MOVE_LOOKAHEAD)]);
    struct aoi_vec from = space->entities[slot].position;
    space->entities[slot].position = position;
    if (world->index->type->move && !world->index->type->move(world->index, slot, from)) {
        space->entities[slot].position = from;
        return AOI_NO_MEMORY;
    }
    note_change(space, slot, 0);
    return AOI_OK;
}

enum aoi_status aoi_set_view(struct aoi_world *world, aoi_handle entity,
                             const struct aoi_view *view)
{
    struct aoi_space *space = &world->space;
    uint32_t slot = aoi_slot_of(world, entity), sight;
    if (!slot)
        return AOI_STALE_HANDLE;
    enum aoi_status status = aoi_views_hold(&space->views, view, &sight);
    if (status != AOI_OK)
        return status;

    uint32_t old_sight = swap_sight(space, slot, sight);
    if (world->index->type->change_view && !world->index->type->change_view(world->index, slot)) {
        aoi_views_drop(&space->views, swap_sight(space, slot, old_sight));
        return AOI_NO_MEMORY;
    }
    aoi_views_drop(&space->views, old_sight);
    note_change(space, slot, AOI_RENEWED);
    return AOI_OK;
}

enum aoi_status aoi_set_mask(struct aoi_world *world, aoi_handle entity, uint32_t categories,
                             uint32_t sees)
{
    uint32_t slot = aoi_slot_of(world, entity);
    if (!slot)
        return AOI_STALE_HANDLE;
    world->space.entities[slot].categories = world->space.categories[slot] = categories;
    world->space.entities[slot].sees = sees;
    note_change(&world->space, slot, AOI_RENEWED);
    return AOI_OK;
}

enum aoi_status aoi_refresh(struct aoi_world *world, aoi_handle entity)
{
    uint32_t slot = aoi_slot_of(world, entity);
    if (!slot)
        return AOI_STALE_HANDLE;
    note_change(&world->space, slot, AOI_RENEWED);
    return AOI_OK;
}
