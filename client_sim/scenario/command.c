#include <scenario/scenario.h>

#include <stdlib.h>
#include <string.h>

#include <common/figures.h>
#include <common/log.h>
#include <common/memory.h>
#include <common/output_file.h>
#include <common/paths.h>
#include <common/process.h>

#include "junit.h"
#include "playback_page.h"

struct request {
    struct cli_operands files;
    struct play_options play;
    const char *junit_path, *json_path, *html_path;
    bool wants_trace;
};

/* As in `--junit *.scn`, where the shell makes the first scenario the place to write. */
static void protect_scenarios(const char *option, const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    if (extension && strcmp(extension, ".scn") == 0)
        cli_reject("--%s would write over the scenario %s", option, path);
}

static struct request read_request(int argc, char **argv)
{
    struct request request = {0};
    const struct cli_option options[] = {
        {"aoi", "INDEX", "the AOI index of every scene", .text = &request.play.aoi_index},
        {"sync", "MODE", "the server's sync mode", .text = &request.play.sync_mode},
        {"data", "DIR",
         "content whose skills, types and maps can be named; default: the demo world",
         .text = &request.play.data_folder},
        {"junit", "FILE", "write the results as JUnit XML", .text = &request.junit_path,
         .is_output = true},
        {"json", "FILE", "write the results as JSON; - is standard output",
         .text = &request.json_path, .is_output = true},
        {"trace", NULL, "print each tick: what landed, what missed, and what monsters decided",
         .flag = &request.wants_trace},
        {"html", "FILE", "write a page that plays the scenarios back", .text = &request.html_path,
         .is_output = true},
    };
    const struct cli_command command = {
        .usage = "client_sim scenario FILE... [options]",
        .summary = "Plays each scenario file against a server of its own, with real clients.\n"
                   "Exits with 0 if all pass, 1 if one fails, and 2 if one cannot be understood.",
        .options = options,
        .option_count = COUNT_OF(options),
        .least_operands = 1,
        .most_operands = SIZE_MAX};
    request.files = cli_parse(&command, argc, argv);
    if (request.junit_path && strcmp(request.junit_path, "-") == 0)
        cli_reject("--junit needs the name of a file");
    protect_scenarios("junit", request.junit_path);
    protect_scenarios("json", request.json_path);
    if (request.html_path && strcmp(request.html_path, "-") == 0)
        cli_reject("--html needs the name of a file");
    protect_scenarios("html", request.html_path);
    request.play.trace = request.wants_trace ? figures_table_stream(request.json_path) : NULL;
    request.play.records_playback = request.html_path;
    return request;
}

static json_t *results_json(const struct result *results, size_t count)
{
    json_t *scenarios = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(scenarios, result_json(&results[i]));
    size_t passed = results_with(results, count, EXIT_OK);
    return json_pack("{s:I, s:I, s:o}", "passed", (json_int_t)passed, "failed",
                     (json_int_t)(count - passed), "scenarios", scenarios);
}

/* Does nothing with a NULL path. Logs the cause of a failure. */
static bool write_results(const char *path,
                          void (*write)(FILE *stream, const struct result *results, size_t count),
                          const struct result *results, size_t count)
{
    if (!path)
        return true;
    struct failure failure;
    FILE *stream = output_open(path, &failure);
    if (stream)
        write(stream, results, count);
    if (stream && output_commit(stream, path, &failure))
        return true;
    log_error("%s", failure.text);
    return false;
}

static enum exit_status play_all(const struct request *request, struct result *results)
{
    FILE *stream = figures_table_stream(request->json_path);
    size_t count = request->files.count;
    enum exit_status worst = EXIT_OK;
    for (size_t i = 0; i < count; i++) {
        results[i] = play_file(request->files.items[i], &request->play);
        fflush(stream);
        fputs(results[i].report, stderr);
        fprintf(stream, "%-7s %s\n", result_word(&results[i]), results[i].path);
        fflush(stream);
        worst = results[i].status > worst ? results[i].status : worst;
    }
    size_t passed = results_with(results, count, EXIT_OK);
    fprintf(stream, "%zu passed, %zu failed\n", passed, count - passed);

    bool written = write_results(request->junit_path, junit_write, results, count);
    written &= write_results(request->html_path, playback_page_write, results, count);
    written &= figures_write_json(request->json_path, results_json(results, count));
    return written || worst != EXIT_OK ? worst : EXIT_RUN_FAILED;
}

int scenario_command(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    process_raise_descriptor_limit();
    char *demo_world = shipped_folder_path("data");
    if (!request.play.data_folder)
        request.play.data_folder = demo_world;

    enum exit_status status = EXIT_BAD_INPUT;
    struct result *results = allocate_zeroed(request.files.count, sizeof *results);
    if (figures_can_write(request.json_path) && figures_can_write(request.junit_path) &&
        figures_can_write(request.html_path) && play_load_content(&request.play))
        status = play_all(&request, results);

    for (size_t i = 0; i < request.files.count; i++) {
        free(results[i].report);
        json_decref(results[i].playback);
    }
    free(results);
    json_decref(request.play.content);
    free(demo_world);
    return (int)status;
}
