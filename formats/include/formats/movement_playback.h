/* Steps through a movement log tick by tick. */
#pragma once

#include <formats/movement_rows.h>

struct presence {
    const struct movement *row; /* its latest, which is from an earlier tick while it is held */
    bool arrived;               /* it was absent from the step before */
};

/* One tick that appears in the log. The arrays are in order of id, and last until the next step. */
struct movement_step {
    int64_t tick;
    const struct presence *present;
    size_t present_count;
    const uint32_t *left; /* ids that the step before had and this one lacks */
    size_t left_count;
};

struct movement_playback;

/* A log may have many playbacks, and outlives them. */
struct movement_playback *movement_playback_start(const struct movement_log *log);
void movement_playback_free(struct movement_playback *playback);

/* False after the last tick. */
bool movement_playback_next(struct movement_playback *playback, struct movement_step *step);
