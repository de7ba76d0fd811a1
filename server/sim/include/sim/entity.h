/* Finding an entity, and changing one that is in its scene. lifecycle.h makes and ends them. */
#pragma once

#include <sim/types.h>

/* Each gives NULL when there is none. The one that they find may be absent. */
struct entity *entity_find(const struct sim *sim, uint32_t id);
struct entity *entity_find_label(const struct sim *sim, const char *label);

/* The position must be free ground. It does not end a walk: see movement.h. */
void entity_set_position(struct entity *entity, struct vec2 position);

/* An entity enters each scene seeing nothing. */
void entity_set_view(struct entity *entity, struct view_radii view);

bool entity_has_observer(const struct entity *entity);

/* Whether the `seen` hook is called for it. */
void entity_want_seen(struct entity *entity, bool is_wanted);

/* Sets bits of `state.dirty` for this tick. Does nothing to one that is absent. */
void entity_mark_dirty(struct entity *entity, unsigned bits);

/* For the engine. */
static inline void entity_list_as_changed(struct entity *entity)
{
    uint32_t tick = sim_of(entity)->tick;
    if (entity->listed_tick == tick)
        return;
    entity->listed_tick = tick;
    arrput(entity->scene->changed_slots, entity->state.slot);
}

static inline void entity_show_to_sync(struct entity *entity)
{
    uint32_t slot = entity->state.slot;
    if (slot == NO_SLOT)
        return;
    sim_of(entity)->notable_slots[slot / WORD_BITS] |= UINT64_C(1) << slot % WORD_BITS;
    entity_list_as_changed(entity);
}

/* Call it with any other change to `state`, so that sync and the saves notice. */
static inline void entity_mark_changed(struct entity *entity)
{
    entity_show_to_sync(entity);
    entity->changed_tick = sim_of(entity)->tick;
}

static inline bool entity_is_present(const struct entity *entity)
{
    return entity->state.slot != NO_SLOT;
}

/* Nobody has seen it where it is. */
static inline bool entity_is_new(const struct entity *entity)
{
    return entity->entered_tick == sim_of(entity)->tick;
}

static inline const struct ground *ground_under(const struct entity *entity)
{
    return entity->scene->template->ground;
}

static inline float entity_distance_m(const struct entity *a, const struct entity *b)
{
    return vec2_distance(a->state.position, b->state.position);
}
