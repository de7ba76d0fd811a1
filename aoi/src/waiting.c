/* The queue of watchers that updates on a budget have put off, longest wait first. */
#include "levels.h"
#include "world.h"

bool aoi_queue_reserve(struct aoi_world *world)
{
    if (!AOI_RESERVE(&world->space.allocator, world->turns, world->space.slot_count))
        return false;
    if (world->waiting_count == 0)
        world->turns[0] = (struct aoi_turn){0};
    return true;
}

static void join(struct aoi_world *world, uint32_t slot)
{
    if (world->space.marks[slot] & AOI_WAITING)
        return;
    uint32_t last = world->turns[0].previous;
    world->turns[slot] = (struct aoi_turn){.previous = last};
    world->turns[last].next = world->turns[0].previous = slot;
    world->space.marks[slot] |= AOI_WAITING;
    world->waiting_count++;
}

void aoi_queue_leave(struct aoi_world *world, uint32_t slot)
{
    if (!(world->space.marks[slot] & AOI_WAITING))
        return;
    struct aoi_turn turn = world->turns[slot];
    world->turns[turn.previous].next = turn.next;
    world->turns[turn.next].previous = turn.previous;
    world->space.marks[slot] ^= AOI_WAITING;
    world->waiting_count--;
}

void aoi_queue_outdated(struct aoi_world *world)
{
    const struct aoi_space *space = &world->space;
    for (size_t i = 0; i < world->pairs.count; i++) {
        uint32_t a = aoi_pair_lower(world->pairs.keys[i]);
        uint32_t b = aoi_pair_higher(world->pairs.keys[i]);
        if (!aoi_is_alive(space, a) || !aoi_is_alive(space, b))
            continue;
        uint32_t outdated = aoi_levels_outdated(space, a, b);
        if (outdated & AOI_INTEREST_MASK)
            join(world, a);
        if (outdated & AOI_OBSERVER_MASK)
            join(world, b);
    }
}

void aoi_queue_everyone(struct aoi_world *world)
{
    const struct aoi_space *space = &world->space;
    for (uint32_t slot = 1; slot < space->slot_count; slot++)
        if ((space->marks[slot] & (AOI_ALIVE | AOI_WAITING)) == AOI_ALIVE &&
            (aoi_watches(space, slot) ||
             aoi_links_interest_count(&space->entities[slot].links) > 0))
            join(world, slot);
}
