#include "plan.h"

#include <bots/portal_map.h>
#include <bots/swarm.h>
#include <common/array.h>
#include <common/cli.h>
#include <common/log.h>
#include <common/paths.h>

#include "journal_survey.h"
#include "trace.h"

enum {
    MAX_SWEEP = 16,
    MIN_SIDE_M = 2,
    DEFAULT_MARGIN_M = 5
};

static void read_view(struct run *run, const struct arguments *flags)
{
    const char *text = given_or(flags->view, "30,60,80");
    if (strcmp(text, "all") == 0) {
        run->view = (struct view_radii){{MAX_RADIUS_M}, 1, 0};
        run->view_source = VIEW_WHOLE_SCENE;
        return;
    }
    double radii_m[LEVEL_COUNT];
    struct view_radii *view = &run->view;
    view->level_count = arguments_parse_levels("view", text, 0.1, MAX_RADIUS_M, radii_m);
    view->margin_m = flags->margin_m < 0 ? DEFAULT_MARGIN_M : (float)flags->margin_m;
    for (uint32_t i = 0; i < view->level_count; i++) {
        view->radii_m[i] = (float)radii_m[i];
        if (i && view->radii_m[i] == view->radii_m[i - 1])
            cli_reject("--view has the radius %g twice", radii_m[i]);
    }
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
        swept.view_source = VIEW_GIVEN;
        if (run.view_source != VIEW_GIVEN || (float)radii_m[i] != view_outer_radius_m(run.view))
            add_run(study, swept, SERIES_VIEW);
    }
}

static void add_runs_of_behaviour(struct study *study, struct run run,
                                  const struct arguments *flags)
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
        if (!study->world)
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
        run.monsters /= study->data_folder ? 1 : shrink * shrink;
        if (!study->world)
            run.size_m = vec2_scale(run.size_m, 1 / (float)shrink);
        if (run.bots && run.size_m.x >= MIN_SIDE_M)
            add_run(study, run, SERIES_POPULATION);
    }
}

/* What --view and --margin leave out is the first scene's. With neither, each scene has its own. */
static void take_from_world(const struct study *study, struct run *run,
                            const struct arguments *flags)
{
    const struct content *world = study->world;
    run->size_m = run_scene_size_m(study, run, 0);
    run->monsters = content_monster_count(world);
    if (!flags->view)
        run->view = world->scenes[0].view;
    if (run->view_source != VIEW_WHOLE_SCENE)
        run->view.margin_m =
            flags->margin_m < 0 ? world->scenes[0].view.margin_m : (float)flags->margin_m;
    if (!flags->view && flags->margin_m < 0)
        run->view_source = VIEW_OF_WORLD;
}

static bool load_world(struct study *study, struct run *run, const struct arguments *flags)
{
    if (study->data_folder) {
        study->world = content_load(study->data_folder, study->map_path, stderr);
        if (!study->world)
            return false;
        study->portals = portal_map_create(study->world);
        take_from_world(study, run, flags);
        return true;
    }
    char *demo_world = shipped_folder_path("data");
    study->world = content_load(demo_world, study->map_path, stderr);
    free(demo_world);
    if (!study->world)
        return false;
    run->size_m = run_scene_size_m(study, run, 0);
    fputs("Only the map's walls are used, with bots spread evenly. For its spawns, monsters and "
          "views too, give --data.\n",
          stderr);
    return true;
}

static bool plan_bots(struct study *study, struct run run, const struct arguments *flags)
{
    study->tick_hz = study->tick_hz ? study->tick_hz : 10;
    study->ticks = study->ticks ? study->ticks : 300;
    study->warm_up_ticks = flags->warm_up_ticks < 0 ? 100 : (uint32_t)flags->warm_up_ticks;
    if ((study->map_path || study->data_folder) && !load_world(study, &run, flags))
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

static bool choose_length(struct study *study, const struct arguments *flags, double all_ticks,
                          struct failure *failure)
{
    study->warm_up_ticks = (uint32_t)fmax(0, flags->warm_up_ticks);
    double available = all_ticks - study->warm_up_ticks;
    if (available < 1)
        return failed(failure, "it lasts %.0f ticks at %u Hz, which leaves none to measure",
                      all_ticks, study->tick_hz);
    if (!study->ticks && available > MAX_TICKS && study->trace)
        return failed(failure,
                      "it lasts %.0f ticks at %u Hz; if its tick column is a clock, give that "
                      "clock's rate with --trace-hz, or else measure a part with --ticks",
                      all_ticks, study->tick_hz);
    if (!study->ticks || study->ticks > available)
        study->ticks = (uint32_t)available;
    return true;
}

static bool plan_trace(struct study *study, struct run run, const struct arguments *flags)
{
    study->trace = movement_log_load(flags->trace_path, flags->trace_options, stderr);
    if (!study->trace)
        return false;
    double log_hz = study->trace->options.ticks_per_s;
    if (!study->tick_hz)
        study->tick_hz = log_hz == floor(log_hz) && log_hz <= MAX_TICK_HZ ? (uint32_t)log_hz : 10;
    movement_log_print_assumptions(study->trace, stderr);

    struct failure failure;
    if (study->trace->has_radius && !flags->view)
        run.view_source = VIEW_OF_TRACE;
    if (study->trace->margin_m >= 0 && flags->margin_m < 0 && run.view_source != VIEW_WHOLE_SCENE)
        run.view.margin_m = fminf(study->trace->margin_m, MAX_RADIUS_M);
    if (!trace_survey(study->trace, &run, &failure) ||
        !choose_length(study, flags, trace_length_ticks(study->trace, study->tick_hz), &failure)) {
        log_error("%s: %s", flags->trace_path, failure.text);
        return false;
    }
    fprintf(stderr, "The server ticks at %u Hz, and entities walk straight between rows%s.\n",
            study->tick_hz, study->trace->has_z ? "; z is left out" : "");
    add_run(study, run, SERIES_MAIN);
    add_view_sweep(study, run, flags->view_sweep);
    return true;
}

static void take_recorded_settings(struct study *study, const struct arguments *flags)
{
    const struct journal_header *header = &study->journal->header;
    study->tick_hz = header->tick_hz;
    if (!*header->sync.mode)
        return;
    for (size_t level = 0; level < LEVEL_COUNT && !flags->tolerances; level++)
        study->tolerances_m[level] = header->sync.tolerances_m[level];
    if (flags->budget_bytes_s < 0)
        study->budget_bytes_s = header->sync.budget_bytes_s;
    fprintf(stderr, "It was recorded under %s. Tolerances and budget are as then, unless given.\n",
            header->sync.mode);
}

static bool plan_journal(struct study *study, struct run run, const struct arguments *flags)
{
    struct failure failure;
    struct playback playback;
    if (!playback_open(&playback, study->journal_path, study->data_folder, study->map_path,
                       &failure)) {
        log_error("%s", failure.text);
        return false;
    }
    study->journal = copy_bytes(&playback, sizeof playback);
    study->world = playback.content;
    take_recorded_settings(study, flags);
    take_from_world(study, &run, flags);

    struct journal_survey survey;
    if (!journal_survey(study->journal, &survey, &failure) ||
        !choose_length(study, flags, survey.ticks, &failure)) {
        log_error("%s: %s", study->journal_path, failure.text);
        return false;
    }
    run.bots = survey.most_players;
    add_run(study, run, SERIES_MAIN);
    add_view_sweep(study, run, flags->view_sweep);
    return true;
}

static void plan_networks(struct study *study, struct network own)
{
    static const double charted_rtts_ms[] = {0, 50, 100, 200, 400}, charted_losses[] = {0, 2};
    study->has_own_network = !network_is_perfect(own);
    if (study->has_own_network)
        study->networks[study->network_count++] = own;
    for (size_t loss = 0; study->html_path && loss < COUNT_OF(charted_losses); loss++) {
        for (size_t rtt = 0; rtt < COUNT_OF(charted_rtts_ms); rtt++)
            study->networks[study->network_count++] =
                (struct network){charted_rtts_ms[rtt], own.jitter_ms, charted_losses[loss]};
    }
}

bool plan_study(struct study *study, const struct arguments *arguments)
{
    struct run run = {.monsters = arguments->monsters};
    read_view(&run, arguments);
    plan_networks(study, arguments->network);
    if (study->journal_path)
        return plan_journal(study, run, arguments);
    return (arguments->trace_path ? plan_trace : plan_bots)(study, run, arguments);
}
