/* Judges a baseline against the truth, and chooses the one that replaces it. */
#pragma once

#include "config.h"

/* One entity at one level in one tick. */
struct baseline_query {
    const struct sync_config *config;
    const struct entity_state *entity;
    uint32_t track;
    uint32_t tick;
    bool steering; /* it changed its heading lately, and so will again */
};

struct correction {
    struct motion motion;
    bool is_turn;
    struct turn turn;
};

/* The truth, as near as a baseline gets. `held` may be NULL. */
struct motion baseline_of_truth(const struct baseline_query *query, const struct motion *held);

/* `slack` multiplies the level's tolerance. */
bool baseline_is_good(const struct baseline_query *query, const struct motion *held, float slack);

/* For how many more ticks, up to `most_ticks`, a baseline is sure to stay good if the entity takes
 * only steady strides. */
uint32_t baseline_safe_ticks(const struct baseline_query *query, const struct motion *held,
                             float slack, uint32_t most_ticks);

/* `nearer` is the next nearer level's baseline, or NULL. */
struct correction baseline_correct(const struct baseline_query *query, const struct motion *held,
                                   const struct motion *nearer);
