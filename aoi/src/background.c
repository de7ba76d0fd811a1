/* The background world. The caller writes to entries, a start copies the changed ones into orders,
 * and the thread carries those out. The two never touch the same memory at once. */
#include <aoi/background.h>

#include <string.h>

#include "workers.h"
#include "world.h"

/* Half of the world's limit, since that also counts the removed until an update succeeds. */
#define MAX_ENTRIES (1u << (AOI_SLOT_BITS - 1))

/* In the order in which they are carried out. */
enum change {
    ADD = 1 << 0,
    MOVE = 1 << 1,
    SET_VIEW = 1 << 2,
    SET_MASK = 1 << 3,
    REFRESH = 1 << 4,
    REMOVE = 1 << 5,
};

/* An entity as the caller wants it to be. */
struct entry {
    uint32_t slot, generation; /* the two halves of its ticket */
    uint32_t changes;          /* that no start has taken */
    uint32_t next;             /* among the changed, or among the free */
    bool is_alive, has_view;
    struct aoi_vec position;
    struct aoi_view view;
    uint32_t categories, sees;
    uint64_t user;
};

struct resident {
    uint32_t generation;
    aoi_handle handle;
};

enum phase {
    IDLE,
    STARTED,
    LENDING,
};

struct aoi_background {
    struct aoi_allocator allocator;
    uint32_t dimensions;
    struct aoi_workers *workers;
    enum phase phase;
    struct entry *entries; /* by slot. Slot 0 names nothing, and heads the list of the changed. */
    uint32_t entry_count, first_free, last_changed, changed_count;

    /* From a start until its finish, these are the thread's. */
    struct aoi_world *world;
    struct entry *orders;
    size_t order_count;
    struct resident *residents; /* by slot */
    uint32_t resident_count;
    enum aoi_status outcome;
};

enum aoi_status aoi_background_create(const struct aoi_options *options,
                                      struct aoi_background **background)
{
    struct aoi_world *world;
    enum aoi_status status = background ? aoi_create(options, &world) : AOI_BAD_ARGUMENT;
    if (status != AOI_OK)
        return status;
    struct aoi_background *self = aoi_allocate(&world->space.allocator, sizeof *self);
    if (!self) {
        aoi_destroy(world);
        return AOI_NO_MEMORY;
    }
    *self = (struct aoi_background){.allocator = world->space.allocator,
                                    .dimensions = world->space.dimensions,
                                    .entry_count = 1,
                                    .world = world};
    self->entries = aoi_allocate(&self->allocator, sizeof *self->entries);
    self->workers = self->entries ? aoi_workers_start(&self->allocator, 2) : NULL;
    if (!self->workers) {
        aoi_background_destroy(self);
        return AOI_NO_MEMORY;
    }
    *background = self;
    return AOI_OK;
}

void aoi_background_destroy(struct aoi_background *background)
{
    if (!background)
        return;
    struct aoi_allocator allocator = background->allocator;
    aoi_workers_stop(background->workers, &allocator);
    aoi_destroy(background->world);
    aoi_free(&allocator, background->entries);
    aoi_free(&allocator, background->orders);
    aoi_free(&allocator, background->residents);
    aoi_free(&allocator, background);
}

/* ---- The caller's side ---- */

static struct entry *entry_of(const struct aoi_background *self, struct aoi_ticket ticket)
{
    uint32_t slot = (uint32_t)ticket.number;
    struct entry *entry = &self->entries[slot < self->entry_count ? slot : 0];
    return entry->is_alive && entry->generation == ticket.number >> 32 ? entry : NULL;
}

static bool is_position(const struct aoi_background *self, struct aoi_vec position)
{
    return aoi_vec_is_finite(aoi_flatten(position, self->dimensions));
}

static bool is_view(const struct aoi_background *self, const struct aoi_view *view)
{
    struct aoi_sight sight;
    return !view || aoi_sight_from_view(view, self->dimensions, &sight);
}

static void keep_view(struct entry *entry, const struct aoi_view *view)
{
    entry->has_view = view != NULL;
    if (view)
        entry->view = *view;
}

static enum aoi_status note(struct aoi_background *self, struct entry *entry, enum change change)
{
    if (!entry->changes) {
        self->entries[self->last_changed].next = entry->slot;
        self->last_changed = entry->slot;
        self->changed_count++;
    }
    entry->changes |= change;
    return AOI_OK;
}

enum aoi_status aoi_background_add(struct aoi_background *background, struct aoi_vec position,
                                   const struct aoi_view *view, uint64_t user,
                                   struct aoi_ticket *ticket)
{
    if (!ticket || !is_position(background, position) || !is_view(background, view))
        return AOI_BAD_ARGUMENT;
    if (!background->first_free) {
        if (background->entry_count == MAX_ENTRIES)
            return AOI_LIMIT_REACHED;
        if (!AOI_RESERVE(&background->allocator, background->entries, background->entry_count + 1))
            return AOI_NO_MEMORY;
        background->first_free = background->entry_count++;
        background->entries[background->first_free] = (struct entry){0};
    }
    uint32_t slot = background->first_free;
    struct entry *entry = &background->entries[slot];
    background->first_free = entry->next;
    *entry = (struct entry){.slot = slot,
                            .generation = entry->generation + 1,
                            .is_alive = true,
                            .position = position,
                            .user = user};
    keep_view(entry, view);
    ticket->number = (uint64_t)entry->generation << 32 | slot;
    return note(background, entry, ADD);
}

enum aoi_status aoi_background_remove(struct aoi_background *background, struct aoi_ticket entity)
{
    struct entry *entry = entry_of(background, entity);
    if (!entry)
        return AOI_STALE_HANDLE;
    entry->is_alive = false;
    return note(background, entry, REMOVE);
}

enum aoi_status aoi_background_move(struct aoi_background *background, struct aoi_ticket entity,
                                    struct aoi_vec position)
{
    struct entry *entry = entry_of(background, entity);
    if (!entry || !is_position(background, position))
        return entry ? AOI_BAD_ARGUMENT : AOI_STALE_HANDLE;
    entry->position = position;
    return note(background, entry, MOVE);
}

enum aoi_status aoi_background_set_view(struct aoi_background *background, struct aoi_ticket entity,
                                        const struct aoi_view *view)
{
    struct entry *entry = entry_of(background, entity);
    if (!entry || !is_view(background, view))
        return entry ? AOI_BAD_ARGUMENT : AOI_STALE_HANDLE;
    keep_view(entry, view);
    return note(background, entry, SET_VIEW);
}

enum aoi_status aoi_background_set_mask(struct aoi_background *background, struct aoi_ticket entity,
                                        uint32_t categories, uint32_t sees)
{
    struct entry *entry = entry_of(background, entity);
    if (!entry)
        return AOI_STALE_HANDLE;
    entry->categories = categories;
    entry->sees = sees;
    return note(background, entry, SET_MASK);
}

enum aoi_status aoi_background_refresh(struct aoi_background *background, struct aoi_ticket entity)
{
    struct entry *entry = entry_of(background, entity);
    return entry ? note(background, entry, REFRESH) : AOI_STALE_HANDLE;
}

/* ---- The thread's side ---- */

static enum aoi_status make_change(struct aoi_background *self, const struct entry *order,
                                   enum change change)
{
    struct resident *resident = &self->residents[order->slot];
    const struct aoi_view *view = order->has_view ? &order->view : NULL;
    switch (change) {
    case ADD:
        *resident = (struct resident){.generation = order->generation};
        return aoi_add(self->world, order->position, view, order->user, &resident->handle);
    case MOVE:
        return aoi_move(self->world, resident->handle, order->position);
    case SET_VIEW:
        return aoi_set_view(self->world, resident->handle, view);
    case SET_MASK:
        return aoi_set_mask(self->world, resident->handle, order->categories, order->sees);
    case REFRESH:
        return aoi_refresh(self->world, resident->handle);
    default:
        resident->generation = 0;
        return aoi_remove(self->world, resident->handle);
    }
}

/* Ticks off each change as it is made, so that an order which fails can be taken up again. */
static enum aoi_status carry_out(struct aoi_background *self, struct entry *order)
{
    for (uint32_t change = ADD; order->changes; change <<= 1) {
        enum aoi_status status =
            order->changes & change ? make_change(self, order, change) : AOI_OK;
        if (status != AOI_OK)
            return status;
        order->changes &= ~change;
    }
    return AOI_OK;
}

/* Workers split a job into a share for each thread, the caller's included. This one is not for
 * splitting, so the second share is empty. */
static void update(void *context, uint32_t share)
{
    struct aoi_background *self = context;
    if (share > 0)
        return;
    for (size_t done = 0; done < self->order_count; done++) {
        self->outcome = carry_out(self, &self->orders[done]);
        if (self->outcome != AOI_OK) {
            self->order_count -= done;
            memmove(self->orders, self->orders + done, self->order_count * sizeof *self->orders);
            return;
        }
    }
    self->order_count = 0;
    self->outcome = aoi_update(self->world);
}

/* ---- Handing over ---- */

/* A slot that has used up its generations retires, so that no ticket ever comes back. */
static void take_changes(struct aoi_background *self, struct entry *entry)
{
    self->orders[self->order_count++] = *entry;
    entry->changes = 0;
    if (!entry->is_alive && entry->generation != UINT32_MAX) {
        entry->next = self->first_free;
        self->first_free = entry->slot;
    }
}

enum aoi_status aoi_background_start(struct aoi_background *background)
{
    struct aoi_background *self = background;
    if (self->phase == STARTED)
        return AOI_BAD_ARGUMENT;
    if (!AOI_RESERVE(&self->allocator, self->orders, self->order_count + self->changed_count) ||
        !AOI_RESERVE(&self->allocator, self->residents, self->entry_count))
        return AOI_NO_MEMORY;

    while (self->resident_count < self->entry_count)
        self->residents[self->resident_count++] = (struct resident){0};
    for (uint32_t slot = self->entries[0].next; self->changed_count > 0; self->changed_count--) {
        struct entry *entry = &self->entries[slot];
        slot = entry->next;
        take_changes(self, entry);
    }
    self->last_changed = 0;
    self->phase = STARTED;
    aoi_workers_post(self->workers, update, self);
    return AOI_OK;
}

bool aoi_background_is_busy(struct aoi_background *background)
{
    return background->phase == STARTED && aoi_workers_are_busy(background->workers);
}

enum aoi_status aoi_background_finish(struct aoi_background *background,
                                      const struct aoi_world **world)
{
    if (!world || background->phase != STARTED)
        return AOI_BAD_ARGUMENT;
    aoi_workers_finish(background->workers);
    background->phase = background->outcome == AOI_OK ? LENDING : IDLE;
    *world = background->phase == LENDING ? background->world : NULL;
    return background->outcome;
}

aoi_handle aoi_background_handle(const struct aoi_background *background, struct aoi_ticket entity)
{
    uint32_t slot = (uint32_t)entity.number, generation = (uint32_t)(entity.number >> 32);
    if (background->phase != LENDING || slot >= background->resident_count || generation == 0)
        return 0;
    const struct resident *resident = &background->residents[slot];
    return resident->generation == generation ? resident->handle : 0;
}
