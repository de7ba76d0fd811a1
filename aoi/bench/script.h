/* A fixed sequence of steps, made one at a time: a seeded workload, or a user's movement log. */
#pragma once

#include "contender.h"

struct script {
    struct arena arena;
    size_t step_count;
    size_t warm_up_count;  /* the first steps, which are played and checked but not timed */
    bool needs_every_step; /* its last step is the point of it, so no budget may cut it short */

    /* The step's arrays last until the next call. */
    struct step (*next)(struct script *script);
    void (*destroy)(struct script *script);
};
