/* Movement for the modes `broadcast` and `aoi`: every entity's FullState, encoded once a tick. */
#pragma once

#include "roster.h"

/* All the arrays are growable. */
struct full_states {
    uint8_t *fields;    /* scene after scene */
    struct span *spans; /* by slot */
    struct span *scene_spans;
};

void full_states_encode(struct full_states *states, const struct world *world);
void full_states_free(struct full_states *states);

/* Each appends to a growable array. */
void full_states_append_known(const struct full_states *states, const struct roster *roster,
                              uint8_t **out);
void full_states_append_scene(const struct full_states *states, uint32_t scene_index,
                              uint8_t **out);

/* Of one entity's state in a frame, from a sample of the world as it is now. */
double full_states_mean_bytes(const struct world *world);
