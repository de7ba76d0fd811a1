#include "play.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <harness/scratch.h>
#include <scenario/scenario.h>

#include "playback.h"
#include "runner.h"
#include "script_files.h"
#include "tables.h"
#include "trace.h"
#include "verdict.h"

struct flags {
    const char *items[10]; /* ends with NULL */
    size_t count;
};

static void add_option(struct flags *flags, const char *name, const char *value)
{
    if (!value)
        return;
    flags->items[flags->count++] = name;
    flags->items[flags->count++] = value;
}

static struct flags server_flags(const struct play_options *options, const char *data_folder)
{
    struct flags flags = {0};
    add_option(&flags, "--data", data_folder);
    add_option(&flags, "--aoi", options->aoi_index);
    add_option(&flags, "--sync", options->sync_mode);
    return flags;
}

bool play_load_content(struct play_options *options)
{
    struct failure failure;
    struct flags flags = server_flags(options, options->data_folder);
    options->content =
        server_process_check(&(struct server_launch){.flags = flags.items}, &failure);
    if (options->content && tables_check_outputs(options->content, options->data_folder, &failure))
        return true;
    log_error("cannot play scenarios: %s", failure.text);
    return false;
}

static FILE *open_text_stream(char **text, size_t *size)
{
    FILE *stream = open_memstream(text, size);
    if (!stream)
        abort();
    return stream;
}

/* An expectation that nothing happens would pass for the wrong reason. */
static void warn_of_missing_tick(const struct stage *stage)
{
    struct problems problems = {.stream = stage->report, .limit = 1};
    report_warning(&problems, (struct place){stage->scenario->file_name, stage->waiting_line, 0},
                   "no tick follows this line, so it had no effect");
}

static bool play_on_server(struct stage *stage)
{
    const struct statement *statements = stage->scenario->statements;
    bool played = runner_open(stage) && runner_play(stage, statements, arrlenu(statements)) &&
                  runner_check_drops(stage) && runner_check_scripts(stage);
    if (!played)
        verdict_stop(stage);
    else if (stage->waiting_line && !stage->failed_lines)
        warn_of_missing_tick(stage);
    stage->statement = NULL;
    if (!playback_add_maps(stage->playback, stage, &stage->failure))
        verdict_stop(stage);
    runner_close(stage);
    if (!server_process_stop(&stage->server, &stage->failure))
        verdict_stop(stage);
    return !stage->failed_lines;
}

static enum exit_status play_in_folder(struct stage *stage, const char *folder,
                                       const struct play_options *options)
{
    char *failure_log;
    size_t failure_log_bytes;
    struct flags flags = server_flags(options, folder);
    flags.items[flags.count++] = "--lock-step";
    flags.items[flags.count++] = "--strict";
    struct server_launch launch = {
        .flags = flags.items, .failure_stream = open_text_stream(&failure_log, &failure_log_bytes)};

    enum exit_status status = EXIT_RUN_FAILED;
    if (server_process_start(&stage->server, &launch, &stage->failure)) {
        char *warnings = server_process_log(&stage->server);
        tables_relay_log(stage->scenario, folder, warnings, false, stage->report);
        free(warnings);
        status = play_on_server(stage) ? EXIT_OK : EXIT_RUN_FAILED;
    } else if (stage->server.exit_status == EXIT_BAD_INPUT) {
        status = EXIT_BAD_INPUT;
    } else {
        verdict_stop(stage);
    }
    fclose(launch.failure_stream);
    tables_relay_log(stage->scenario, folder, failure_log, true, stage->report);
    free(failure_log);
    return status;
}

static enum exit_status play_scenario(struct stage *stage, const struct play_options *options)
{
    enum exit_status status = EXIT_RUN_FAILED;
    const char *folder = scratch_create(&stage->failure);
    if (folder && tables_write(stage->scenario, folder, &stage->failure) &&
        script_files_write(stage->scenario, folder, &stage->failure))
        status = play_in_folder(stage, folder, options);
    else
        verdict_stop(stage);
    scratch_remove(folder);
    return status;
}

static bool find_files(struct scenario *scenario, const char *data_folder, FILE *report)
{
    bool has_maps = tables_find_maps(scenario, data_folder, report);
    return script_files_read(scenario, data_folder, report) && has_maps;
}

static struct scenario *read_scenario(const char *path, const json_t *content, FILE *report)
{
    struct text_file file;
    struct failure failure;
    if (!text_file_read(&file, path, MAX_SCENARIO_BYTES, &failure)) {
        fprintf(report, "%s\n", failure.text);
        return NULL;
    }
    struct scenario *scenario = scenario_parse(&file, content, report);
    text_file_free(&file);
    return scenario;
}

struct result play_file(const char *path, const struct play_options *options)
{
    uint64_t start_ns = monotonic_ns();
    struct result result = {.path = path};
    size_t report_bytes;
    FILE *report = open_text_stream(&result.report, &report_bytes);
    struct scenario *scenario = read_scenario(path, options->content, report);
    struct trace trace = {.stream = options->trace};
    struct stage stage = {.scenario = scenario,
                          .report = report,
                          .trace = options->trace ? &trace : NULL,
                          .playback =
                              scenario && options->records_playback ? playback_create() : NULL};
    result.status = scenario && find_files(scenario, options->data_folder, report)
                        ? play_scenario(&stage, options)
                        : EXIT_BAD_INPUT;
    fclose(report);
    if (stage.playback)
        result.playback = playback_finish(stage.playback, &stage, result.report);
    arrfree(stage.failed_lines);
    scenario_free(scenario);
    result.seconds = ns_to_s(monotonic_ns() - start_ns);
    return result;
}

const char *result_word(const struct result *result)
{
    static const char *const WORDS[] = {
        [EXIT_OK] = "passed", [EXIT_RUN_FAILED] = "failed", [EXIT_BAD_INPUT] = "invalid"};
    return WORDS[result->status];
}

json_t *result_json(const struct result *result)
{
    return json_pack("{s:o?, s:s, s:o?}", "file", json_string(result->path), "result",
                     result_word(result), "report", json_string(result->report));
}

size_t results_with(const struct result *results, size_t count, enum exit_status status)
{
    size_t matching = 0;
    for (size_t i = 0; i < count; i++)
        matching += results[i].status == status;
    return matching;
}
