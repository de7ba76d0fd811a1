#include "report.h"

#include <math.h>
#include <string.h>

static const char TUNED_INDEX[] = "grid";
static const double MOST_WAITING_SHARE = 0.1;
static const double MOST_TIME_SCALING = 15, MOST_MEMORY_SCALING = 12;

const char *outcome_text(enum outcome outcome)
{
    static const char *const texts[] = {
        [OUTCOME_OK] = "ok",
        [OUTCOME_TIMED_OUT] = "timed out",
        [OUTCOME_WRONG] = "wrong",
        [OUTCOME_CRASHED] = "crashed",
    };
    return texts[outcome];
}

bool results_are_sound(const struct result *results, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (results[i].outcome == OUTCOME_WRONG || results[i].outcome == OUTCOME_CRASHED)
            return false;
    return true;
}

bool machine_was_busy(const struct result *results, size_t count)
{
    double waited_ms = 0, total_ms = 0;
    for (size_t i = 0; i < count; i++) {
        waited_ms += fmax(0, results[i].total_ms - results[i].cpu_ms);
        total_ms += results[i].total_ms;
    }
    return waited_ms > total_ms * MOST_WAITING_SHARE;
}

/* NULL if no peer finished. */
static const struct result *faster_peer(const struct heat *heat)
{
    const struct result *faster = NULL;
    for (const struct result *peer = heat->results; peer < heat->results + heat->count; peer++)
        if (peer->contender.peer && peer->outcome == OUTCOME_OK &&
            (!faster || peer->median_ms < faster->median_ms))
            faster = peer;
    return faster;
}

/* The faster peer's time over this one's, or 0 where either is missing. */
static double ratio_to_peers(const struct heat *heat, const struct result *result)
{
    const struct result *peer = faster_peer(heat);
    return peer && result->median_ms > 0 ? peer->median_ms / result->median_ms : 0;
}

/* This one's memory over the faster peer's, or 0. */
static double memory_to_peer(const struct heat *heat, const struct result *result)
{
    const struct result *peer = faster_peer(heat);
    return peer && peer->bytes > 0 ? (double)result->bytes / (double)peer->bytes : 0;
}

/* The targets are set for one thread. */
static bool is_judged(const struct result *result)
{
    return strcmp(result->contender.name, TUNED_INDEX) == 0 && result->contender.thread_count == 1;
}

static bool has_target(const struct heat *heat, const struct result *result)
{
    return is_judged(result) && heat->workload->target_ratio > 0 &&
           ratio_to_peers(heat, result) > 0;
}

static json_t *if_measured(const struct result *result, json_t *figure)
{
    if (result->outcome == OUTCOME_OK)
        return figure;
    json_decref(figure);
    return json_null();
}

json_t *result_json(const struct result *result, const char *workload_name)
{
    json_t *json =
        json_pack("{s:s, s:s, s:b, s:s, s:I}", "workload", workload_name, "index",
                  result->contender.name, "peer", result->contender.peer, "outcome",
                  outcome_text(result->outcome), "steps", (json_int_t)result->step_count);
    json_object_set_new(json, "ms", if_measured(result, json_real(result->median_ms)));
    json_object_set_new(json, "ms_p99", if_measured(result, json_real(result->p99_ms)));
    json_object_set_new(json, "ms_total", if_measured(result, json_real(result->total_ms)));
    json_object_set_new(json, "cpu_ms_total", if_measured(result, json_real(result->cpu_ms)));
    json_object_set_new(json, "events", if_measured(result, json_real(result->mean_events)));
    json_object_set_new(json, "bytes",
                        if_measured(result, json_integer((json_int_t)result->bytes)));
    json_object_set_new(json, "instruction_set",
                        if_measured(result, json_string(result->instruction_set)));
    return json;
}

void append_heat_json(const struct heat *heat, json_t *results, json_t *targets)
{
    const struct workload *workload = heat->workload;
    for (size_t i = 0; i < heat->count; i++) {
        const struct result *result = &heat->results[i];
        json_array_append_new(results, result_json(result, workload->name));
        double ratio = ratio_to_peers(heat, result);
        if (!has_target(heat, result))
            continue;
        json_t *target =
            json_pack("{s:s, s:f, s:f, s:b, s:f}", "workload", workload->name, "ratio", ratio,
                      "target", workload->target_ratio, "met", ratio >= workload->target_ratio,
                      "memory_ratio", memory_to_peer(heat, result));
        if (workload->most_memory_ratio > 0)
            json_object_set_new(target, "memory_limit", json_real(workload->most_memory_ratio));
        json_array_append_new(targets, target);
    }
}

void print_result_heading(FILE *stream)
{
    fprintf(stream, "  %-19s %10s %10s %6s %10s %8s", "index", "median ms", "p99 ms", "steps",
            "events", "MB");
}

void print_result(FILE *stream, const struct result *result)
{
    const struct contender *contender = &result->contender;
    char name[64];
    if (contender->peer || (strcmp(contender->name, TUNED_INDEX) == 0 && *result->instruction_set))
        snprintf(name, sizeof name, "%s (%s)", contender->name,
                 contender->peer ? "peer" : result->instruction_set);
    else
        snprintf(name, sizeof name, "%s", contender->name);

    if (result->outcome == OUTCOME_OK)
        fprintf(stream, "  %-19s %10.3f %10.3f %6zu %10.0f %8.2f", name, result->median_ms,
                result->p99_ms, result->step_count, result->mean_events,
                (double)result->bytes / 1e6);
    else
        fprintf(stream, "  %-19s %10s", name, outcome_text(result->outcome));
}

void print_heat(FILE *stream, const struct heat *heat)
{
    const struct workload *workload = heat->workload;
    bool has_peers = heat->results[heat->count - 1].contender.peer;
    fprintf(stream, "\n%s (one step: %s)\n", workload->name, workload->unit);
    print_result_heading(stream);
    fprintf(stream, "%s\n", has_peers ? "  vs faster peer" : "");
    for (size_t i = 0; i < heat->count; i++) {
        const struct result *result = &heat->results[i];
        double ratio = ratio_to_peers(heat, result);
        print_result(stream, result);
        if (ratio > 0)
            fprintf(stream, " %7.2fx", ratio);
        if (has_target(heat, result))
            fprintf(stream, "  target %gx %s", workload->target_ratio,
                    ratio >= workload->target_ratio ? "met" : "MISSED");
        if (has_target(heat, result) && workload->most_memory_ratio > 0)
            fprintf(stream, "; %.2fx its memory, target at most %gx %s",
                    memory_to_peer(heat, result), workload->most_memory_ratio,
                    memory_to_peer(heat, result) <= workload->most_memory_ratio ? "met" : "MISSED");
        fputc('\n', stream);
    }
    if (machine_was_busy(heat->results, heat->count))
        fputs("  " BUSY_MACHINE_WARNING "\n", stream);
    fflush(stream);
}

const struct result *judged_result(const struct heat *heats, size_t count,
                                   const char *workload_name)
{
    for (const struct heat *heat = heats; heat < heats + count; heat++)
        for (size_t i = 0; i < heat->count; i++)
            if (strcmp(heat->workload->name, workload_name) == 0 && is_judged(&heat->results[i]) &&
                heat->results[i].outcome == OUTCOME_OK)
                return &heat->results[i];
    return NULL;
}

struct scaling scaling_of(const struct heat *heats, size_t count)
{
    const struct result *small = judged_result(heats, count, "tick");
    const struct result *large = judged_result(heats, count, "tick-100k");
    if (!small || !large)
        return (struct scaling){0};
    return (struct scaling){large->median_ms / small->median_ms,
                            (double)large->bytes / (double)small->bytes};
}

static bool scales_well(struct scaling scaling)
{
    return scaling.time_ratio <= MOST_TIME_SCALING && scaling.memory_ratio <= MOST_MEMORY_SCALING;
}

void print_scaling(FILE *stream, struct scaling scaling)
{
    if (scaling.time_ratio > 0)
        fprintf(stream,
                "\n%s, tick-100k over tick: %.2fx the time and %.2fx the memory  "
                "target at most %gx and %gx %s\n",
                TUNED_INDEX, scaling.time_ratio, scaling.memory_ratio, MOST_TIME_SCALING,
                MOST_MEMORY_SCALING, scales_well(scaling) ? "met" : "MISSED");
}

json_t *scaling_json(struct scaling scaling)
{
    if (scaling.time_ratio == 0)
        return json_null();
    return json_pack("{s:f, s:f, s:f, s:f, s:b}", "time_ratio", scaling.time_ratio, "time_limit",
                     MOST_TIME_SCALING, "memory_ratio", scaling.memory_ratio, "memory_limit",
                     MOST_MEMORY_SCALING, "met", scales_well(scaling));
}
