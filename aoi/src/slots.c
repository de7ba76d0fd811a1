/* The slots that entities live in: making them, reusing them, and giving up those at the end when
 * a world has shrunk. Which slot an entity gets depends on the calls alone, and never on the index
 * or the allocator, because the order of events follows the slots. Recordings rely on that
 * order, so the rule must never change: a newcomer gets the slot that was freed last. */
#include "world.h"

#define MIN_SLOTS 8

/* Slots are reviewed once this share of them has been freed, if under this share is in use. */
#define SHRINK_RATIO 4
#define FEWEST_TO_SHRINK 64

/* A slot this old is never given up, or all that came after it would start nearly worn out. */
#define OLD_GENERATION (UINT32_MAX / 2)

static uint32_t generation_of(const struct aoi_space *space, uint32_t slot)
{
    return (uint32_t)(space->entities[slot].label.handle >> 32);
}

static aoi_handle handle_from(uint32_t generation, uint32_t slot)
{
    return (aoi_handle)generation << 32 | slot;
}

/* The list of changes grows last and shrinks first, so its room is never more than the others'. */
static bool resize_slots(struct aoi_space *space, size_t count)
{
    const struct aoi_allocator *allocator = &space->allocator;
    return (count > AOI_CAPACITY(space->changed) || AOI_RESIZE(allocator, space->changed, count)) &&
           AOI_RESIZE(allocator, space->entities, count) &&
           AOI_RESIZE(allocator, space->labels, count) &&
           AOI_RESIZE(allocator, space->categories, count) &&
           AOI_RESIZE(allocator, space->marks, count) &&
           AOI_RESIZE(allocator, space->changed, count);
}

bool aoi_expect_entities(struct aoi_world *world, uint32_t count)
{
    struct aoi_space *space = &world->space;
    if (!resize_slots(space, (size_t)count + 1) || !aoi_link_pool_expect(&world->link_pool, count))
        return false;
    aoi_touch_pages(space->entities + 1, count * sizeof *space->entities);
    aoi_touch_pages(space->labels + 1, count * sizeof *space->labels);
    return true;
}

/* All that a slot will ever need is reserved here, so that noting a change cannot fail. */
enum aoi_status aoi_make_free_slot(struct aoi_world *world)
{
    struct aoi_space *space = &world->space;
    uint32_t slot = space->slot_count;
    if (slot == AOI_MAX_SLOTS)
        return AOI_LIMIT_REACHED;
    if (slot >= AOI_CAPACITY(space->changed) && !resize_slots(space, slot + slot / 2 + MIN_SLOTS))
        return AOI_NO_MEMORY;

    space->entities[slot] = (struct aoi_entity){
        .label.handle = handle_from(world->first_generation, slot), .links = aoi_links_none()};
    space->marks[slot] = 0;
    world->first_free_slot = space->slot_count++;
    return AOI_OK;
}

/* A slot that has used up its generations retires, so that no handle ever comes back. */
static void list_as_free(struct aoi_world *world, uint32_t slot)
{
    if (generation_of(&world->space, slot) == 0)
        return;
    world->space.entities[slot].label.user = world->first_free_slot;
    world->first_free_slot = slot;
}

void aoi_free_slot(struct aoi_world *world, uint32_t slot)
{
    world->space.entities[slot].label.handle += handle_from(1, 0);
    list_as_free(world, slot);
    world->freed_count++;
}

static bool can_give_up(const struct aoi_space *space, uint32_t slot)
{
    uint32_t generation = generation_of(space, slot);
    return slot > space->expected_count && !aoi_is_alive(space, slot) && generation > 0 &&
           generation < OLD_GENERATION;
}

void aoi_shrink_slots(struct aoi_world *world)
{
    struct aoi_space *space = &world->space;
    uint32_t share = space->slot_count / SHRINK_RATIO;
    bool has_emptied = space->alive_count == 0 && world->freed_count > 0;
    if (space->alive_count >= share || space->slot_count < FEWEST_TO_SHRINK ||
        space->slot_count <= space->expected_count + 1 ||
        (world->freed_count < share && !has_emptied))
        return;

    world->freed_count = 0;
    while (can_give_up(space, space->slot_count - 1)) {
        uint32_t slot = --space->slot_count;
        aoi_links_free(&space->entities[slot].links, &world->link_pool);
        if (generation_of(space, slot) > world->first_generation)
            world->first_generation = generation_of(space, slot);
    }
    /* Newcomers take the lowest slots, so that the highest fall free in time. */
    world->first_free_slot = 0;
    for (uint32_t slot = space->slot_count - 1; slot > 0; slot--)
        if (!aoi_is_alive(space, slot))
            list_as_free(world, slot);

    space->last_changed_count = 0;
    if (space->slot_count < AOI_CAPACITY(space->entities) / 2) {
        resize_slots(space, space->slot_count);
        if (world->turns)
            AOI_RESIZE(&space->allocator, world->turns, space->slot_count);
    }
}
