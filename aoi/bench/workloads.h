/* The standard workloads: what each is made of, and the seeded script that plays it. */
#pragma once

#include "script.h"

struct workload {
    const char *name;
    const char *unit;    /* what one timed step is */
    double target_ratio; /* of the faster peer's time to grid's; 0 is no target */
    enum step_kind kind;
    uint32_t step_count;
    bool from_empty; /* each step adds everybody to a new world */

    uint32_t entity_count;
    uint32_t blind_count; /* how many of those have no view */
    struct aoi_vec size;  /* of the map; z is 0 on a flat one */
    uint32_t town_count;  /* if set, entities keep to that many squares... */
    float town_side;      /* ...of this side */
    struct aoi_view view; /* of every watcher */
    float most_radius;    /* if set, each radius is random, from the view's up to this */
    float moving_share;   /* of the watchers, drawn anew for each tick */
    float blind_moving_share;
    float view_change_share; /* of the watchers, in each tick */

    uint32_t operation_count; /* in a step of singles, queries or lists */
    float query_radius;
};

extern const struct workload workloads[];
extern const size_t workload_count;

/* The same kind of work, made small enough for brute force to check it quickly. */
struct workload workload_in_miniature(const struct workload *workload);

/* The caller destroys it. */
struct script *workload_script(const struct workload *workload, uint64_t seed);
