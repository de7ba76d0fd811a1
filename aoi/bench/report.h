/* Results as a table for people and as JSON. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include "race.h"
#include "workloads.h"

/* Every contender's result on one workload. */
struct heat {
    const struct workload *workload;
    struct result *results;
    size_t count;
};

const char *outcome_text(enum outcome outcome);

/* A time-out is a finding. A wrong answer or a crash fails the run. */
bool results_are_sound(const struct result *results, size_t count);

/* Whether the contenders waited for a processor for much of their time. That distorts ratios: a
 * short step often fits between two interruptions, and a long one never does. */
bool machine_was_busy(const struct result *results, size_t count);

#define BUSY_MACHINE_WARNING "The machine was busy, so these times and their ratios are unreliable."

json_t *result_json(const struct result *result, const char *workload_name);

/* The columns that `run` and `trace` share. Neither ends the line. */
void print_result_heading(FILE *stream);
void print_result(FILE *stream, const struct result *result);

void print_heat(FILE *stream, const struct heat *heat);

/* Appends to two arrays: each result, and how the default index did against its target. */
void append_heat_json(const struct heat *heat, json_t *results, json_t *targets);

/* The default index's result on one thread, or NULL if it didn't finish that workload. */
const struct result *judged_result(const struct heat *heats, size_t count,
                                   const char *workload_name);

/* How the default index's cost grew from `tick` to `tick-100k`, which has ten times the entities.
 */
struct scaling {
    double time_ratio, memory_ratio; /* both 0 unless it finished both workloads */
};

struct scaling scaling_of(const struct heat *heats, size_t count);
void print_scaling(FILE *stream, struct scaling scaling);
json_t *scaling_json(struct scaling scaling);
