/* Compares each client's mirror with the truth, and watches what a budget costs it. */
#pragma once

#include "snapshot.h"
#include "viewer.h"

/* Set `study`, `mode` and `outcome`, and zero the rest. */
struct accuracy {
    const struct study *study;
    const struct mode *mode;
    struct outcome *outcome;
    uint64_t mirror_ticks, visible_sum; /* while measuring */
    uint32_t first_tick, longest_lapse_ticks;
    struct lapse_mark {
        uint32_t mark, since_tick;
    } * lapse_of_id; /* growable scratch, for one client at a time */
    uint32_t mark;   /* of that client's entries */
};

/* After every tick. Errors count only while measuring; budgets always do. */
void accuracy_read(struct accuracy *accuracy, struct viewer **viewers, const struct snapshot *truth,
                   bool is_measuring);

/* Completes the outcome, and frees the scratch. */
void accuracy_finish(struct accuracy *accuracy);
