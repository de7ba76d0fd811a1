#include "cliffs.h"

struct verdict {
    const char *measure; /* NULL if there is nothing to judge */
    double ratio, limit;
};

static struct verdict judge(const struct heat *heats, size_t count, const struct workload *workload)
{
    const struct cliff_limits *limits = &workload->cliff;
    const struct result *own = judged_result(heats, count, workload->name);
    if (own && limits->memory_ratio > 0)
        return (struct verdict){"memory", (double)own->bytes / (double)own->warm_bytes,
                                limits->memory_ratio};
    const struct result *baseline =
        limits->baseline ? judged_result(heats, count, limits->baseline) : NULL;
    if (own && baseline)
        return (struct verdict){"time", own->median_ms / baseline->median_ms, limits->time_ratio};
    return (struct verdict){0};
}

void print_cliffs(FILE *stream, const struct heat *heats, size_t count)
{
    const char *gap = "\n";
    for (const struct heat *heat = heats; heat < heats + count; heat++) {
        const struct workload *workload = heat->workload;
        struct verdict verdict = judge(heats, count, workload);
        if (!verdict.measure)
            continue;
        fprintf(stream, "%s%s: %.2fx the %s of %s  target at most %gx %s\n", gap, workload->name,
                verdict.ratio, verdict.measure,
                workload->cliff.baseline ? workload->cliff.baseline : "before", verdict.limit,
                verdict.ratio <= verdict.limit ? "met" : "MISSED");
        gap = "";
    }
}

json_t *cliffs_json(const struct heat *heats, size_t count)
{
    json_t *cliffs = json_array();
    for (const struct heat *heat = heats; heat < heats + count; heat++) {
        struct verdict verdict = judge(heats, count, heat->workload);
        if (verdict.measure)
            json_array_append_new(
                cliffs, json_pack("{s:s, s:s, s:f, s:f, s:b}", "workload", heat->workload->name,
                                  "measure", verdict.measure, "ratio", verdict.ratio, "limit",
                                  verdict.limit, "met", verdict.ratio <= verdict.limit));
    }
    return cliffs;
}
