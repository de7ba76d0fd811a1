#include "arguments.h"

#include <sched.h>
#include <string.h>

#include <common/cli.h>
#include <common/memory.h>
#include <testbed/testbed.h>

enum {
    MAX_DEFAULT_JOBS = 4
};

static void read_flags(struct study *study, struct arguments *flags, int argc, char **argv)
{
    const struct cli_option options[] = {
        {"bots", "N,...", "How many; several make a sweep (default: 1000)", .text = &flags->bots},
        {"size", "M,...", "Side of the open scene, or one for each count (default: 640)",
         .text = &flags->sizes},
        {"behaviour", "B,...", BEHAVIOUR_NAMES " (default: waypoint,steer)",
         .text = &flags->behaviours},
        {"sync", "MODE,...", "The modes to try (default: all but batched; for a journal, all)",
         .text = &flags->modes},
        {"ticks", "N", "Ticks measured (default: 300, or all of a trace or journal)",
         .count = &study->ticks, .least = 1, .most = MAX_TICKS},
        {"warm-up", "N", "Ticks before those (default: 100, or none of a trace or journal)",
         .number = &flags->warm_up_ticks, .most = MAX_TICKS},
        {"view", "R,...|all", "Up to three radii, or no AOI at all (default: 30,60,80)",
         .text = &flags->view},
        {"margin", "M", "How much farther a level ends than it starts (default: 5)",
         .number = &flags->margin_m, .most = MAX_RADIUS_M},
        {"sweep-view", "R,...", "Also try these outer radii, with the levels in proportion",
         .text = &flags->view_sweep},
        {"tolerances", "M,M,M", "How far off each level may be (default: 0.1,0.5,2)",
         .text = &flags->tolerances},
        {"budget", "BYTES", "For each client, a second (default: none)",
         .number = &flags->budget_bytes_s, .most = 1e9},
        {"tick-hz", "N", "Ticks a second (default: 10, or a trace's own rate)",
         .count = &study->tick_hz, .least = 1, .most = MAX_TICK_HZ},
        {"monsters", "N", "Wandering monsters", .count = &flags->monsters,
         .most = TESTBED_MAX_MONSTERS},
        {"data", "DIR", "Your own world, in place of the open scene", .text = &study->data_folder},
        {"journal", "FILE", "Replay this recording, in place of bots",
         .text = &study->journal_path},
        {"map", "FILE", "A Tiled map, in place of the open scene", .text = &study->map_path},
        {"trace", "FILE", "Follow this movement log, in place of bots", .text = &flags->trace_path},
        MOVEMENT_LOG_CLI_OPTIONS(flags->trace_options),
        {"write-trace", "FILE", "Write the first run's measured ticks as a movement log",
         .text = &study->written_trace_path, .is_output = true},
        NETWORK_CLI_OPTIONS(flags->network),
        {"players", "N", "Online on average, for the terabytes a month", .count = &study->players,
         .least = 1, .most = 1e9},
        {"price-per-gb", "P", "For the cost a month", .number = &study->price_per_gb, .most = 1e9},
        {"seed", "N", "Of all movement", .seed = &study->seed},
        {"decode-all", NULL, "Every client decodes, even when all are sent the whole scene",
         .flag = &study->decodes_all},
        {"jobs", "N", "Trials at once (default: one for each core, up to 4)", .count = &study->jobs,
         .least = 1, .most = 64},
        {"brief", NULL, "Print only the bytes, not the errors and kinds", .flag = &study->is_brief},
        {"html", "FILE", "Write a report with charts", .text = &study->html_path,
         .is_output = true},
        {"json", "FILE", "Write the figures; - is standard output", .text = &study->json_path,
         .is_output = true},
    };
    cli_parse(&(struct cli_command){.usage = "client_sim bandwidth [options]",
                                    .summary = "Plays the same movement under each sync mode, on "
                                               "servers of its own, and measures\nwhat the clients "
                                               "read and how far off their mirrors are.",
                                    .options = options,
                                    .option_count = COUNT_OF(options)},
              argc, argv);
}

static void reject_mixed_sources(const struct study *study, const struct arguments *flags)
{
    const struct movement_log_options usual = MOVEMENT_LOG_DEFAULTS, given = flags->trace_options;
    bool has_bots = flags->bots || flags->sizes || flags->behaviours;
    if (flags->trace_path && (has_bots || study->map_path || study->data_folder))
        cli_reject("a --trace says who is where, so it takes no --bots, --size, --behaviour, "
                   "--map or --data");
    if (study->journal_path && (has_bots || flags->trace_path || flags->monsters ||
                                study->tick_hz || study->written_trace_path))
        cli_reject("a --journal holds the whole run, so it takes no --bots, --size, --behaviour, "
                   "--monsters, --tick-hz, --trace or --write-trace");
    if (study->data_folder && (flags->sizes || flags->monsters))
        cli_reject(
            "--data has scenes and monsters of its own, so it takes no --size or --monsters");
    if (!flags->trace_path &&
        (given.hold_ticks != usual.hold_ticks || given.metres_per_unit != usual.metres_per_unit ||
         given.ticks_per_s != usual.ticks_per_s || given.columns))
        cli_reject("--hold, --scale, --trace-hz and --columns need a --trace");
}

static void reject_conflicts(const struct study *study, const struct arguments *flags)
{
    reject_mixed_sources(study, flags);
    if (study->price_per_gb > 0 && !study->players)
        cli_reject("--price-per-gb needs --players");
    if (study->map_path && flags->sizes)
        cli_reject("a --map has a size of its own, so it takes no --size");
    if (flags->view_sweep && flags->view && strcmp(flags->view, "all") == 0)
        cli_reject("--sweep-view needs radii to scale, not --view all");
    if (flags->warm_up_ticks != floor(flags->warm_up_ticks) ||
        flags->budget_bytes_s != floor(flags->budget_bytes_s))
        cli_reject("--warm-up and --budget need whole numbers");
    if (strcmp(given_or(study->html_path, ""), "-") == 0 ||
        strcmp(given_or(study->written_trace_path, ""), "-") == 0)
        cli_reject("--html and --write-trace need a file's name, not -");
}

static void read_modes(struct study *study, const char *list)
{
    const char *names[MODE_COUNT];
    bool is_wanted[MODE_COUNT] = {false};
    for (size_t i = 0; i < MODE_COUNT; i++)
        names[i] = MODES[i].name;
    char *copy = copy_text(list), *rest = copy;
    for (const char *name; (name = strsep(&rest, ","));)
        is_wanted[cli_parse_choice("sync", name, names, MODE_COUNT)] = true;
    free(copy);
    for (size_t i = 0; i < MODE_COUNT; i++)
        if (is_wanted[i])
            study->modes[study->mode_count++] = &MODES[i];
}

uint32_t arguments_parse_levels(const char *option_name, const char *text, double least,
                                double most, double values[LEVEL_COUNT])
{
    size_t count = cli_parse_numbers(option_name, text, least, most, values, LEVEL_COUNT);
    for (size_t i = 1; i < LEVEL_COUNT; i++) {
        if (i >= count)
            values[i] = values[i - 1];
        if (values[i] < values[i - 1])
            cli_reject("--%s goes from the nearest level out, and must not shrink", option_name);
    }
    return (uint32_t)count;
}

static uint32_t default_jobs(void)
{
    cpu_set_t usable;
    int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    return cores < MAX_DEFAULT_JOBS ? (uint32_t)cores : MAX_DEFAULT_JOBS;
}

struct arguments arguments_parse(struct study *study, int argc, char **argv)
{
    *study = (struct study){.seed = 1};
    struct arguments flags = {.margin_m = -1,
                              .warm_up_ticks = -1,
                              .budget_bytes_s = -1,
                              .trace_options = MOVEMENT_LOG_DEFAULTS};
    read_flags(study, &flags, argc, argv);
    reject_conflicts(study, &flags);
    read_modes(study, given_or(flags.modes, study->journal_path
                                                ? "broadcast,aoi,delta,levels,predict,batched"
                                                : "broadcast,aoi,delta,levels,predict"));
    arguments_parse_levels("tolerances", given_or(flags.tolerances, "0.1,0.5,2"), 0.02, 100,
                           study->tolerances_m);
    study->budget_bytes_s = (uint32_t)fmax(0, flags.budget_bytes_s);
    study->jobs = study->jobs ? study->jobs : default_jobs();
    return flags;
}
