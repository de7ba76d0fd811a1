/* Takes turns out of a way, since each is a correction that every observer is sent. It goes over
 * the way once from each end, which draws each turn in toward the corner that causes it. */
#pragma once

#include "portals.h"

struct smoothing_style {
    float cells_per_step; /* what checking a line counts for */
    float finest_share;   /* of the points that a leg passes: a turn is not moved by fewer */
};

extern const struct smoothing_style QUICK_SMOOTHING, VERSION_1_SMOOTHING;

/* Starts zeroed. */
struct smoothing {
    struct vec2 *points; /* growable: the way, before smoothing_begin() and once it is done */

    const struct ground *ground;
    struct trip trip;
    struct smoothing_style style;
    struct vec2 *kept; /* by this pass so far */
    float place;       /* among the points: 2.5 is halfway from the third to the fourth */
    uint32_t passes_left;
};

void smoothing_begin(struct smoothing *smoothing, const struct ground *ground, struct trip trip,
                     struct smoothing_style style);

/* Works until it is done, and says so, or until `steps` reaches the limit. */
bool smoothing_continue(struct smoothing *smoothing, uint32_t *steps, uint32_t step_limit);

void smoothing_free(struct smoothing *smoothing);
