/* aoi_bench run: checks each contender against brute force, then times it. */
#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/log.h>

#include "chart.h"
#include "cliffs.h"
#include "commands.h"
#include "library.h"
#include "trials.h"

struct settings {
    const char *workloads;
    uint64_t seed;
    const char *svg_path;
    struct trials trials;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {
        .workloads = "all",
        .seed = 1,
        .trials = {.indexes = "all", .thread_count = 1, .rules = {.budget_s = 1, .timeout_s = 5}},
    };
    const struct cli_option options[] = {
        {"workload", "NAME,...", "The workloads to time", .text = &settings.workloads},
        {"peers", NULL, "Also time nanoflann and Boost's R-tree", .flag = &settings.trials.peers},
        {"seed", "N", "Seeds the input", .seed = &settings.seed},
        TRIALS_CLI_OPTIONS(settings.trials),
        {"svg", "FILE", "Draw the times as a chart", .text = &settings.svg_path, .is_output = true},
    };
    const struct cli_command command = {
        .usage = "aoi_bench run [options]",
        .summary = "Times indexes on the standard workloads, after checking each against brute "
                   "force.\nWorkloads: tick, tick-100k, scene, sparse, crowd, snapshot, churn, "
                   "query,\nview-change, tick-3d, listing, huge-map. `--workload cliffs` is "
                   "none-parked, parked,\n"
                   "giants-all-move, giants, mass-jump and gathering.",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    cli_parse(&command, argc, argv);
    if (settings.svg_path && strcmp(settings.svg_path, "-") == 0)
        cli_reject("--svg needs the name of a file");
    return settings;
}

/* "all" is the standard workloads, and "cliffs" the others, which are too large for every index. */
static size_t *parse_workloads(const char *list)
{
    const char **names = NULL;
    for (size_t i = 0; i < workload_count; i++)
        arrput(names, workloads[i].name);
    bool is_all = strcmp(list, "all") == 0, is_cliffs = strcmp(list, "cliffs") == 0;
    size_t *chosen = NULL;
    if (!is_all && !is_cliffs)
        chosen = parse_names("workload", list, names, workload_count);
    for (size_t i = 0; i < workload_count; i++)
        if (workloads[i].is_cliff ? is_cliffs : is_all)
            arrput(chosen, i);
    arrfree(names);
    return chosen;
}

static void race_workload(const struct workload *workload, uint64_t seed,
                          const struct race_rules *rules, struct result *results, size_t count)
{
    struct script *script = workload_script(workload, seed);
    race(script, rules, results, count);
    script->destroy(script);
}

/* Brute force goes first, which makes it the one that the others must agree with. */
static void check_heat(struct heat *heat, const struct settings *settings)
{
    struct workload small = workload_in_miniature(heat->workload);
    struct race_rules rules = {.budget_s = MAX_TRIAL_S,
                               .timeout_s = settings->trials.rules.timeout_s};
    struct result *field = allocate_zeroed(heat->count + 1, sizeof *field);
    field[0].contender = library_contender("brute");
    memcpy(field + 1, heat->results, heat->count * sizeof *field);
    race_workload(&small, settings->seed, &rules, field, heat->count + 1);
    for (size_t i = 0; i < heat->count; i++)
        heat->results[i].outcome = field[field[0].outcome == OUTCOME_OK ? i + 1 : 0].outcome;
    free(field);
}

static struct heat run_heat(const struct workload *workload, const struct settings *settings,
                            const struct result *entries)
{
    size_t count = arrlenu(entries);
    struct heat heat = {workload, copy_bytes(entries, count * sizeof *entries), count};
    check_heat(&heat, settings);
    struct race_rules rules = settings->trials.rules;
    rules.label = workload->name;
    race_workload(workload, settings->seed, &rules, heat.results, count);
    return heat;
}

static json_t *figures_of(const struct heat *heats, const struct settings *settings)
{
    json_t *results = json_array(), *targets = json_array();
    for (size_t i = 0; i < arrlenu(heats); i++)
        append_heat_json(&heats[i], results, targets);
    return json_pack("{s:i, s:f, s:i, s:o, s:o, s:o, s:o}", "threads",
                     (int)settings->trials.thread_count, "seconds", settings->trials.rules.budget_s,
                     "timeout_s", (int)settings->trials.rules.timeout_s, "results", results,
                     "targets", targets, "scaling", scaling_json(scaling_of(heats, arrlenu(heats))),
                     "cliffs", cliffs_json(heats, arrlenu(heats)));
}

int run_command(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    if (!figures_can_write(settings.trials.json_path) || !figures_can_write(settings.svg_path))
        return EXIT_BAD_INPUT;
    size_t *chosen = parse_workloads(settings.workloads);
    struct result *entries = trials_entries(&settings.trials);

    FILE *table = figures_table_stream(settings.trials.json_path);
    fprintf(table,
            "Threads: %u. All time the same steps, about %g s of them each, and time out if one "
            "takes %u s.\n",
            settings.trials.thread_count, settings.trials.rules.budget_s,
            settings.trials.rules.timeout_s);
    struct heat *heats = NULL;
    bool sound = true;
    for (size_t i = 0; i < arrlenu(chosen); i++) {
        const struct workload *workload = &workloads[chosen[i]];
        log_info("%s: workload %zu of %zu", workload->name, i + 1, arrlenu(chosen));
        struct heat heat = run_heat(workload, &settings, entries);
        print_heat(table, &heat);
        sound &= results_are_sound(heat.results, heat.count);
        arrput(heats, heat);
    }
    print_scaling(table, scaling_of(heats, arrlenu(heats)));
    print_cliffs(table, heats, arrlenu(heats));
    sound &= figures_write_json(settings.trials.json_path, figures_of(heats, &settings));
    sound &= !settings.svg_path || write_chart(settings.svg_path, heats, arrlenu(heats));

    for (size_t i = 0; i < arrlenu(heats); i++)
        free(heats[i].results);
    arrfree(heats);
    arrfree(entries);
    arrfree(chosen);
    return sound ? EXIT_OK : EXIT_RUN_FAILED;
}
