/* The standard workloads: what each is made of, and the seeded script that plays it. */
#pragma once

#include "script.h"

/* What happens now and then in a workload of ticks, with 20 ordinary ones after each time. */
enum upheaval {
    UPHEAVAL_NONE,
    UPHEAVAL_JUMP,      /* everybody jumps somewhere else */
    UPHEAVAL_GATHERING, /* some jump into one small square, and a tick later back out */
};

/* A cliff is an ordinary use that could cost far more than its like. These limits are grid's. */
struct cliff_limits {
    const char *baseline; /* the workload whose time this one's is held to... */
    double time_ratio;    /* ...at most this many times over */
    double memory_ratio;  /* of what it holds at the end, to what it held after the warm-up */
};

enum {
    TICKS_TO_AN_UPHEAVAL = 22
};

struct workload {
    const char *name;
    const char *unit;         /* what one timed step is */
    double target_ratio;      /* of the faster peer's time to grid's; 0 is no target */
    double most_memory_ratio; /* of grid's memory to that peer's; 0 is no target */
    struct cliff_limits cliff;
    enum step_kind kind;
    uint32_t step_count;
    bool is_cliff;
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
    float stride;            /* how far a mover goes in a tick; 0 is the usual 0.5 */
    float jumping_share;     /* of the movers, who jump instead */

    uint32_t parked_count; /* of the blind, who stand on one far spot */
    uint32_t giant_count;  /* of the watchers, who have a plain circle... */
    float giant_radius;    /* ...of this radius */
    enum upheaval upheaval;
    float gathering_share;

    uint32_t operation_count; /* in a step of singles, queries or lists */
    float query_radius;
};

extern const struct workload workloads[];
extern const size_t workload_count;

/* The same kind of work, made small enough for brute force to check it quickly. */
struct workload workload_in_miniature(const struct workload *workload);

/* The caller destroys it. */
struct script *workload_script(const struct workload *workload, uint64_t seed);
