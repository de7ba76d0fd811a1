/* Times several contenders on one script, and checks that they find the same things.
 *
 * Each runs in a process of its own, so that one which is too slow can be stopped mid-step and
 * none inherits another's heap. They take turns, never running at once, so that a busy spell on
 * the machine falls on all of them. */
#pragma once

#include "script.h"

enum outcome {
    OUTCOME_OK,
    OUTCOME_TIMED_OUT,
    OUTCOME_WRONG,
    OUTCOME_CRASHED,
};

struct race_rules {
    double budget_s; /* for each contender; see `stops_each_alone` */
    /* Without this, all time the same steps: as many as fit the budget on average. With it, each
     * goes on until it has spent its own. */
    bool stops_each_alone;
    bool uses_cpu_time; /* for the median and p99, in place of the time on the clock */
    uint32_t timeout_s; /* one that spends this long on a single step is stopped */
    const char *label;  /* of the progress lines; NULL for none */
};

/* The figures are of the timed steps, and are 0 unless the outcome is OUTCOME_OK. */
struct result {
    struct contender contender;
    enum outcome outcome;
    size_t step_count;
    double median_ms, p99_ms, total_ms;
    double cpu_ms; /* of the same steps, on every thread */
    double mean_events;
    size_t bytes;      /* held after the last step */
    size_t warm_bytes; /* held before the first; 0 for a peer */
    char instruction_set[16];
};

/* Fills in each of the `results` from its `contender`, skipping those whose outcome is already
 * bad. A contender is wrong if it disagrees on a step with the first one that played that step.
 * The script itself is not advanced. */
void race(struct script *script, const struct race_rules *rules, struct result *results,
          size_t count);
