/* From the command line to a study. */
#include "study.h"

#include <sched.h>

#include <bots/swarm.h>
#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/log.h>
#include <testbed/testbed.h>

#include "trace.h"

enum {
    MAX_SWEEP = 16,
    MAX_TICKS = 1000000,
    MIN_SIDE_M = 2,
    MAX_RADIUS_M = 50000,
    MAX_DEFAULT_JOBS = 4
};

/* Text is NULL, and a number negative, until the flag is given: defaults depend on other flags. */
struct flags {
    const char *bots, *sizes, *behaviours, *modes, *view, *view_sweep, *tolerances, *trace_path;
    uint32_t monsters;
    double margin_m, warm_up_ticks;
    struct movement_log_options trace_options;
};

static const char *given_or(const char *given, const char *fallback)
{
    return given ? given : fallback;
}

static void read_flags(struct study *study, struct flags *flags, int argc, char **argv)
{
    const struct cli_option options[] = {
        {"bots", "N,...", "How many; several make a sweep (default: 1000)", .text = &flags->bots},
        {"size", "M,...", "Side of the open scene, or one for each count (default: 640)",
         .text = &flags->sizes},
        {"behaviour", "B,...", BEHAVIOUR_NAMES " (default: waypoint,steer)",
         .text = &flags->behaviours},
        {"sync", "MODE,...", "The modes to try", .text = &flags->modes},
        {"ticks", "N", "Ticks measured (default: 300, or all of a trace)", .count = &study->ticks,
         .least = 1, .most = MAX_TICKS},
        {"warm-up", "N", "Ticks before those (default: 100, or none of a trace)",
         .number = &flags->warm_up_ticks, .most = MAX_TICKS},
        {"view", "R,...|all", "Up to three radii, or no AOI at all (default: 30,60,80)",
         .text = &flags->view},
        {"margin", "M", "How much farther a level ends than it starts", .number = &flags->margin_m,
         .most = MAX_RADIUS_M},
        {"sweep-view", "R,...", "Also try these outer radii, with the levels in proportion",
         .text = &flags->view_sweep},
        {"tolerances", "M,M,M", "How far off each level may be", .text = &flags->tolerances},
        {"budget", "BYTES", "For each client, a second (default: none)",
         .count = &study->budget_bytes_s, .most = 1e9},
        {"tick-hz", "N", "Ticks a second (default: 10, or a trace's own rate)",
         .count = &study->tick_hz, .least = 1, .most = MAX_TICK_HZ},
        {"monsters", "N", "Wandering monsters", .count = &flags->monsters,
         .most = TESTBED_MAX_MONSTERS},
        {"map", "FILE", "A Tiled map, in place of the open scene", .text = &study->map_path},
        {"trace", "FILE", "Follow this movement log, in place of bots", .text = &flags->trace_path},
        MOVEMENT_LOG_CLI_OPTIONS(flags->trace_options),
        {"write-trace", "FILE", "Write the first run's measured ticks as a movement log",
         .text = &study->written_trace_path, .is_output = true},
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

static void reject_conflicts(const struct study *study, const struct flags *flags)
{
    const struct movement_log_options usual = MOVEMENT_LOG_DEFAULTS, given = flags->trace_options;
    if (flags->trace_path && (flags->bots || flags->sizes || flags->behaviours || study->map_path))
        cli_reject("a --trace says who is where, so it takes no --bots, --size, --behaviour or "
                   "--map");
    if (!flags->trace_path &&
        (given.hold_ticks != usual.hold_ticks || given.metres_per_unit != usual.metres_per_unit ||
         given.ticks_per_s != usual.ticks_per_s))
        cli_reject("--hold, --scale and --trace-hz need a --trace");
    if (study->map_path && flags->sizes)
        cli_reject("a --map has a size of its own, so it takes no --size");
    if (flags->view_sweep && flags->view && strcmp(flags->view, "all") == 0)
        cli_reject("--sweep-view needs radii to scale, not --view all");
    if (flags->warm_up_ticks != floor(flags->warm_up_ticks))
        cli_reject("--warm-up needs a whole number");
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

/* Levels that are left out repeat the last value. Returns how many were given. */
static uint32_t read_levels(const char *option_name, const char *text, double least, double most,
                            double values[LEVEL_COUNT])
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

static struct view read_view(const struct flags *flags)
{
    const char *text = given_or(flags->view, "30,60,80");
    if (strcmp(text, "all") == 0)
        return (struct view){{MAX_RADIUS_M}, 1, .is_whole_scene = true};
    double radii_m[LEVEL_COUNT];
    struct view view = {.level_count = read_levels("view", text, 0.1, MAX_RADIUS_M, radii_m),
                        .margin_m = (float)flags->margin_m};
    for (uint32_t i = 0; i < view.level_count; i++) {
        view.radii_m[i] = (float)radii_m[i];
        if (i && view.radii_m[i] == view.radii_m[i - 1])
            cli_reject("--view has the radius %g twice", radii_m[i]);
    }
    return view;
}

static void add_run(struct study *study, struct run run, enum series series)
{
    run.series = series;
    run.outcomes = allocate_zeroed(study->mode_count, sizeof *run.outcomes);
    arrput(study->runs, run);
}

static void add_view_sweep(struct study *study, struct run run, const char *list)
{
    double radii_m[MAX_SWEEP];
    size_t count =
        list ? cli_parse_numbers("sweep-view", list, 0.1, MAX_RADIUS_M, radii_m, MAX_SWEEP) : 0;
    for (size_t i = 0; i < count; i++) {
        struct run swept = run;
        swept.view = view_scaled_to(run.view, (float)radii_m[i]);
        swept.takes_view_from_trace = false;
        if (run.takes_view_from_trace || (float)radii_m[i] != view_outer_radius_m(run.view))
            add_run(study, swept, SERIES_VIEW);
    }
}

static void add_runs_of_behaviour(struct study *study, struct run run, const struct flags *flags)
{
    double counts[MAX_SWEEP], sides_m[MAX_SWEEP];
    size_t count =
        cli_parse_numbers("bots", given_or(flags->bots, "1000"), 1, MAX_BOTS, counts, MAX_SWEEP);
    size_t side_count = cli_parse_numbers("size", given_or(flags->sizes, "640"), MIN_SIDE_M,
                                          TESTBED_MAX_SIDE_M, sides_m, MAX_SWEEP);
    if (side_count != 1 && side_count != count)
        cli_reject("--size needs one value, or one for each of the %zu in --bots", count);
    for (size_t i = 0; i < count; i++) {
        if (counts[i] != floor(counts[i]))
            cli_reject("--bots needs whole numbers, not %g", counts[i]);
        run.bots = (uint32_t)counts[i];
        float side_m = (float)sides_m[side_count == 1 ? 0 : i];
        if (!study->map_path)
            run.size_m = (struct vec2){side_m, side_m};
        add_run(study, run, i ? SERIES_POPULATION : SERIES_MAIN);
        if (i == 0)
            add_view_sweep(study, run, flags->view_sweep);
    }
}

/* The report's chart of growth needs more than one population. Smaller ones cost little. */
static void add_smaller_worlds(struct study *study)
{
    for (uint32_t shrink = 2; shrink <= 4; shrink *= 2) {
        struct run run = study->runs[0];
        run.is_for_report_only = true;
        run.bots /= shrink * shrink;
        run.monsters /= shrink * shrink;
        if (!study->map_path)
            run.size_m = vec2_scale(run.size_m, 1 / (float)shrink);
        if (run.bots && run.size_m.x >= MIN_SIDE_M)
            add_run(study, run, SERIES_POPULATION);
    }
}

static bool read_map_size(const char *map_path, struct vec2 *size_m)
{
    struct failure failure;
    const char *const flags[] = {"--map", map_path, NULL};
    json_t *summary = server_process_check(&(struct server_launch){.flags = flags}, &failure);
    if (!summary) {
        log_error("cannot use the map: %s", failure.text);
        return false;
    }
    const json_t *scene = json_array_get(json_object_get(summary, "scenes"), 0);
    *size_m = (struct vec2){(float)json_number_value(json_object_get(scene, "width_m")),
                            (float)json_number_value(json_object_get(scene, "height_m"))};
    json_decref(summary);
    return true;
}

static bool plan_bots(struct study *study, struct run run, const struct flags *flags)
{
    study->tick_hz = study->tick_hz ? study->tick_hz : 10;
    study->ticks = study->ticks ? study->ticks : 300;
    study->warm_up_ticks = flags->warm_up_ticks < 0 ? 100 : (uint32_t)flags->warm_up_ticks;
    if (study->map_path && !read_map_size(study->map_path, &run.size_m))
        return false;

    char *copy = copy_text(given_or(flags->behaviours, "waypoint,steer")), *rest = copy;
    for (const char *name; (name = strsep(&rest, ","));) {
        run.behaviour = behaviour_from_option(name);
        for (size_t i = 0; i < arrlenu(study->runs); i++)
            if (study->runs[i].behaviour == run.behaviour)
                cli_reject("--behaviour names %s twice", name);
        add_runs_of_behaviour(study, run, flags);
    }
    free(copy);
    if (study->html_path && !strchr(given_or(flags->bots, ""), ','))
        add_smaller_worlds(study);
    return true;
}

static bool choose_trace_length(struct study *study, struct failure *failure)
{
    double log_ticks = trace_length_ticks(study->trace, study->tick_hz);
    double available = log_ticks - study->warm_up_ticks;
    if (available < 1)
        return failed(failure, "it lasts %.0f ticks at %u Hz, which leaves none to measure",
                      log_ticks, study->tick_hz);
    if (!study->ticks && available > MAX_TICKS)
        return failed(failure,
                      "it lasts %.0f ticks at %u Hz; if its tick column is a clock, give that "
                      "clock's rate with --trace-hz, or else measure a part with --ticks",
                      log_ticks, study->tick_hz);
    if (!study->ticks || study->ticks > available)
        study->ticks = (uint32_t)available;
    return true;
}

static bool plan_trace(struct study *study, struct run run, const struct flags *flags)
{
    study->trace = movement_log_load(flags->trace_path, flags->trace_options, stderr);
    if (!study->trace)
        return false;
    double log_hz = flags->trace_options.ticks_per_s;
    if (!study->tick_hz)
        study->tick_hz = log_hz == floor(log_hz) && log_hz <= MAX_TICK_HZ ? (uint32_t)log_hz : 10;
    study->warm_up_ticks = (uint32_t)fmax(0, flags->warm_up_ticks);
    movement_log_print_assumptions(study->trace, stderr);

    struct failure failure;
    run.takes_view_from_trace = study->trace->has_radius && !flags->view;
    if (!trace_survey(study->trace, &run, &failure) || !choose_trace_length(study, &failure)) {
        log_error("%s: %s", flags->trace_path, failure.text);
        return false;
    }
    fprintf(stderr, "The server ticks at %u Hz, and entities walk straight between rows%s.\n",
            study->tick_hz, study->trace->has_z ? "; z is left out" : "");
    add_run(study, run, SERIES_MAIN);
    add_view_sweep(study, run, flags->view_sweep);
    return true;
}

static uint32_t default_jobs(void)
{
    cpu_set_t usable;
    int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    return cores < MAX_DEFAULT_JOBS ? (uint32_t)cores : MAX_DEFAULT_JOBS;
}

bool study_from_arguments(struct study *study, int argc, char **argv)
{
    *study = (struct study){.seed = 1};
    struct flags flags = {.modes = "broadcast,aoi,delta,levels,predict",
                          .tolerances = "0.1,0.5,2",
                          .margin_m = 5,
                          .warm_up_ticks = -1,
                          .trace_options = MOVEMENT_LOG_DEFAULTS};
    read_flags(study, &flags, argc, argv);
    reject_conflicts(study, &flags);
    read_modes(study, flags.modes);
    read_levels("tolerances", flags.tolerances, 0.02, 100, study->tolerances_m);
    study->jobs = study->jobs ? study->jobs : default_jobs();

    struct run run = {.monsters = flags.monsters, .view = read_view(&flags)};
    return figures_can_write(study->json_path) && figures_can_write(study->html_path) &&
           figures_can_write(study->written_trace_path) &&
           (flags.trace_path ? plan_trace : plan_bots)(study, run, &flags);
}
