/* A world's insides, shared by the files of the core. */
#pragma once

#include "index/index.h"
#include "link_pool.h"
#include "view_stats.h"

/* A place in the queue of waiting watchers: a ring through slot 0. */
struct aoi_turn {
    uint32_t previous, next;
};

struct aoi_world {
    struct aoi_space space;
    struct aoi_index *index;
    uint32_t first_free_slot;
    uint32_t first_generation; /* of a new slot: above every handle to a slot that was given up */
    bool shrinks_to_fit;
    uint32_t freed_count;   /* of slots, since they were last reviewed */
    uint32_t removed_count; /* since the last update */
    struct aoi_link_pool link_pool;

    struct aoi_pairs pairs;
    struct aoi_event *events;
    size_t event_count;
    size_t most_pairs; /* in any update since the buffers were reviewed */
    uint32_t updates_since_review;

    struct aoi_turn *turns; /* by slot; NULL until an update has had a budget */
    size_t waiting_count;
};

/* 0 if the handle names no living entity. */
static inline uint32_t aoi_slot_of(const struct aoi_world *world, aoi_handle handle)
{
    const struct aoi_space *space = &world->space;
    uint32_t slot = (uint32_t)handle;
    bool is_valid = slot < space->slot_count && aoi_is_alive(space, slot) &&
                    space->entities[slot].label.handle == handle;
    return is_valid ? slot : 0;
}

/* slots.c */
bool aoi_expect_entities(struct aoi_world *world, uint32_t count);
/* Only while none is free. */
enum aoi_status aoi_make_free_slot(struct aoi_world *world);
/* The entity must have no links left. */
void aoi_free_slot(struct aoi_world *world, uint32_t slot);
/* Only when no change is listed. */
void aoi_shrink_slots(struct aoi_world *world);

/* events.c. Brings the links of the ordered pairs up to date, and writes the events. With
 * `spare_waiting`, marked watchers keep their levels. On failure the links are as they were. */
bool aoi_apply_pairs(struct aoi_world *world, bool spare_waiting);

/* lone_change.c. Does what finding, ordering and applying the pairs would. False if that is not
 * quicker, or if memory ran out; the links are then as they were. */
bool aoi_apply_lone_change(struct aoi_world *world);

/* waiting.c */
bool aoi_queue_reserve(struct aoi_world *world);
void aoi_queue_leave(struct aoi_world *world, uint32_t slot);
/* Queues the watchers that the world's ordered pairs would give an event. */
void aoi_queue_outdated(struct aoi_world *world);
/* Queues all who see, or may still have interests. */
void aoi_queue_everyone(struct aoi_world *world);
