/* Movement for the modes `broadcast` and `aoi`: every entity's FullState, encoded once a tick. */
#pragma once

#include "replica_set.h"

enum {
    MAX_FULL_STATE_BYTES = 2 + (1 + MAX_VARINT_BYTES) + 4 * (1 + sizeof(float))
};

/* All the arrays are growable. */
struct full_states {
    uint8_t *fields;    /* scene after scene */
    struct span *spans; /* by slot */
    struct scene_states *scenes;
    uint32_t *stealthy_slots; /* scene after scene */
};

void full_states_encode(struct full_states *states, const struct entities *entities);
void full_states_free(struct full_states *states);

/* Each appends to a growable array. A scene's leave out those who hide from the watcher. */
void full_states_append_known(const struct full_states *states, const struct replica_set *set,
                              uint8_t **out);
void full_states_append_scene(const struct full_states *states, const struct world *world,
                              uint32_t watcher_slot, uint8_t **out);

/* What the entity's state takes in a frame. */
size_t full_state_bytes(const struct entity_state *entity);
