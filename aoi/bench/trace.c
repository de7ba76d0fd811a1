/* aoi_bench trace: replays a user's movement log, to rank the indexes or to print its events. */
#include <errno.h>

#include <common/array.h>
#include <common/cli.h>
#include <common/figures.h>
#include <common/log.h>

#include "commands.h"
#include "event_csv.h"
#include "report.h"
#include "trials.h"

static const double MAX_LENGTH_M = 1e30;

struct settings {
    const char *path;
    double radius_m; /* negative until given */
    double margin_m;
    bool events;
    struct movement_log_options log;
    struct trials trials;
};

static struct settings parse_settings(int argc, char **argv)
{
    struct settings settings = {
        .radius_m = -1,
        .log = MOVEMENT_LOG_DEFAULTS,
        .trials = {.thread_count = 1,
                   .rules = {.budget_s = 20,
                             .stops_each_alone = true,
                             .timeout_s = 20,
                             .label = "trace"}},
    };
    const struct cli_option options[] = {
        {"radius", "R", "The view's radius in metres, for rows that give none",
         .number = &settings.radius_m, .most = MAX_LENGTH_M},
        {"margin", "M", "How much farther a target must go to leave a view",
         .number = &settings.margin_m, .most = MAX_LENGTH_M},
        {"events", NULL, "Print the enters and leaves as CSV instead", .flag = &settings.events},
        MOVEMENT_LOG_CLI_OPTIONS(settings.log),
        TRIALS_CLI_OPTIONS(settings.trials),
    };
    const struct cli_command command = {
        .usage = "aoi_bench trace FILE --radius R [options]",
        .summary = "Replays a movement log through every index, and ranks them. The log is a table "
                   "with the\ncolumns tick, id, x and y, and perhaps z and radius (0: no view).",
        .options = options,
        .option_count = COUNT_OF(options),
        .least_operands = 1,
        .most_operands = 1,
    };
    settings.path = cli_parse(&command, argc, argv).items[0];
    if (settings.events && settings.trials.json_path)
        cli_reject("--events has no figures for --json");
    if (!settings.trials.indexes)
        settings.trials.indexes = settings.events ? aoi_index_name(0) : "all";
    return settings;
}

/* False, with the reason logged, if some row has no radius from either source. */
static bool describe_views(const struct movement_log *log, const struct settings *settings)
{
    for (size_t i = 0; i < log->row_count && settings->radius_m < 0; i++) {
        if (log->rows[i].radius < 0) {
            log_error("--radius is needed, since line %u of %s gives no radius", log->rows[i].line,
                      log->name);
            return false;
        }
    }
    movement_log_print_assumptions(log, stderr);
    if (settings->radius_m >= 0)
        fprintf(stderr, "  assuming views of radius %g m (--radius)%s\n", settings->radius_m,
                log->has_radius ? ", where the log gives none" : "");
    fprintf(stderr, "  assuming a margin of %g m (--margin)\n", settings->margin_m);
    return true;
}

/* Those that got further come first, since a time for part of the log says less. */
static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    if (a->step_count != b->step_count)
        return a->step_count > b->step_count ? -1 : 1;
    return (a->total_ms > b->total_ms) - (a->total_ms < b->total_ms);
}

static void print_ranking(FILE *stream, const struct result *results, size_t tick_count)
{
    fputs("rank", stream);
    print_result_heading(stream);
    fprintf(stream, " %12s\n", "total ms");
    for (size_t i = 0; i < arrlenu(results); i++) {
        fprintf(stream, "%4zu", i + 1);
        print_result(stream, &results[i]);
        if (results[i].outcome == OUTCOME_OK)
            fprintf(stream, " %12.3f%s", results[i].total_ms,
                    results[i].step_count < tick_count ? "  ran out of --seconds" : "");
        fputc('\n', stream);
    }
    if (machine_was_busy(results, arrlenu(results)))
        fputs(BUSY_MACHINE_WARNING "\n", stream);
}

static bool rank(struct script *script, const struct trials *trials, struct result *results)
{
    size_t count = arrlenu(results);
    race(script, &trials->rules, results, count);
    qsort(results, count, sizeof *results, compare_results);
    print_ranking(figures_table_stream(trials->json_path), results, script->step_count);

    json_t *ranking = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(ranking, result_json(&results[i], "trace"));
    json_t *figures = json_pack("{s:I, s:I, s:o}", "ticks", (json_int_t)script->step_count, "ids",
                                (json_int_t)script->arena.id_count, "results", ranking);
    return figures_write_json(trials->json_path, figures) && results_are_sound(results, count);
}

static bool replay(const struct movement_log *log, const struct settings *settings,
                   struct result *entries)
{
    struct log_views views = {(float)settings->radius_m, (float)settings->margin_m};
    if (settings->events) {
        bool written = write_event_csv(stdout, log, views, &entries[0].contender);
        if (!written)
            log_error("cannot write the events: %s", strerror(errno));
        return written;
    }
    struct script *script = log_script(log, views);
    bool sound = rank(script, &settings->trials, entries);
    script->destroy(script);
    return sound;
}

int trace_command(int argc, char **argv)
{
    struct settings settings = parse_settings(argc, argv);
    if (!figures_can_write(settings.trials.json_path))
        return EXIT_BAD_INPUT;
    struct result *entries = trials_entries(&settings.trials);
    if (settings.events && arrlenu(entries) > 1)
        cli_reject("--events takes one --index; all of them give the same events");

    int status = EXIT_BAD_INPUT;
    struct movement_log *log = movement_log_load(settings.path, settings.log, stderr);
    if (log && describe_views(log, &settings))
        status = replay(log, &settings, entries) ? EXIT_OK : EXIT_RUN_FAILED;
    movement_log_free(log);
    arrfree(entries);
    return status;
}
