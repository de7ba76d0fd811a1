/* A seeded run of random changes, made to the oracle and to several worlds side by side. */
#pragma once

#include "meter.h"
#include "oracle.h"
#include "situations.h"

#define TRIAL_MAX_WORLDS 24

enum pace {
    BATCHED,
    AFTER_EACH_CHANGE,
    ON_A_BUDGET, /* with a whole update now and then */
    PACE_COUNT,
};

struct trial_plan {
    uint64_t seed;
    const struct terrain *terrain;
    const struct view_mix *view_mix;
    enum pace pace;
    size_t population, round_count;
    const char *index;        /* NULL for every index; grid plays on both its paths */
    size_t request_to_refuse; /* of each world's allocator; the call is then made again */
};

/* Gives how many allocations the first world asked for. */
size_t trial_run(const struct trial_plan *plan);

/* ---- Shared by trial.c and trial_checks.c ---- */

struct trial_world {
    const char *name;
    struct aoi_world *world;
    struct meter meter;
};

struct trial {
    const struct trial_plan *plan;
    struct rng rng;
    struct rng check_rng; /* apart, so that an extra check doesn't change the run */
    struct aoi_view usual_view;
    struct oracle oracle;
    struct trial_world worlds[TRIAL_MAX_WORLDS];
    size_t world_count;
    size_t calls_waited[ORACLE_CAPACITY];
};

/* Each of these fails the test, naming the plan, if a world and the oracle disagree. */

/* Also brings the oracle up to date. `budget` is SIZE_MAX for a whole update. */
void trial_check_events(struct trial *trial, size_t budget, size_t waiting);
void trial_check_lists(const struct trial *trial, const struct trial_world *world, size_t id);
void trial_check_queries(struct trial *trial, const struct trial_world *world);
