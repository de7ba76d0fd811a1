#include "play.h"

#include <common/array.h>
#include <common/clock.h>
#include <common/log.h>
#include <harness/scratch.h>

#include "stage.h"
#include "tables.h"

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
    if (!options->content)
        log_error("cannot play scenarios: %s", failure.text);
    return options->content != NULL;
}

static FILE *open_text_stream(char **text, size_t *size)
{
    FILE *stream = open_memstream(text, size);
    if (!stream)
        abort();
    return stream;
}

static void report_stop(const struct stage *stage)
{
    struct problems problems = {.stream = stage->report, .limit = 1};
    report_problem(&problems, (struct place){stage->script->file_name, stage->line, 0},
                   "stopped: %s", stage->failure.text);
}

/* An expectation that nothing happens would pass for the wrong reason. */
static void warn_of_missing_tick(const struct stage *stage)
{
    struct problems problems = {.stream = stage->report, .limit = 1};
    report_warning(&problems, (struct place){stage->script->file_name, stage->waiting_line, 0},
                   "no tick follows this line, so it had no effect");
}

static bool play_on_server(struct stage *stage)
{
    const struct statement *statements = stage->script->statements;
    bool played = stage_open(stage) && stage_play(stage, statements, arrlenu(statements)) &&
                  stage_check_drops(stage);
    if (!played)
        report_stop(stage);
    else if (stage->waiting_line && !stage->failed_expectations)
        warn_of_missing_tick(stage);
    stage_close(stage);
    stage->line = 0;
    if (!server_process_stop(&stage->server, &stage->failure)) {
        report_stop(stage);
        return false;
    }
    return played && stage->failed_expectations == 0;
}

static enum exit_status play_in_folder(struct stage *stage, const char *folder,
                                       const struct play_options *options)
{
    char *failure_log;
    size_t failure_log_bytes;
    struct flags flags = server_flags(options, folder);
    flags.items[flags.count] = "--lock-step";
    struct server_launch launch = {
        .flags = flags.items, .failure_stream = open_text_stream(&failure_log, &failure_log_bytes)};

    enum exit_status status = EXIT_RUN_FAILED;
    if (server_process_start(&stage->server, &launch, &stage->failure)) {
        char *warnings = server_process_log(&stage->server);
        tables_relay_log(stage->script, folder, warnings, false, stage->report);
        free(warnings);
        status = play_on_server(stage) ? EXIT_OK : EXIT_RUN_FAILED;
    } else if (stage->server.exit_status == EXIT_BAD_INPUT) {
        status = EXIT_BAD_INPUT;
    } else {
        report_stop(stage);
    }
    fclose(launch.failure_stream);
    tables_relay_log(stage->script, folder, failure_log, true, stage->report);
    free(failure_log);
    return status;
}

static enum exit_status play_script(const struct script *script, const struct play_options *options,
                                    FILE *report)
{
    if (!tables_find_maps(script, options->data_folder, report))
        return EXIT_BAD_INPUT;
    struct stage stage = {.script = script, .report = report};
    enum exit_status status = EXIT_RUN_FAILED;
    const char *folder = scratch_create(&stage.failure);
    if (folder && tables_write(script, folder, &stage.failure))
        status = play_in_folder(&stage, folder, options);
    else
        report_stop(&stage);
    scratch_remove(folder);
    return status;
}

static struct script *read_script(const char *path, const json_t *content, FILE *report)
{
    struct text_file file;
    struct failure failure;
    if (!text_file_read(&file, path, MAX_SCRIPT_BYTES, &failure)) {
        fprintf(report, "%s\n", failure.text);
        return NULL;
    }
    struct script *script = script_parse(&file, content, report);
    text_file_free(&file);
    return script;
}

struct result play_file(const char *path, const struct play_options *options)
{
    uint64_t start_ns = monotonic_ns();
    struct result result = {.path = path};
    size_t report_bytes;
    FILE *report = open_text_stream(&result.report, &report_bytes);
    struct script *script = read_script(path, options->content, report);
    result.status = script ? play_script(script, options, report) : EXIT_BAD_INPUT;
    script_free(script);
    fclose(report);
    result.seconds = ns_to_s(monotonic_ns() - start_ns);
    return result;
}

size_t results_with(const struct result *results, size_t count, enum exit_status status)
{
    size_t matching = 0;
    for (size_t i = 0; i < count; i++)
        matching += results[i].status == status;
    return matching;
}
